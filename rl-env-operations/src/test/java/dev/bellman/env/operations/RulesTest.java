package dev.bellman.env.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The scores in the manual, and the grid searches behind the rules' parameters. */
class RulesTest {
    private final Dispatch dispatch = new Dispatch(6, 2, 36);
    private final BinPacking packing = new BinPacking(120, 5, BinPacking.Workload.MIXED);
    private final SupplyChain chain = new SupplyChain(0.5, 30, 0.2);
    private final Heating heating = new Heating(Heating.Season.WINTER, 0.3);
    private final Rng rng = new Rng(0);

    @Test
    void theManualGivesTheScoresOfRandomPlayAndOfTheRules() throws IOException {
        assertThat(Files.readString(Path.of("../docs/operations.md")))
                .contains(
                        row(
                                "dispatch",
                                "%,.1f",
                                dispatch,
                                Episodes.legal(
                                        dispatch,
                                        city -> new Dispatch.Assignment(
                                                rng.nextInt(city.requests().size()),
                                                rng.nextInt(city.vehicles().size())))),
                        row(
                                "bin-packing",
                                "%.2f",
                                packing,
                                Episodes.legal(
                                        packing,
                                        cluster -> new BinPacking.Placement(
                                                rng.nextInt(cluster.servers().size())))),
                        row(
                                "supply-chain",
                                "%,.0f",
                                chain,
                                _ -> new SupplyChain.Orders(
                                        rng.nextDouble(0, SupplyChain.MAX_PRODUCTION),
                                        rng.nextDouble(0, SupplyChain.MAX_SHIPMENT),
                                        rng.nextDouble(0, SupplyChain.MAX_SHIPMENT))),
                        row(
                                "heating",
                                "%.1f",
                                heating,
                                _ -> new Heating.Power(rng.nextDouble(0, Heating.MAX_KILOWATTS))));
    }

    @Test
    @Tag("learning")
    void noDispatchRuleOnTheGridIsBetter() {
        assertBest(dispatch, 1000, DispatchRule.TUNED, p -> new DispatchRule(p[0], p[1], p[2]), new double[][] {
            {-0.3, -0.15, -0.1, -0.05, 0, 0.1}, {-0.3, 0, 0.1, 0.2, 0.3, 0.4, 0.6}, {0, 2, 3, 4, 5, 8}
        });
    }

    @Test
    @Tag("learning")
    void noBinPackingRuleOnTheGridIsBetter() {
        assertBest(packing, 1000, BinPackingRule.TUNED, p -> new BinPackingRule(p[0], p[1]), new double[][] {
            {0, 3, 6, 8, 10, 12, 15, 20, 30, 50}, {0, 0.3, 0.5, 0.7, 0.9, 1.1, 1.3, 1.5, 1.8, 2.2, 2.6, 3, 4, 5}
        });
    }

    @Test
    @Tag("learning")
    void noSupplyChainRuleOnTheGridIsBetter() {
        assertBest(
                chain,
                200,
                SupplyChainRule.TUNED,
                p -> new SupplyChainRule(p[0], p[1], p[2], p[3], p[4]),
                new double[][] {
                    {8, 9, 9.2, 9.4, 11},
                    {4.4, 4.8, 4.9, 5, 5.5},
                    {2.3, 2.4, 2.5},
                    {0, 0.4, 0.5, 0.6},
                    {0, 0.2, 0.3, 0.4}
                });
    }

    @Test
    @Tag("learning")
    void noHeatingRuleOnTheGridIsBetter() {
        assertBest(
                heating,
                200,
                HeatingRule.TUNED,
                p -> new HeatingRule(p[0], p[1], p[2], p[3], p[4], p[5]),
                new double[][] {{21, 21.5, 22}, {1.25, 1.5, 1.75}, {4, 6, 8}, {3, 4, 5}, {0.7, 0.75, 0.8}, {24, 25, 26}
                });
    }

    private static <O, A, T extends Environment<O, A> & Baselines<O, A>> String row(
            String id, String format, T task, Function<O, A> random) {
        return String.format(
                Locale.ROOT,
                "| `%s` | " + format + " | " + format + " |",
                id,
                Episodes.meanReturn(task, random, 1001, 1000),
                Episodes.meanReturn(task, task.baselines().get("rule"), 1001, 1000));
    }

    /** Tries every combination of the axes' values, on seeds that no score is reported on. */
    private static <O, A> void assertBest(
            Environment<O, A> task,
            int episodes,
            Function<O, A> tuned,
            Function<double[], Function<O, A>> rules,
            double[][] axes) {
        double best = Double.NEGATIVE_INFINITY;
        Function<O, A> winner = tuned;
        int points = Stream.of(axes).mapToInt(axis -> axis.length).reduce(1, Math::multiplyExact);
        for (int point = 0; point < points; point++) {
            double[] parameters = new double[axes.length];
            int rest = point;
            for (int i = 0; i < axes.length; i++) {
                parameters[i] = axes[i][rest % axes[i].length];
                rest /= axes[i].length;
            }
            Function<O, A> rule = rules.apply(parameters);
            double score = Episodes.meanReturn(task, rule, 0, episodes);
            if (score > best) {
                best = score;
                winner = rule;
            }
        }
        assertThat(Episodes.meanReturn(task, tuned, 0, episodes))
                .as("The best is %s", winner)
                .isCloseTo(best, within(1e-9));
    }
}
