package dev.bellman.backend.onnx;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A queue of work on the GPU. Only {@link #drain} and {@link #await} make the host wait. */
final class CudaStream {
    /** {@code cudaStreamNonBlocking}. */
    private static final int INDEPENDENT = 1;
    /** {@code cudaEventDisableTiming}. */
    private static final int UNTIMED = 2;
    /** {@code cudaMemcpyDefault}: the addresses tell the direction. */
    private static final int ANY_DIRECTION = 4;
    /** {@code cudaStreamCaptureModeThreadLocal}. */
    private static final int THIS_THREAD = 1;

    private final Cuda cuda;
    private final Arena owner;
    private final MemorySegment stream;
    private long drains;

    /** The stream and its events are destroyed with {@code owner}. */
    CudaStream(Cuda cuda, Arena owner) {
        this.cuda = cuda;
        this.owner = owner;
        stream = cuda.own(cuda.create("cudaStreamCreateWithFlags", INDEPENDENT), 0, "cudaStreamDestroy", owner);
    }

    long address() {
        return stream.address();
    }

    void zero(MemorySegment memory) {
        cuda.call("cudaMemsetAsync", memory, 0, memory.byteSize(), stream);
    }

    void copy(MemorySegment from, MemorySegment to) {
        cuda.call("cudaMemcpyAsync", to.asSlice(0, from.byteSize()), from, from.byteSize(), ANY_DIRECTION, stream);
    }

    /** Waits for all that is queued. */
    void drain() {
        cuda.call("cudaStreamSynchronize", stream);
        drains++;
    }

    long drains() {
        return drains;
    }

    MemorySegment newEvent() {
        return cuda.own(cuda.create("cudaEventCreateWithFlags", UNTIMED), 0, "cudaEventDestroy", owner);
    }

    /** Makes the event stand for all that is queued now. */
    void signal(MemorySegment event) {
        cuda.call("cudaEventRecord", event, stream);
    }

    /** Holds later work back until what the event now stands for is done. */
    void follow(MemorySegment event) {
        cuda.call("cudaStreamWaitEvent", stream, event, 0);
    }

    void await(MemorySegment event) {
        cuda.call("cudaEventSynchronize", event);
    }

    /** A CUDA graph of all that {@code work} queues, none of which is done now. */
    MemorySegment capture(Runnable work) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.ADDRESS);
            cuda.call("cudaStreamBeginCapture", stream, THIS_THREAD);
            try {
                work.run();
            } catch (RuntimeException e) {
                cuda.attempt("cudaStreamEndCapture", stream, result);
                throw e;
            }
            cuda.call("cudaStreamEndCapture", stream, result);
            MemorySegment graph = cuda.own(result.get(ValueLayout.ADDRESS, 0), 0, "cudaGraphDestroy", arena);
            return cuda.create("cudaGraphInstantiate", graph, 0L);
        }
    }

    void launch(MemorySegment graph) {
        cuda.call("cudaGraphLaunch", graph, stream);
    }

    /** Waits until the graph has run, and frees it. */
    void discard(MemorySegment graph) {
        cuda.attempt("cudaStreamSynchronize", stream);
        cuda.attempt("cudaGraphExecDestroy", graph);
    }
}
