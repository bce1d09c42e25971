package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds what keeps this machine or installation from using CUDA. Each lack is a noun phrase. */
@SuppressWarnings("restricted")
final class CudaRequirements {
    private record Requirement(String name, List<String> libraries) {}

    private static final String CUDNN = "libcudnn.so.9";
    private static final List<Requirement> REQUIREMENTS = List.of(
            new Requirement("the NVIDIA driver", List.of("libcuda.so.1")),
            new Requirement("CUDA 13", List.of(Cuda.RUNTIME, "libcublasLt.so.13", "libcublas.so.13", "libcufft.so.12")),
            // The first only passes calls on to the others, and aborts the process if one is missing.
            new Requirement(
                    "cuDNN 9", List.of(CUDNN, "libcudnn_graph.so.9", "libcudnn_ops.so.9", "libcudnn_cnn.so.9")));

    /** In tenths. The provider has no PTX, so it runs on these and on later minor versions of them. */
    private static final List<Integer> CAPABILITIES = List.of(75, 80, 90, 100, 120);

    private CudaRequirements() {}

    static List<String> missing() {
        List<String> missing = new ArrayList<>();
        if (!Natives.hasCudaProvider()) {
            missing.add("the CUDA zip of Bellman (mvn -Pcuda package)");
        }
        missing.addAll(missing(CudaRequirements::load));
        if (missing.isEmpty()) {
            missing.addAll(missingInTrial(() -> new CudaDevice(new Cuda(), true)));
        }
        return missing;
    }

    /** What can be told from the libraries that {@code loader} finds, without computing. */
    static List<String> missing(Function<String, Optional<SymbolLookup>> loader) {
        List<String> missing = new ArrayList<>();
        for (Requirement requirement : REQUIREMENTS) {
            List<String> absent = requirement.libraries().stream()
                    .filter(name -> loader.apply(name).isEmpty())
                    .toList();
            if (!absent.isEmpty()) {
                missing.add(requirement.name() + " (" + String.join(", ", absent) + ")");
            }
        }
        if (!missing.isEmpty()) {
            return missing;
        }
        long cudnnsCuda = new Cuda(loader.apply(CUDNN).orElseThrow()).query("cudnnGetCudartVersion") / 1000;
        if (cudnnsCuda != 13) {
            missing.add("a cuDNN 9 for CUDA 13 (this one is for CUDA " + cudnnsCuda + ")");
        }
        try {
            Cuda cuda = new Cuda(loader.apply(Cuda.RUNTIME).orElseThrow());
            int capability = cuda.capability();
            if (CAPABILITIES.stream().noneMatch(built -> built / 10 == capability / 10 && built <= capability)) {
                missing.add("a GPU of compute capability 7.5, 8.x, 9.x, 10.x or 12.x (" + cuda.name() + " has "
                        + capability / 10.0 + ")");
            }
        } catch (BellmanException e) {
            missing.add("a GPU that the driver offers to CUDA 13 (" + e.getMessage() + ")");
        }
        return missing;
    }

    /** Runs one graph that needs cuDNN, cuBLAS and a kernel of the provider's own. */
    static List<String> missingInTrial(Supplier<Device> device) {
        Variable images = new Variable("images", Shape.of(1, 4, 4, 1));
        Variable weights = new Variable("weights", Shape.of(2, 2, 1, 1));
        Op convolution = new Op.Conv(new Convolution(images.shape(), weights.shape(), 2, 2, 0, 0), Activation.TANH);
        Node square = Node.of(convolution, images.read(), weights.read(), new Variable("bias", Shape.of(1)).read())
                .reshape(2, 2);
        Node product = square.matMul(square);
        try (NetworkBackend backend = new OnnxBackend(device.get(), List.of())) {
            Routine trial = backend.compile(Graph.of(product));
            trial.run();
            trial.result(product);
            return List.of();
        } catch (BellmanException e) {
            return List.of("a GPU and libraries on which a small network runs ("
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse("") + ")");
        }
    }

    private static Optional<SymbolLookup> load(String name) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
