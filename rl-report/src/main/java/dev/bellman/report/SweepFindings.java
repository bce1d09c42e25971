package dev.bellman.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why the trials of one task tie or fail to learn, from their own findings. */
final class SweepFindings {
    private final List<Trial> trials;
    private final Criterion criterion;

    private SweepFindings(List<Trial> trials, Criterion criterion) {
        this.trials = trials;
        this.criterion = criterion;
    }

    /** Ties first, then each finding with the trials that have it. */
    static List<String> of(List<SweepResults.Row> task, Criterion criterion) {
        SweepFindings findings = new SweepFindings(
                task.stream()
                        .flatMap(row -> row.trials().stream())
                        .filter(trial -> trial.failure().isEmpty())
                        .toList(),
                criterion);
        return Stream.concat(findings.ties(), findings.counts()).toList();
    }

    /** Scores that a quarter of the trials share, over more than one setting. */
    private Stream<String> ties() {
        return group(trials, this::score).values().stream()
                .filter(tied -> 4 * tied.size() >= trials.size()
                        && group(tied, Trial::setting).size() > 1)
                .map(tied -> share(tied) + " scored exactly " + SweepResults.number(score(tied.getFirst())) + ". "
                        + cause(tied));
    }

    private String cause(List<Trial> tied) {
        String shared = byHeadline(tied).entrySet().stream()
                .filter(finding -> 2 * finding.getValue().size() > tied.size())
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" "));
        List<String> causes = new ArrayList<>();
        Set<String> idle = idleKeys(tied);
        if (!idle.isEmpty()) {
            causes.add(
                    "The same seed learned the same weights with other values of " + String.join(" and ", idle) + ".");
        }
        if (!shared.isEmpty()) {
            causes.add("In most of them: " + shared);
        }
        if (!causes.isEmpty()) {
            return String.join(" ", causes);
        }
        double order = criterion.order(score(tied.getFirst()));
        return trials.stream().allMatch(trial -> criterion.order(score(trial)) >= order)
                ? "No trial did better, so that may be the best there is. Fewer steps or a harder task would tell them apart."
                : "They may have settled on the same policy, or the evaluation has too few episodes to tell them apart.";
    }

    /** The keys that differ between trials which learned the same. */
    private static Set<String> idleKeys(List<Trial> tied) {
        Set<String> keys = new TreeSet<>();
        group(tied, trial -> List.of(trial.seed(), trial.details().weights())).values().stream()
                .filter(same -> !same.getFirst().details().weights().isEmpty())
                .forEach(same -> same.getFirst().setting().keySet().stream()
                        .filter(key -> varies(same, key))
                        .forEach(keys::add));
        return keys;
    }

    private Stream<String> counts() {
        return byHeadline(trials).entrySet().stream()
                .map(finding -> share(finding.getValue()) + ": " + finding.getKey());
    }

    /** "4 of 8 trials (all with gamma = 0)", say. */
    private String share(List<Trial> some) {
        String common = some.getFirst().setting().entrySet().stream()
                .filter(entry -> !varies(some, entry.getKey()) && varies(trials, entry.getKey()))
                .map(entry -> entry.getKey() + " = " + entry.getValue())
                .collect(Collectors.joining(", "));
        return some.size() + " of " + trials.size() + " trials"
                + (common.isEmpty() ? "" : (some.size() > 1 ? " (all with " : " (with ") + common + ")");
    }

    private double score(Trial trial) {
        return 0 + criterion.score(trial).orElseThrow();
    }

    private static boolean varies(List<Trial> some, String key) {
        return some.stream().map(trial -> trial.setting().get(key)).distinct().count() > 1;
    }

    private static Map<String, List<Trial>> byHeadline(List<Trial> some) {
        Map<String, List<Trial>> found = new LinkedHashMap<>();
        some.forEach(trial -> trial.details()
                .findings()
                .values()
                .forEach(headline ->
                        found.computeIfAbsent(headline, _ -> new ArrayList<>()).add(trial)));
        return found;
    }

    private static <K> Map<K, List<Trial>> group(List<Trial> some, Function<Trial, K> key) {
        return some.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
