package dev.bellman.core.loop;

import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Finding;
import dev.bellman.core.settings.Numerals;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the episodes of a policy and of its baselines show. */
record EvaluationFindings(
        Configuration configuration, EvaluationStatistics policy, Map<String, EvaluationStatistics> baselines) {
    /** Fewer steps than this may all be alike by chance. */
    private static final int FEWEST_STEPS = 50;

    private static final int MOST_NAMED = 6;

    List<Finding> all() {
        return Stream.of(noBetterThanRandom(), behindARule(), oneAction(), constantInputs())
                .flatMap(Optional::stream)
                .toList();
    }

    boolean clearlyBeatsRandom() {
        return score(BaselineScore.RANDOM)
                .filter(random -> random.gain().low() > 0)
                .isPresent();
    }

    private Optional<BaselineScore> score(String name) {
        return Optional.ofNullable(baselines.get(name)).map(policy::against);
    }

    private Optional<Finding> noBetterThanRandom() {
        return score(BaselineScore.RANDOM)
                .filter(random -> random.evaluation().episodes() > 1 && !clearlyBeatsRandom())
                .map(random -> new Finding(
                        "no_better_than_random",
                        "The policy is no better than random play.",
                        comparison("random play", random)
                                + (random.gain().mean() > 0 ? " That lead could be chance." : "")));
    }

    private Optional<Finding> behindARule() {
        return baselines.keySet().stream()
                .filter(name -> !name.equals(BaselineScore.RANDOM) && !name.equals(BaselineScore.START))
                .map(name -> Map.entry(name, score(name).orElseThrow()))
                .filter(rule -> rule.getValue().gain().high() < 0)
                .min(Comparator.comparingDouble(rule -> rule.getValue().gain().mean()))
                .map(rule -> new Finding(
                        "behind_a_rule",
                        "A hand-written rule does better.",
                        comparison("'" + rule.getKey() + "'", rule.getValue())));
    }

    private Optional<Finding> oneAction() {
        ElementRanges actions = policy.stepStatistics().orElseThrow().actions();
        Map<Space.Element, Double> constants = actions.constants(List.of());
        Space<?> space = configuration.agentConfig().spaces().actions();
        if (policy.steps() < FEWEST_STEPS
                || constants.size() < actions.elements().size()
                || space.equals(new Discrete(1))) {
            return Optional.empty();
        }
        String action = space instanceof Discrete
                ? "action " + Numerals.brief(constants.values().iterator().next())
                : list(constants, "element");
        return Optional.of(
                new Finding(
                        "one_action",
                        "The policy always takes the same action.",
                        "It took " + action + " in all " + Numerals.brief((double) policy.steps())
                                + " steps. Unless that is best everywhere, its inputs do not show what to do, or it stopped exploring too early, as it does with too high a learning rate."));
    }

    /** Another environment may hold constant what varies in training, so it shows nothing. */
    private Optional<Finding> constantInputs() {
        long steps = policy.steps()
                + baselines.values().stream()
                        .mapToLong(EvaluationStatistics::steps)
                        .sum();
        Map<Space.Element, Double> constants = inputs(policy)
                .constants(baselines.values().stream()
                        .map(EvaluationFindings::inputs)
                        .toList());
        Space<?> space = configuration.agentConfig().spaces().observations();
        if (steps < FEWEST_STEPS
                || constants.isEmpty()
                || configuration.evalEnvironment().isPresent()
                || space.equals(new Discrete(1))) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                "constant_input",
                "An input never varies.",
                "All " + Numerals.brief((double) steps) + " steps of evaluation had " + list(constants, "input")
                        + ". Check that the environment fills in the whole observation."));
    }

    private static ElementRanges inputs(EvaluationStatistics played) {
        return played.stepStatistics().orElseThrow().inputs();
    }

    private static String comparison(String other, BaselineScore score) {
        double theirs = score.evaluation().meanReturn();
        double own = theirs + score.gain().mean();
        return "On the same " + Numerals.brief(score.evaluation().episodes()) + " episodes it scores "
                + Numerals.brief(Math.abs(own) < 1e-9 * Math.abs(theirs) ? 0 : own) + ", and " + other + " "
                + Numerals.brief(theirs) + ".";
    }

    /** "input 3 = 0, zone = NORTH and 5 more", say. {@code noun} goes before a name that is only a number. */
    private static String list(Map<Space.Element, Double> values, String noun) {
        return values.entrySet().stream()
                        .limit(MOST_NAMED)
                        .map(entry -> {
                            Space.Element element = entry.getKey();
                            return (element.name().matches("\\d+") ? noun + " " : "") + element.name() + " = "
                                    + (element.labels().isEmpty()
                                            ? Numerals.brief(entry.getValue())
                                            : element.labels()
                                                    .get(entry.getValue().intValue()));
                        })
                        .collect(Collectors.joining(", "))
                + (values.size() > MOST_NAMED ? " and " + (values.size() - MOST_NAMED) + " more" : "");
    }
}
