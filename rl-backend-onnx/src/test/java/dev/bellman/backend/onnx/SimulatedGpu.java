package dev.bellman.backend.onnx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.SessionOptions;

/**
 * The CUDA device over a stand-in for the CUDA runtime, with ONNX Runtime's CPU provider doing the arithmetic. New memory
 * is dirty, and nothing is set or copied until its stream is waited for.
 */
final class SimulatedGpu implements Device {
    private static final int OUT_OF_MEMORY = 2;
    private static final long CAPACITY = 1 << 26;
    private static final Map<String, MemoryLayout[]> PARAMETERS = Map.of(
            "cudaGetDeviceProperties", new MemoryLayout[] {ADDRESS, JAVA_INT},
            "cudaMalloc", new MemoryLayout[] {ADDRESS, JAVA_LONG},
            "cudaMallocHost", new MemoryLayout[] {ADDRESS, JAVA_LONG},
            "cudaFree", new MemoryLayout[] {ADDRESS},
            "cudaFreeHost", new MemoryLayout[] {ADDRESS},
            "cudaMemsetAsync", new MemoryLayout[] {ADDRESS, JAVA_INT, JAVA_LONG, ADDRESS},
            "cudaMemcpyAsync", new MemoryLayout[] {ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS},
            "cudaStreamSynchronize", new MemoryLayout[] {ADDRESS},
            "cudaGetErrorString", new MemoryLayout[] {JAVA_INT});

    final Set<Long> allocations = ConcurrentHashMap.newKeySet();

    private final Arena arena = Arena.ofAuto();
    private final ThreadLocal<List<Runnable>> stream = ThreadLocal.withInitial(ArrayList::new);
    private final Device host = new HostDevice(1);
    private final Device gpu = new CudaDevice(new Cuda(name -> Optional.of(stub(name))), false);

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
    public void call(Runnable call) {
        gpu.call(call);
    }

    @Override
    public void capture(Runnable run) {
        gpu.capture(run);
    }

    @Override
    public void close() {
        gpu.close();
        host.close();
    }

    int cudaGetDeviceProperties(MemorySegment properties, int device) {
        properties.reinterpret(256).setString(0, "Simulated " + device);
        return 0;
    }

    int cudaMalloc(MemorySegment address, long bytes) {
        if (bytes > CAPACITY) {
            return OUT_OF_MEMORY;
        }
        MemorySegment memory = arena.allocate(bytes, ALIGNMENT).fill((byte) -1);
        allocations.add(memory.address());
        address.reinterpret(ADDRESS.byteSize()).set(ADDRESS, 0, memory);
        return 0;
    }

    int cudaMallocHost(MemorySegment address, long bytes) {
        return cudaMalloc(address, bytes);
    }

    int cudaFree(MemorySegment memory) {
        allocations.remove(memory.address());
        return 0;
    }

    int cudaFreeHost(MemorySegment memory) {
        return cudaFree(memory);
    }

    int cudaMemsetAsync(MemorySegment memory, int value, long bytes, MemorySegment on) {
        stream.get().add(() -> memory.reinterpret(bytes).fill((byte) value));
        return 0;
    }

    int cudaMemcpyAsync(MemorySegment to, MemorySegment from, long bytes, int direction, MemorySegment on) {
        stream.get().add(() -> to.reinterpret(bytes).copyFrom(from.reinterpret(bytes)));
        return 0;
    }

    int cudaStreamSynchronize(MemorySegment on) {
        stream.get().forEach(Runnable::run);
        stream.get().clear();
        return 0;
    }

    MemorySegment cudaGetErrorString(int status) {
        return arena.allocateFrom(status == OUT_OF_MEMORY ? "out of memory" : "unknown error");
    }

    private MemorySegment stub(String name) {
        FunctionDescriptor signature =
                FunctionDescriptor.of(name.endsWith("String") ? ADDRESS : JAVA_INT, PARAMETERS.get(name));
        try {
            return Linker.nativeLinker()
                    .upcallStub(MethodHandles.lookup().bind(this, name, signature.toMethodType()), signature, arena);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(name, e);
        }
    }
}
