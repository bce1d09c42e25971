package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The {@code onnx} backend. */
public final class OnnxBackendProvider implements BackendProvider<OnnxBackendProvider.Options>, Exporter {
    /** Where graphs run. */
    public enum Place {
        AUTO,
        CUDA,
        CPU
    }

    /** The keys under {@code backend}. */
    public record Options(
            @Setting(value = "auto", doc = "Where graphs run; auto is cuda where that can be used, and otherwise cpu.")
            Place device,

            @Setting(
                    value = "true",
                    doc =
                            "On CUDA, multiply matrices in TensorFloat-32, which is faster and keeps 10 bits of each factor.")
            boolean tf32) {}

    @Override
    public String id() {
        return "onnx";
    }

    @Override
    public String description() {
        return "ONNX Runtime, on an NVIDIA GPU or on the CPU";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public NetworkBackend create(Options settings, int threads) {
        Natives.require();
        if (settings.device() == Place.CPU) {
            return new OnnxBackend(new HostDevice(threads), List.of());
        }
        List<String> missing = CudaRequirements.missing();
        if (missing.isEmpty()) {
            return new OnnxBackend(new CudaDevice(new Cuda(), settings.tf32()), List.of());
        }
        if (settings.device() == Place.CUDA) {
            throw new InvalidInputException("backend.device is cuda, but " + needs(missing));
        }
        return new OnnxBackend(
                new HostDevice(threads), List.of("ONNX Runtime runs on the CPU, since " + needs(missing)));
    }

    @Override
    public Map<String, String> diagnose() {
        Map<String, String> report = new LinkedHashMap<>();
        try {
            report.put("ONNX Runtime", Natives.version());
            List<String> missing = CudaRequirements.missing();
            report.put(
                    "CUDA", missing.isEmpty() ? "CUDA (" + new Cuda().name() + ")" : "not usable: " + needs(missing));
        } catch (BellmanException e) {
            report.put(report.isEmpty() ? "ONNX Runtime" : "CUDA", String.valueOf(e.getMessage()));
        }
        return report;
    }

    @Override
    public byte[] export(IntFunction<Ports> ports, Function<Variable, Tensor> variables, Map<String, String> metadata) {
        return FrozenModel.write(ports, variables, metadata);
    }

    @Override
    public void run(byte[] model, Map<String, Tensor> inputs, Map<String, Tensor> outputs) {
        Natives.require();
        FrozenModel.run(model, inputs, outputs);
    }

    private static String needs(List<String> missing) {
        return "CUDA still needs " + String.join("; ", missing);
    }
}
