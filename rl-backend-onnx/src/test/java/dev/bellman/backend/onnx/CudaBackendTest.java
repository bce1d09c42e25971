package dev.bellman.backend.onnx;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.testkit.BackendContract;
import org.junit.jupiter.api.condition.EnabledIf;

@EnabledIf(value = "hasCuda", disabledReason = "needs a GPU, CUDA 13, cuDNN 9 and mvn -Donnx.extension=-gpu")
class CudaBackendTest extends BackendContract {
    static boolean hasCuda() {
        Natives.require();
        return CudaRequirements.missing().isEmpty();
    }

    @Override
    protected NetworkBackend create() {
        return new OnnxBackendProvider()
                .create(new OnnxBackendProvider.Options(OnnxBackendProvider.Place.CUDA, false), 1);
    }
}
