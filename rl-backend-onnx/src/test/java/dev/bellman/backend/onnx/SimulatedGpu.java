package dev.bellman.backend.onnx;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.SessionOptions;

/** The CUDA device over a {@link SimulatedCuda}, with ONNX Runtime's CPU provider doing the arithmetic. */
final class SimulatedGpu implements Device {
    final SimulatedCuda cuda = new SimulatedCuda();

    private final Device host = new HostDevice(1);
    private final Device gpu = new CudaDevice(new Cuda(cuda), false);

    @Override
    public String name() {
        return gpu.name();
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return gpu.allocate(bytes);
    }

    @Override
    public MemorySegment allocateStaging(long bytes) {
        return gpu.allocateStaging(bytes);
    }

    @Override
    public void copy(MemorySegment from, MemorySegment to) {
        gpu.copy(from, to);
    }

    @Override
    public MemoryInfo memoryInfo() {
        return host.memoryInfo();
    }

    @Override
    public void configure(SessionOptions options) {
        host.configure(options);
    }

    @Override
    public Uploader uploader(Block inputs) {
        return gpu.uploader(inputs);
    }

    @Override
    public Replay prepare(Runnable programs, List<Buffer> variables) {
        return gpu.prepare(() -> cuda.compute(programs), variables);
    }

    @Override
    public <T> T call(Supplier<T> call) {
        return gpu.call(call);
    }

    @Override
    public void close() {
        gpu.close();
        host.close();
    }
}
