package dev.bellman.tools.check;

import dev.bellman.api.Stateful;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.store.Failures;
import dev.bellman.store.Snapshot;
import java.awt.image.BufferedImage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Plays an environment at random and looks at every step. Then it replays a few episodes in circumstances that must not
 * matter, and compares each with the same episode on a fresh copy.
 */
public final class Checker {
    private static final int SURVEY_STEPS = 100_000;
    private static final Duration SURVEY_TIME = Duration.ofSeconds(5);
    private static final int COMPARED_SEEDS = 5;
    private static final int COMPARED_STEPS = 100;

    /** A way to play the episode of a seed on a fresh copy. */
    @FunctionalInterface
    private interface Replay {
        List<Integer> play(Environment<Object, Object> fresh, int seed);
    }

    private final Supplier<? extends Environment<?, ?>> factory;
    private final SortedMap<Fault, String> faults = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<List<Integer>> references = new ArrayList<>();
    private int stepLimit = Integer.MAX_VALUE;
    private int steps;
    private int episodes;

    private Checker(Supplier<? extends Environment<?, ?>> factory) {
        this.factory = factory;
    }

    /** Checks the copies that {@code factory} makes. */
    public static Verdict check(Supplier<? extends Environment<?, ?>> factory) {
        Checker checker = new Checker(factory);
        try (Environment<Object, Object> used = checker.fresh()) {
            checker.stepLimit = used.stepLimit().orElse(Integer.MAX_VALUE);
            checker.survey(used);
            if (checker.opensAnother()) {
                checker.compare(used);
            } else {
                checker.repeat(used);
            }
            if (used instanceof GameEnvironment<?, ?> game) {
                new GameCheck(game, checker::found).run();
            }
        } catch (Throwable e) {
            checker.found(Fault.CRASH, Failures.describe(e));
        }
        return new Verdict(checker.faults, checker.notes, checker.steps, checker.episodes);
    }

    private void survey(Environment<Object, Object> environment) {
        Optional<ModelCheck> model = ModelCheck.of(environment, this::found);
        long deadline = System.nanoTime() + SURVEY_TIME.toNanos();
        BooleanSupplier goesOn = () -> steps < SURVEY_STEPS && System.nanoTime() - deadline < 0;
        for (int seed = 0; goesOn.getAsBoolean() && !faults.containsKey(Fault.EMPTY_MASK); seed++) {
            RandomRollout episode = new RandomRollout(environment, seed, seed, stepLimit, this::found);
            for (; episode.isPlaying() && goesOn.getAsBoolean(); steps++) {
                Object before = episode.latest().observation();
                episode.step();
                model.ifPresent(check -> check.saw(before, episode.action(), episode.latest()));
            }
            episodes += episode.isPlaying() ? 0 : 1;
        }
        if (episodes == 0 && stepLimit == Integer.MAX_VALUE) {
            found(
                    Fault.ENDLESS,
                    "there is no step limit, and " + steps + " random steps did not end the first episode");
        }
    }

    private boolean opensAnother() {
        Environment<Object, Object> second;
        try {
            second = fresh();
        } catch (RuntimeException e) {
            notes.add(
                    "A second copy did not open beside the first, so copies were not compared, and a run needs copies: 1. "
                            + Failures.describe(e));
            return false;
        }
        second.close();
        return true;
    }

    /** What can be compared on a single copy. */
    private void repeat(Environment<Object, Object> only) {
        for (int seed = 0; seed < COMPARED_SEEDS; seed++) {
            int step = Arrays.mismatch(
                    start(only, seed).finish().toArray(),
                    start(only, seed).finish().toArray());
            if (step >= 0) {
                found(
                        Fault.SEED_IGNORED,
                        RandomRollout.place(seed, step)
                                + ", the same actions gave different results when played again");
            }
        }
    }

