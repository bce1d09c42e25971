package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Stats;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Sessions beside {@code train()} and a textbook rule. It prints the figures in {@code docs/sessions.md}. */
@Tag("learning")
class SessionLearningTest {
    private static final int SEEDS = 3;

    /** A loss counts from this size on, if it is also over two standard errors. */
    private static final double LEAST_LOSS = 0.02;

    static Stream<Named<Suite.Entry>> suite() {
        return Stream.concat(Suite.CHOSEN_ON.stream(), Suite.LEFT_OUT.stream())
                .map(entry -> Named.of(entry.name(), entry));
    }

    @ParameterizedTest
    @MethodSource("suite")
    void aSessionEndsWithinNoiseOfTrain(Suite.Entry entry) {
        List<double[]> scores = LongStream.range(1001, 1001 + SEEDS)
                .mapToObj(seed -> entry.scoreSessionAndTrain("ppo", seed))
                .toList();
        Stats session = Stats.of(scores.stream().mapToDouble(pair -> pair[0]));
        Stats train = Stats.of(scores.stream().mapToDouble(pair -> pair[1]));
        double error = Math.sqrt((session.sampleVariance() + train.sampleVariance()) / SEEDS);
        System.out.printf(
                Locale.ROOT, "| %s | %.3f | %.3f | %.3f |%n", entry.name(), session.mean(), train.mean(), error);
        assertThat(train.mean() - session.mean()).isLessThanOrEqualTo(Math.max(LEAST_LOSS, 2 * error));
    }

    @Test
    void aRouterWithNamedRewardsComesWithinThreePercentOfTheTextbookRule() {
        assertThat(relativeLatencies("ppo", Router.Credit.NAMED)).allMatch(latency -> latency < 1.03);
    }

    /** Neither reaches the rule, and PPO may do worse than chance, which is why the manual says to name the decision. */
    @Test
    void withoutThemDqnDoesBetterThanPpo() {
        assertThat(Stats.meanOf(relativeLatencies("dqn", Router.Credit.WAITING_TIME)))
                .isLessThan(Stats.meanOf(relativeLatencies("ppo", Router.Credit.WAITING_TIME)));
    }

    private static List<Double> relativeLatencies(String algorithm, Router.Credit credit) {
        double rule = Router.ruleLatency();
        List<Double> latencies = LongStream.range(1001, 1006)
                .mapToObj(seed -> {
                    Policy<float[], Integer> policy = Router.train(Pipeline.of(algorithm), seed, credit);
                    return Router.latency((queues, _) -> policy.act(queues)) / rule;
                })
                .toList();
        System.out.printf(Locale.ROOT, "%s, %s: %s times the rule's %.3f%n", algorithm, credit, latencies, rule);
        return latencies;
    }
}
