package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.OrtApi;
import org.bytedeco.onnxruntime.OrtCUDAProviderOptionsV2;
import org.bytedeco.onnxruntime.OrtStatus;
import org.bytedeco.onnxruntime.SessionOptions;
import org.bytedeco.onnxruntime.global.onnxruntime;
import org.jspecify.annotations.Nullable;

/** ONNX Runtime's CUDA provider on the first visible GPU, with every session replayed as a CUDA graph. */
final class CudaDevice implements Device {
    /** While ONNX Runtime captures a graph, an allocation or a wait on any thread of the process would spoil it. */
    private static final ReadWriteLock CAPTURE = new ReentrantReadWriteLock();

    private final Cuda cuda;
    private final Arena arena = Arena.ofShared();
    private final boolean tf32;
    private final String name;

    CudaDevice(Cuda cuda, boolean tf32) {
        this.cuda = cuda;
        this.tf32 = tf32;
        this.name = "onnx on " + cuda.describe();
    }

    /** What this machine or installation lacks, each as a noun phrase. */
    static List<String> missing() {
        List<String> missing = new ArrayList<>();
        if (!Natives.hasCudaProvider()) {
            missing.add("the CUDA zip of Bellman (mvn -Pcuda package)");
        }
        missing.addAll(Cuda.missing());
        return missing;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return holding(CAPTURE.readLock(), () -> cuda.allocate(bytes, arena));
    }

    @Override
    public MemorySegment allocateStaging(long bytes) {
        return holding(CAPTURE.readLock(), () -> cuda.allocatePinned(bytes, arena));
    }

    @Override
    public void copy(MemorySegment from, MemorySegment to) {
        call(() -> cuda.copy(from, to));
    }

    @Override
    public MemoryInfo memoryInfo() {
        return new MemoryInfo("Cuda", onnxruntime.OrtArenaAllocator, 0, onnxruntime.OrtMemTypeDefault);
    }

    @Override
    public void configure(SessionOptions options) {
        // A node on the CPU would read a copy of its input made once, when the input was bound.
        options.AddConfigEntry("session.disable_cpu_ep_fallback", "1");
        options.SetIntraOpNumThreads(1);
        OrtApi api = onnxruntime.GetApi();
        try (PointerPointer<Pointer> created = new PointerPointer<>(1);
                PointerPointer<Pointer> keys = new PointerPointer<>("enable_cuda_graph", "use_tf32");
                PointerPointer<Pointer> values = new PointerPointer<>("1", tf32 ? "1" : "0")) {
            check(api, api.CreateCUDAProviderOptions(created));
            OrtCUDAProviderOptionsV2 provider = new OrtCUDAProviderOptionsV2(created.get());
            try {
                check(api, api.UpdateCUDAProviderOptions(provider, keys, values, 2));
                options.AppendExecutionProvider_CUDA_V2(provider);
            } finally {
                api.ReleaseCUDAProviderOptions().call(provider);
            }
        }
    }

    @Override
    public void call(Runnable call) {
        holding(CAPTURE.readLock(), returning(call));
    }

    /** A session's first run executes its graph three times: twice to size its memory, and once as captured. */
    @Override
    public void capture(Runnable run) {
        holding(CAPTURE.writeLock(), returning(run));
    }

    @Override
    public void close() {
        call(arena::close);
    }

    private static void check(OrtApi api, @Nullable OrtStatus status) {
        if (status != null && !status.isNull()) {
            throw new BellmanException(api.GetErrorMessage().call(status).getString());
        }
    }

    private static Supplier<Boolean> returning(Runnable call) {
        return () -> {
            call.run();
            return true;
        };
    }

    private static <T> T holding(Lock lock, Supplier<T> call) {
        lock.lock();
        try {
            return call.get();
        } finally {
            lock.unlock();
        }
    }
}
