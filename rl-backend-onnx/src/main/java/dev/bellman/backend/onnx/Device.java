package dev.bellman.backend.onnx;

import java.lang.foreign.MemorySegment;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.SessionOptions;

/** All that differs between running on a GPU and on the CPU. Memory lasts until the device is closed. */
interface Device extends AutoCloseable {
    /** Libraries choose their fastest kernels only for operands at a multiple of this many bytes. */
    long ALIGNMENT = 256;

    String name();

    /** Zeroed memory on the device. Only {@link #copy} and ONNX Runtime may touch it. */
    MemorySegment allocate(long bytes);

    /** Host memory that the device copies from and to at full speed. */
    MemorySegment allocateStaging(long bytes);

    /** Copies all of {@code from} and waits for it. Both are native memory, on the host or the device. */
    void copy(MemorySegment from, MemorySegment to);

    /** A new description of the device's memory for ONNX Runtime. */
    MemoryInfo memoryInfo();

    void configure(SessionOptions options);

    /** Makes a call into ONNX Runtime, at a time when the device can take it. */
    default void call(Runnable call) {
        call.run();
    }

    /** Prepares a new session to be replayed, which may make {@code run} any number of times, for real. */
    default void capture(Runnable run) {}

    @Override
    void close();
}
