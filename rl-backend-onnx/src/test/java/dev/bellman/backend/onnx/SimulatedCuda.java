package dev.bellman.backend.onnx;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for the CUDA runtime that is as late as CUDA allows: new memory is dirty, and nothing on a stream happens
 * until something waits for it.
 */
final class SimulatedCuda implements SymbolLookup {
    private static final int OUT_OF_MEMORY = 2;
    private static final long CAPACITY = 1 << 26;

    private static final class Queue {
        final List<Runnable> work = new ArrayList<>();
        int done;

        /** Something that finishes all that is queued now. */
        Runnable finisher() {
            int end = work.size();
            return () -> {
                while (done < end) {
                    work.get(done++).run();
                }
            };
        }
    }

    /** The addresses and handles that have not been freed. */
    final Set<Long> live = new HashSet<>();

    int capability = 90;
    long cudnnsCuda = 13_000;
    int waits;

    private final Arena arena = Arena.ofAuto();
    private final SequencedMap<Long, Queue> streams = new LinkedHashMap<>();
    /** What waiting for an event does, and what launching a graph does. */
    private final Map<Long, Runnable> actions = new HashMap<>();

    private @Nullable Queue capturing;

    /** Queues work on the stream that was made first, as a session would. */
    void compute(Runnable work) {
        (capturing == null ? streams.firstEntry().getValue() : capturing).work.add(work);
    }

    @Override
    public Optional<MemorySegment> find(String name) {
        String own = name.matches(".*(Free|Destroy).*") ? "free" : name.replace("MallocHost", "Malloc");
        Method method = Stream.of(getClass().getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(own))
                .findFirst()
                .orElseThrow();
        FunctionDescriptor signature = FunctionDescriptor.of(
                layout(method.getReturnType()),
                Stream.of(method.getParameterTypes()).map(SimulatedCuda::layout).toArray(MemoryLayout[]::new));
        try {
            MethodHandle function = MethodHandles.lookup().unreflect(method).bindTo(this);
            return Optional.of(Linker.nativeLinker().upcallStub(function, signature, arena));
        } catch (IllegalAccessException e) {
            throw new AssertionError(name, e);
        }
    }

    int cudaGetDeviceProperties(MemorySegment properties, int device) {
        properties.reinterpret(256).setString(0, "Simulated " + device);
        return 0;
    }

    int cudaDeviceGetAttribute(MemorySegment value, int attribute, int device) {
        value.reinterpret(4).set(ValueLayout.JAVA_INT, 0, attribute == 75 ? capability / 10 : capability % 10);
        return 0;
    }

    long cudnnGetCudartVersion() {
        return cudnnsCuda;
    }

    int cudaMalloc(MemorySegment result, long bytes) {
        if (bytes > CAPACITY) {
            return OUT_OF_MEMORY;
        }
        allocate(result, bytes);
        return 0;
    }

    int free(long address) {
        live.remove(address);
        return 0;
    }

    int cudaStreamCreateWithFlags(MemorySegment result, int flags) {
        streams.put(allocate(result, 1), new Queue());
        return 0;
    }

    int cudaEventCreateWithFlags(MemorySegment result, int flags) {
        actions.put(allocate(result, 1), () -> {});
        return 0;
    }

    int cudaMemsetAsync(MemorySegment memory, int value, long bytes, long stream) {
        return queue(stream, () -> memory.reinterpret(bytes).fill((byte) value));
    }

    int cudaMemcpyAsync(MemorySegment to, MemorySegment from, long bytes, int direction, long stream) {
        return queue(stream, () -> to.reinterpret(bytes).copyFrom(from.reinterpret(bytes)));
    }

    int cudaEventRecord(long event, long stream) {
        actions.put(event, stream(stream).finisher());
        return 0;
    }

    int cudaStreamWaitEvent(long stream, long event, int flags) {
        return queue(stream, action(event));
    }

    int cudaEventSynchronize(long event) {
        return await(action(event));
    }

    int cudaStreamSynchronize(long stream) {
        return await(stream(stream).finisher());
    }

    int cudaStreamBeginCapture(long stream, int mode) {
        capturing = new Queue();
        return 0;
    }

    int cudaStreamEndCapture(long stream, MemorySegment result) {
        List<Runnable> work = Objects.requireNonNull(capturing).work;
        actions.put(allocate(result, 1), () -> work.forEach(Runnable::run));
        capturing = null;
        return 0;
    }

    int cudaGraphInstantiate(MemorySegment result, long graph, long flags) {
        actions.put(allocate(result, 1), action(graph));
        return 0;
    }

    int cudaGraphLaunch(long graph, long stream) {
        return queue(stream, action(graph));
    }

    MemorySegment cudaGetErrorString(int status) {
        return arena.allocateFrom(status == OUT_OF_MEMORY ? "out of memory" : "unspecified launch failure");
    }

    private long allocate(MemorySegment result, long bytes) {
        MemorySegment memory = arena.allocate(bytes, Device.ALIGNMENT).fill((byte) -1);
        result.reinterpret(Long.BYTES).set(ValueLayout.ADDRESS, 0, memory);
        live.add(memory.address());
        return memory.address();
    }

    private int queue(long stream, Runnable work) {
        stream(stream).work.add(work);
        return 0;
    }

    private int await(Runnable finisher) {
        waits++;
        try {
            finisher.run();
            return 0;
        } catch (RuntimeException _) {
            return 719;
        }
    }

    private Queue stream(long handle) {
        return Objects.requireNonNull(streams.get(handle));
    }

    private Runnable action(long handle) {
        return Objects.requireNonNull(actions.get(handle));
    }

    private static MemoryLayout layout(Class<?> type) {
        return type == int.class
                ? ValueLayout.JAVA_INT
                : type == long.class ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS;
    }
}
