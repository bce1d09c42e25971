package dev.bellman.backend.onnx;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.SessionOptions;
import org.bytedeco.onnxruntime.global.onnxruntime;

/** ONNX Runtime's CPU provider. */
final class HostDevice implements Device {
    private final Arena arena = Arena.ofShared();
    private final int threads;

    HostDevice(int threads) {
        this.threads = threads;
    }

    @Override
    public String name() {
        return "onnx on the CPU (" + threads + (threads == 1 ? " thread)" : " threads)");
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, ALIGNMENT);
    }

    @Override
    public MemorySegment allocateStaging(long bytes) {
        return allocate(bytes);
    }

    @Override
    public void copy(MemorySegment from, MemorySegment to) {
        to.copyFrom(from);
    }

    @Override
    public Uploader uploader(Block inputs) {
        return filler -> filler.accept(inputs);
    }

    @Override
    public Replay prepare(Runnable programs, List<Buffer> variables) {
        return programs::run;
    }

    @Override
    public MemoryInfo memoryInfo() {
        return MemoryInfo.CreateCpu(onnxruntime.OrtArenaAllocator, onnxruntime.OrtMemTypeDefault);
    }

    @Override
    public void configure(SessionOptions options) {
        options.SetIntraOpNumThreads(threads);
        // Each session has its own pool, and idle ones would spin on the cores that the busy one needs.
        options.AddConfigEntry("session.force_spinning_stop", "1");
    }

    @Override
    public void close() {
        arena.close();
    }
}
