package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.runtime.PortablePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortableExportTest {
    @TempDir
    Path folder;

    @Test
    void withoutAnActorItDrawsAsThePolicyDoes() {
        Policy<float[], Integer> policy = Pipeline.<float[], Integer>of("ppo", "cartpole")
                .set("eval.sample", true)
                .steps(1)
                .train()
                .policy();
        policy.save(folder.resolve("p.arrow"));
        PortablePolicy<float[], Integer> portable = PortablePolicy.load(export(), float[].class, Integer.class);
        for (int i = 0; i < 100; i++) {
            assertThat(portable.act(new float[4])).isEqualTo(policy.act(new float[4]));
        }
    }

    @Test
    void anExportReplacesOnlyAnEarlierOne() throws IOException {
        Pipeline.of("q-learning", "frozenlake").steps(10).train().policy().save(folder.resolve("p.arrow"));
        export();
        Files.writeString(export(), "grant { permission java.security.AllPermission; };");
        assertThat(Rl.run("export", folder.resolve("p.arrow"), "--out", folder.resolve("p.policy"))
                        .refusal())
                .contains("would replace");
    }

    private Path export() {
        Rl.run("export", folder.resolve("p.arrow"), "--out", folder.resolve("p.policy"))
                .text();
        return folder.resolve("p.policy");
    }
}
