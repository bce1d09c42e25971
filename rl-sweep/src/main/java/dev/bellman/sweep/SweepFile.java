package dev.bellman.sweep;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.plugin.Setting;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Schema;
import dev.bellman.report.Criterion;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a sweep file asks for.
 *
 * @param points the swept keys' values in each setting
 */
record SweepFile(Layer base, List<Long> seeds, List<Map<String, Value>> points, Criterion criterion) {
    static final int MOST_SETTINGS = 10_000;
    static final int MOST_TRIALS = 100_000;

    private static final String BASE = "base";
    private static final String GRID = "grid";
    private static final String SPACE = "random.space";

    /** The keys that have fixed names. */
    record Counts(
            @Setting(doc = "The seeds on which each setting is trained.")
            List<Long> seeds,

            @Setting(doc = "The random search.") Search random,

            @Setting(doc = "A metric of the environment to rank by, the lowest first.")
            Optional<String> minimize,

            @Setting(doc = "A metric of the environment to rank by, the highest first.")
            Optional<String> maximize) {}

    /** The keys under {@code random}. */
    record Search(
            @Setting(min = 1, max = MOST_SETTINGS, doc = "How many settings to draw.")
            Optional<Integer> samples,

            @Setting(value = "0", doc = "The seed of the draws.")
            long seed) {}

    static SweepFile read(Path file) {
        Layer all = Layer.read(file);
        Problems problems = new Problems();
        Optional<Counts> counts = Schema.of(Counts.class)
                .bind(
                        all.filter(key ->
                                Stream.of(BASE, GRID, SPACE).noneMatch(part -> (key + ".").startsWith(part + "."))),
                        "",
                        List.of(BASE, GRID, SPACE),
                        problems);
        Layer grid = axes(all, GRID, problems);
        Layer space = axes(all, SPACE, problems);
        grid.values().forEach((key, value) -> {
            if (!(value instanceof Value.Items list) || list.items().isEmpty()) {
                problems.add(
                        GRID + "." + key, value.origin(), "expected a list of one value or more, as in [0.98, 0.99]");
            }
        });
        List<SearchDistribution> distributions = SearchDistribution.all(space, SPACE, problems);
        counts.ifPresent(known -> check(known, !space.values().isEmpty(), file, problems));
        problems.throwIfAny();

        Counts known = counts.orElseThrow();
        double settings = grid.values().values().stream()
                .mapToDouble(list -> ((Value.Items) list).items().size())
                .reduce(known.random().samples().orElse(1), (a, b) -> a * b);
        if (settings > MOST_SETTINGS || settings * known.seeds().size() > MOST_TRIALS) {
            throw new InvalidInputException(String.format(
                    Locale.ROOT,
                    "%s has %,.0f settings on %,d seeds. A sweep may have %,d settings and %,d trials.",
                    file,
                    settings,
                    known.seeds().size(),
                    MOST_SETTINGS,
                    MOST_TRIALS));
        }
        List<Map<String, Value>> points = List.of(Map.of());
        for (Map.Entry<String, Value> axis : grid.values().entrySet()) {
            points = product(
                    points,
                    ((Value.Items) axis.getValue())
                            .items().stream()
                                    .map(value -> Map.of(axis.getKey(), value))
                                    .toList());
        }
        return new SweepFile(
                base(all),
                known.seeds(),
                product(points, draws(distributions, known.random())),
                new Criterion(
                        known.minimize().or(known::maximize), known.minimize().isPresent()));
    }

    private static Layer axes(Layer all, String section, Problems problems) {
        all.get(section)
                .filter(value -> !(value instanceof Value.Absent))
                .ifPresent(value -> problems.add(
                        section,
                        value.origin(),
                        "expected keys with their values, as in 'algorithm.gamma: [0.98, 0.99]'"));
        return all.section(section);
    }

    private static void check(Counts counts, boolean hasSpace, Path file, Problems problems) {
        if (counts.seeds().isEmpty()
                || Set.copyOf(counts.seeds()).size() < counts.seeds().size()) {
            problems.add("seeds (" + file + "): expected one seed or more, and none of them twice");
        }
        if (counts.minimize().isPresent() && counts.maximize().isPresent()) {
            problems.add("minimize and maximize (" + file + "): a sweep ranks by one metric, so give only one of them");
        }
        if (counts.random().samples().isPresent() != hasSpace) {
            problems.add("random (" + file + "): a random search needs both samples and space");
        }
    }

    private static Layer base(Layer all) {
        Layer named =
                switch (all.values().get(BASE)) {
                    case null -> Layer.EMPTY;
                    case Value.Absent _ -> Layer.EMPTY;
                    case Value.Text(String name, Origin origin) -> {
                        try {
                            yield Layer.read(origin.folder().resolve(name));
                        } catch (InvalidPathException e) {
                            throw new InvalidInputException(BASE + " (" + origin + "): " + e.getReason(), e);
                        }
                    }
                    case Value other ->
                        throw new InvalidInputException(
                                BASE + " (" + other.origin() + "): expected a file's name, or settings");
                };
        if (!named.values().isEmpty() && !all.section(BASE).values().isEmpty()) {
            throw new InvalidInputException(BASE + " is given twice, as a file and as settings");
        }
        return named.overriddenBy(all.section(BASE));
    }

    /** Each key has a stream of its own for each sample, so more samples or keys leave the earlier draws as they were. */
    private static List<Map<String, Value>> draws(List<SearchDistribution> distributions, Search search) {
        List<Map<String, Value>> draws = new ArrayList<>();
        for (int sample = 0; sample < search.samples().orElse(1); sample++) {
            Map<String, Value> draw = new LinkedHashMap<>();
            for (SearchDistribution distribution : distributions) {
                Rng random = new Rng(Rng.derive(Rng.derive(search.seed(), distribution.key()), sample));
                draw.put(distribution.key(), distribution.draw().apply(random));
            }
            draws.add(draw);
        }
        return draws.stream().distinct().toList();
    }

    private static List<Map<String, Value>> product(List<Map<String, Value>> slow, List<Map<String, Value>> fast) {
        List<Map<String, Value>> points = new ArrayList<>();
        for (Map<String, Value> first : slow) {
            for (Map<String, Value> second : fast) {
                Map<String, Value> point = new LinkedHashMap<>(first);
                second.forEach((key, value) -> point.merge(key, value, (_, _) -> {
                    throw new InvalidInputException(key + " (" + value.origin() + "): this key is swept twice");
                }));
                points.add(point);
            }
        }
        return points;
    }
}
