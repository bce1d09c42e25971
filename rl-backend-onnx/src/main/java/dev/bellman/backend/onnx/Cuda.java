package dev.bellman.backend.onnx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.bellman.api.BellmanException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Calls into the CUDA runtime. */
@SuppressWarnings("restricted")
final class Cuda {
    static final String RUNTIME = "libcudart.so.13";

    /** More than any version's {@code cudaDeviceProp}, which starts with the name. */
    private static final int PROPERTIES_BYTES = 8192;
    /** {@code cudaDevAttrComputeCapabilityMajor}; the minor is the next. */
    private static final int CAPABILITY = 75;

    private final SymbolLookup library;
    private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

    Cuda() {
        this(SymbolLookup.libraryLookup(RUNTIME, Arena.global()));
    }

    Cuda(SymbolLookup library) {
        this.library = library;
    }

    /** The first visible GPU's name. */
    String name() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment properties = arena.allocate(PROPERTIES_BYTES, Long.BYTES);
            call("cudaGetDeviceProperties", properties, 0);
            return properties.getString(0);
        }
    }

    /** Its compute capability, in tenths. */
    int capability() {
        return 10 * attribute(CAPABILITY) + attribute(CAPABILITY + 1);
    }

    /** Calls a function that takes nothing and returns a {@code size_t}. */
    long query(String function) {
        return (long) invoke(function, JAVA_LONG);
    }

    /** Calls a function whose first parameter receives an address or a handle, and returns that. */
    MemorySegment create(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ADDRESS);
            call(
                    function,
                    Stream.concat(Stream.of(result), Stream.of(arguments)).toArray());
            return result.get(ADDRESS, 0);
        }
    }

    /** So many bytes at an address, which is passed to the function {@code free} when {@code owner} closes. */
    MemorySegment own(MemorySegment address, long bytes, String free, Arena owner) {
        return address.reinterpret(bytes, owner, memory -> attempt(free, memory));
    }

    /** For cleaning up, which fails only after an earlier failure: the one to report. */
    void attempt(String function, Object... arguments) {
        invoke(function, JAVA_INT, arguments);
    }

    void call(String function, Object... arguments) {
        int status = (int) invoke(function, JAVA_INT, arguments);
        if (status != 0) {
            MemorySegment text = (MemorySegment) invoke("cudaGetErrorString", ADDRESS, status);
            throw new BellmanException(
                    function + " failed: " + text.reinterpret(Integer.MAX_VALUE).getString(0));
        }
    }

    private int attribute(int attribute) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_INT);
            call("cudaDeviceGetAttribute", value, attribute, 0);
            return value.get(JAVA_INT, 0);
        }
    }

    /** The arguments' Java types give the C signature: {@code int}, {@code size_t} and pointers. */
    private Object invoke(String function, MemoryLayout result, Object... arguments) {
        MethodHandle handle = functions.computeIfAbsent(
                function,
                _ -> Linker.nativeLinker()
                        .downcallHandle(
                                library.findOrThrow(function),
                                FunctionDescriptor.of(
                                        result,
                                        Stream.of(arguments).map(Cuda::layout).toArray(MemoryLayout[]::new))));
        try {
            return handle.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call " + function, e);
        }
    }

    private static MemoryLayout layout(Object argument) {
        return switch (argument) {
            case Integer _ -> JAVA_INT;
            case Long _ -> JAVA_LONG;
            default -> ADDRESS;
        };
    }
}
