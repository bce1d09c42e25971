package example.td3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.backend.cpu.CpuBackendProvider;
import dev.bellman.core.Pipeline;
import dev.bellman.testkit.AlgorithmContract;
import org.junit.jupiter.api.Test;

class Td3Test extends AlgorithmContract {
    @Override
    protected AlgorithmProvider<?> provider() {
        return new Td3Provider();
    }

    @Override
    protected String settings() {
        return "{warmup_steps: 200, batch_size: 32, target_mix: 0.2, network.hidden: [16]}";
    }

    @Override
    protected NetworkBackend backend() {
        return new CpuBackendProvider().create(new NoSettings(), 1);
    }

    @Test
    void swingsThePendulumUp() {
        assertThat(Pipeline.of("td3", "pendulum").steps(10_000).train().meanReturn())
                .isGreaterThan(-200);
    }
}
