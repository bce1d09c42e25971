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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The few calls into the CUDA runtime that ONNX Runtime does not make for us. Each waits until its work is done. */
@SuppressWarnings("restricted")
final class Cuda {
    private record Requirement(String name, List<String> libraries) {}

    private static final String RUNTIME = "libcudart.so.13";
    private static final List<Requirement> REQUIREMENTS = List.of(
            new Requirement("the NVIDIA driver", List.of("libcuda.so.1")),
            new Requirement("CUDA 13", List.of(RUNTIME, "libcublasLt.so.13", "libcublas.so.13", "libcufft.so.12")),
            new Requirement("cuDNN 9", List.of("libcudnn.so.9")));

    /** {@code cudaStreamPerThread}, on which one thread's upload overlaps another's kernels. */
    private static final MemorySegment OWN_STREAM = MemorySegment.ofAddress(2);
    /** {@code cudaMemcpyDefault}: the addresses tell the direction. */
    private static final int ANY_DIRECTION = 4;
    /** More than any version's {@code cudaDeviceProp}, which starts with the name. */
    private static final int PROPERTIES_BYTES = 8192;

    private final SymbolLookup library;
    private final Map<String, MethodHandle> functions = new ConcurrentHashMap<>();

    Cuda() {
        this(SymbolLookup.libraryLookup(RUNTIME, Arena.global()));
    }

    Cuda(SymbolLookup library) {
        this.library = library;
    }

    /** What this machine lacks, each as a noun phrase. */
    static List<String> missing() {
        List<String> missing = new ArrayList<>();
        for (Requirement requirement : REQUIREMENTS) {
            List<String> absent = requirement.libraries().stream()
                    .filter(name -> !loads(name))
                    .toList();
            if (!absent.isEmpty()) {
                missing.add(requirement.name() + " (" + String.join(", ", absent) + ")");
            }
        }
        if (missing.isEmpty()) {
            try {
                new Cuda().describe();
            } catch (BellmanException e) {
                missing.add("a GPU that the driver offers to CUDA 13 (" + e.getMessage() + ")");
            }
        }
        return missing;
    }

    /** The first visible GPU's name. */
    String describe() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment properties = arena.allocate(PROPERTIES_BYTES, Long.BYTES);
            call("cudaGetDeviceProperties", properties, 0);
            return "CUDA (" + properties.getString(0) + ")";
        }
    }

    /** Zeroed memory on the GPU, freed with {@code owner}. */
    MemorySegment allocate(long bytes, Arena owner) {
        MemorySegment memory = allocate("cudaMalloc", "cudaFree", bytes, owner);
        call("cudaMemsetAsync", memory, 0, bytes, OWN_STREAM);
        call("cudaStreamSynchronize", OWN_STREAM);
        return memory;
    }

    /** Page-locked host memory, freed with {@code owner}. */
    MemorySegment allocatePinned(long bytes, Arena owner) {
        return allocate("cudaMallocHost", "cudaFreeHost", bytes, owner);
    }

    void copy(MemorySegment from, MemorySegment to) {
        call("cudaMemcpyAsync", to.asSlice(0, from.byteSize()), from, from.byteSize(), ANY_DIRECTION, OWN_STREAM);
        call("cudaStreamSynchronize", OWN_STREAM);
    }

    private MemorySegment allocate(String allocate, String free, long bytes, Arena owner) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(ADDRESS);
            call(allocate, address, bytes);
            // Freeing fails only after an earlier failure, which is the one to report.
            return address.get(ADDRESS, 0).reinterpret(bytes, owner, memory -> invoke(free, JAVA_INT, memory));
        }
    }

    private void call(String function, Object... arguments) {
        int status = (int) invoke(function, JAVA_INT, arguments);
        if (status != 0) {
            MemorySegment text = (MemorySegment) invoke("cudaGetErrorString", ADDRESS, status);
            throw new BellmanException(
                    function + " failed: " + text.reinterpret(Integer.MAX_VALUE).getString(0));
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

    private static boolean loads(String name) {
        try {
            SymbolLookup.libraryLookup(name, Arena.global());
            return true;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
