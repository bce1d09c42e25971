package dev.bellman.backend.onnx;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.SessionOptions;

/**
 * All that differs between running on a GPU and on the CPU. Work is done in the order that it was asked for, and memory
 * lasts until the device is closed.
 */
interface Device extends AutoCloseable {
    /** Libraries choose their fastest kernels only for operands at a multiple of this many bytes. */
    long ALIGNMENT = 256;

    /** Programs that are ready to run in turn, any number of times. */
    interface Replay extends AutoCloseable {
        /** Runs them, or queues them to be run. */
        void launch();

        @Override
        default void close() {}
    }

    /** The way from the host into one block of inputs. */
    interface Uploader {
        /** Has {@code filler} write a block of the same nodes in host memory. Later work finds its values in the inputs. */
        void upload(Consumer<Block> filler);
    }

    String name();

    /** Zeroed memory on the device. Only the device and ONNX Runtime may touch it. */
    MemorySegment allocate(long bytes);

    /** Host memory that the device copies from and to at full speed. */
    MemorySegment allocateStaging(long bytes);

    /** Copies all of {@code from} and waits for it. Both are native memory, on the host or the device. */
    void copy(MemorySegment from, MemorySegment to);

    Uploader uploader(Block inputs);

    /** A new description of the device's memory for ONNX Runtime. */
    MemoryInfo memoryInfo();

    void configure(SessionOptions options);

    /** Prepares {@code programs} to be replayed. That leaves {@code variables} as they are, but not what else they write. */
    Replay prepare(Runnable programs, List<Buffer> variables);

    /** Makes a call into ONNX Runtime, at a time when the device can take it. */
    default <T> T call(Supplier<T> call) {
        return call.get();
    }

    default void run(Runnable call) {
        call(() -> {
            call.run();
            return true;
        });
    }

    @Override
    void close();
}
