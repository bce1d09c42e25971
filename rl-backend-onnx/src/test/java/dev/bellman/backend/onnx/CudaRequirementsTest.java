package dev.bellman.backend.onnx;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.SymbolLookup;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CudaRequirementsTest {
    private final SimulatedCuda cuda = new SimulatedCuda();

    @ParameterizedTest
    @ValueSource(ints = {75, 80, 86, 89, 90, 100, 120})
    void aGpuThatTheBuildHasCodeForLacksNothing(int capability) {
        cuda.capability = capability;
        assertThat(CudaRequirements.missing(_ -> Optional.of(cuda))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"61, 6.1", "70, 7.0", "110, 11.0", "130, 13.0"})
    void anotherGpuIsNamedWithItsCapability(int capability, String written) {
        cuda.capability = capability;
        assertThat(CudaRequirements.missing(_ -> Optional.of(cuda)))
                .singleElement()
                .asString()
                .endsWith("(Simulated 0 has " + written + ")");
    }

    @Test
    void aMissingPartOfCudnnIsNamedBeforeCudnnIsCalled() {
        SymbolLookup aborting = name -> {
            throw new AssertionError("called " + name);
        };
        assertThat(CudaRequirements.missing(name -> name.contains("_ops") ? Optional.empty() : Optional.of(aborting)))
                .containsExactly("cuDNN 9 (libcudnn_ops.so.9)");
    }

    @Test
    void aCudnnForAnotherCudaIsNamed() {
        cuda.cudnnsCuda = 12_090;
        assertThat(CudaRequirements.missing(_ -> Optional.of(cuda)))
                .containsExactly("a cuDNN 9 for CUDA 13 (this one is for CUDA 12)");
    }

    @Test
    void theTrialPassesOnAWorkingDeviceAndQuotesTheFailureOfAnother() {
        Natives.require();
        assertThat(CudaRequirements.missingInTrial(SimulatedGpu::new)).isEmpty();

        SimulatedGpu broken = new SimulatedGpu();
        broken.cuda.compute(() -> {
            throw new IllegalStateException();
        });
        assertThat(CudaRequirements.missingInTrial(() -> broken))
                .singleElement()
                .asString()
                .contains("unspecified launch failure");
        assertThat(broken.cuda.live).isEmpty();
    }
}
