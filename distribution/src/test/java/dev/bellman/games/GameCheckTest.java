package dev.bellman.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.game.Opponent;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Fault;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GameCheckTest {
    static Stream<Arguments> faultyGames() {
        return Stream.of(
                faulty(Fault.WRONG_AGENTS, "is not present", () -> new Shifts() {
                    @Override
                    public boolean isActing(int agent) {
                        return true;
                    }
                }),
                faulty(Fault.WRONG_AGENTS, "act at once", () -> new Duel() {
                    @Override
                    public boolean hasHiddenInformation() {
                        return false;
                    }
                }),
                faulty(Fault.WRONG_AGENTS, "among zeros", () -> new Guess() {
                    @Override
                    public float[] observe(int agent) {
                        return new float[3];
                    }
                }),
                faulty(Fault.OBSERVATION_OUTSIDE_SPACE, "the state", () -> new Guess() {
                    @Override
                    public float[] state(int agent) {
                        return new float[] {11};
                    }
                }),
                faulty(Fault.WRONG_OPPONENT, "'greedy' chose 2", () -> new Nim() {
                    @Override
                    public Map<String, Opponent<Integer>> opponents() {
                        return Map.of("greedy", (_, _) -> 2);
                    }
                }),
                faulty(Fault.SEED_IGNORED, "different results", () -> new Nim() {
                    @Override
                    public void reset(long seed) {
                        super.reset(System.nanoTime());
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource("faultyGames")
    void findsTheFault(Fault fault, String evidence, Supplier<Game<?, ?>> game) {
        assertThat(Checker.check(() -> GameEnvironment.of(game.get())).faults().get(fault))
                .contains(evidence);
    }

    @Test
    void findsNoneWhereAgentsJoinAndLeave() {
        assertThat(Checker.check(() -> GameEnvironment.of(new Shifts())).faults())
                .isEmpty();
    }

    private static Arguments faulty(Fault fault, String evidence, Supplier<Game<?, ?>> game) {
        return Arguments.of(fault, evidence, game);
    }
}
