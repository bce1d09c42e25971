package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

/**
 * ONNX Runtime's CUDA provider on the first visible GPU. All sessions work on one stream of ours, on which we capture
 * them ourselves: ONNX Runtime's own CUDA graphs hold one session each, and wait after every replay.
 */
final class CudaDevice implements Device {
    /** While a graph is captured, a wait for the whole GPU on any thread of the process would spoil it. */
    private static final ReadWriteLock CAPTURE = new ReentrantReadWriteLock();
    /** A session plans its memory in its first run and allocates that in its second. A capture allows neither. */
    private static final int RUNS_BEFORE_CAPTURE = 2;

    private final Cuda cuda;
    private final Arena arena = Arena.ofShared();
    private final boolean tf32;
    private final String name;
    private final CudaStream computing;
    private final CudaStream uploading;

    CudaDevice(Cuda cuda, boolean tf32) {
        this.cuda = cuda;
        this.tf32 = tf32;
        name = "onnx on CUDA (" + cuda.name() + ")";
        computing = new CudaStream(cuda, arena);
        uploading = new CudaStream(cuda, arena);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return call(() -> {
            MemorySegment memory = cuda.own(cuda.create("cudaMalloc", bytes), bytes, "cudaFree", arena);
            uploading.zero(memory);
            uploading.drain();
            return memory;
        });
    }

    @Override
    public MemorySegment allocateStaging(long bytes) {
        return call(() -> cuda.own(cuda.create("cudaMallocHost", bytes), bytes, "cudaFreeHost", arena));
    }

    @Override
    public void copy(MemorySegment from, MemorySegment to) {
        run(() -> {
            computing.copy(from, to);
            computing.drain();
        });
    }

    @Override
    public Uploader uploader(Block inputs) {
        return new CudaUploader(this, inputs, computing, uploading);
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
                PointerPointer<Pointer> keys =
                        new PointerPointer<>("has_user_compute_stream", "user_compute_stream", "use_tf32");
                PointerPointer<Pointer> values =
                        new PointerPointer<>("1", Long.toString(computing.address()), tf32 ? "1" : "0")) {
            check(api, api.CreateCUDAProviderOptions(created));
            OrtCUDAProviderOptionsV2 provider = new OrtCUDAProviderOptionsV2(created.get());
            try {
                check(api, api.UpdateCUDAProviderOptions(provider, keys, values, 3));
                options.AppendExecutionProvider_CUDA_V2(provider);
            } finally {
                api.ReleaseCUDAProviderOptions().call(provider);
            }
        }
    }

    @Override
    public Replay prepare(Runnable programs, List<Buffer> variables) {
        run(() -> warmUp(programs, variables));
        MemorySegment graph = holding(CAPTURE.writeLock(), () -> computing.capture(programs));
        return new Replay() {
            @Override
            public void launch() {
                run(() -> computing.launch(graph));
            }

            @Override
            public void close() {
                run(() -> computing.discard(graph));
            }
        };
    }

    @Override
    public <T> T call(Supplier<T> call) {
        return holding(CAPTURE.readLock(), call);
    }

    @Override
    public void close() {
        run(arena::close);
    }

    private void warmUp(Runnable programs, List<Buffer> variables) {
        try (Arena host = Arena.ofConfined()) {
            Map<Buffer, MemorySegment> saved = new HashMap<>();
            variables.forEach(
                    buffer -> saved.put(buffer, host.allocate(buffer.memory().byteSize())));
            saved.forEach((buffer, copy) -> copy(buffer.memory(), copy));
            for (int i = 0; i < RUNS_BEFORE_CAPTURE; i++) {
                programs.run();
                saved.forEach((buffer, copy) -> copy(copy, buffer.memory()));
                computing.drain();
            }
        }
    }

    private static void check(OrtApi api, @Nullable OrtStatus status) {
        if (status != null && !status.isNull()) {
            throw new BellmanException(api.GetErrorMessage().call(status).getString());
        }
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