    private void compare(Environment<Object, Object> used) {
        for (int seed = 0; seed < COMPARED_SEEDS; seed++) {
            try (Environment<Object, Object> fresh = fresh()) {
                references.add(start(fresh, seed).finish());
            }
        }
        if (differs(
                Fault.SEED_IGNORED,
                "on two fresh copies",
                (fresh, seed) -> start(fresh, seed).finish())) {
            // Every other comparison would fail for the same reason.
            return;
        }
        boolean seedMatters = seedMatters();
        boolean leaks = differs(
                Fault.LEAK_BETWEEN_EPISODES,
                "on a fresh copy and on a used one",
                (_, seed) -> start(used, seed).finish());
        if (!seedMatters && leaks) {
            found(
                    Fault.SEED_IGNORED,
                    "fresh copies play the same episode whatever the seed, while later episodes vary");
        } else if (!seedMatters) {
            notes.add(
                    "Every seed gave the same episode. That is right only if nothing here is left to chance; otherwise reset ignores its seed.");
        }
        differs(Fault.LEAK_BETWEEN_COPIES, "alone and beside another copy", this::besideAnother);
        if (used instanceof Rendered) {
            differs(Fault.DRAWING, "with and without render()", this::whileDrawing);
        }
        if (used instanceof Stateful) {
            differs(Fault.INCOMPLETE_SYNC, "unbroken and restored from sync", this::restoredMidway);
        }
    }

    /** Whether other seeds change anything, given the same actions. */
    private boolean seedMatters() {
        return IntStream.range(0, 4 * COMPARED_SEEDS).anyMatch(attempt -> {
            int actions = attempt % COMPARED_SEEDS;
            try (Environment<Object, Object> fresh = fresh()) {
                return !start(fresh, COMPARED_SEEDS + attempt, actions).finish().equals(references.get(actions));
            }
        });
    }

    private List<Integer> besideAnother(Environment<Object, Object> environment, int seed) {
        RandomRollout episode = start(environment, seed);
        try (Environment<Object, Object> other = fresh()) {
            RandomRollout neighbour = start(other, COMPARED_SEEDS + seed);
            return episode.finish(() -> {
                if (neighbour.isPlaying()) {
                    neighbour.step();
                }
            });
        }
    }

    private List<Integer> whileDrawing(Environment<Object, Object> environment, int seed) {
        RandomRollout episode = start(environment, seed);
        Set<String> sizes = new TreeSet<>();
        Runnable draw = () -> {
            BufferedImage picture = Objects.requireNonNull(((Rendered) environment).render(), "render returned null");
            if (sizes.add(picture.getWidth() + "x" + picture.getHeight()) && sizes.size() > 1) {
                found(Fault.DRAWING, "one episode has pictures of " + String.join(" and ", sizes));
            }
        };
        draw.run();
        return episode.finish(draw);
    }

    private List<Integer> restoredMidway(Environment<Object, Object> environment, int seed) {
        RandomRollout episode = start(environment, seed);
        while (episode.isPlaying() && episode.steps() < (references.get(seed).size() - 1) / 2) {
            episode.step();
        }
        try (Environment<Object, Object> restored = fresh()) {
            Snapshot.of((Stateful) environment).restore((Stateful) restored);
            episode.continueOn(restored);
            return episode.finish();
        }
    }

    private boolean differs(Fault fault, String circumstances, Replay replay) {
        for (int seed = 0; seed < COMPARED_SEEDS; seed++) {
            try (Environment<Object, Object> fresh = fresh()) {
                int step = Arrays.mismatch(
                        references.get(seed).toArray(), replay.play(fresh, seed).toArray());
                if (step >= 0) {
                    found(
                            fault,
                            RandomRollout.place(seed, step) + ", the same actions gave different results "
                                    + circumstances);
                    return true;
                }
            }
        }
        return false;
    }

    private RandomRollout start(Environment<Object, Object> environment, int seed) {
        return start(environment, seed, seed);
    }

    private RandomRollout start(Environment<Object, Object> environment, int seed, int actionSeed) {
        return new RandomRollout(environment, seed, actionSeed, Math.min(stepLimit, COMPARED_STEPS), this::found);
    }

    @SuppressWarnings("unchecked") // It is given only values of its own spaces.
    private Environment<Object, Object> fresh() {
        return (Environment<Object, Object>) factory.get();
    }

    private void found(Fault fault, String evidence) {
        faults.putIfAbsent(fault, evidence);
    }
}
