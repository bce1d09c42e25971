package dev.bellman.core.sweep;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.store.RunFolder;
import dev.bellman.core.worker.TrialFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which folder holds each setting's trials. Its name ends in the fingerprint of the code, so trials of other code are never
 * ranked with it. Format 1 had no fingerprint: such trials count only if they are the whole sweep.
 *
 * @param names by setting, in the order of the sweep's
 * @param notice what the user should know about trials of other code
 */
record TrialFolders(List<String> names, Optional<String> notice) {
    private static final Pattern FORMAT_1 = Pattern.compile("(.*-)?[0-9a-f]{12}");

    private static final Map<String, Object> FORMAT_1_EVAL_DEFAULTS =
            Map.of("every_steps", 10_000, "episodes", 20, "final_episodes", 100, "sample", false, "copies", 10);

    static TrialFolders find(Path sweep, Catalog catalog, List<Variant> variants, List<Long> seeds) {
        Set<String> stored = Set.of(
                Objects.requireNonNullElse(sweep.resolve("trials").toFile().list(), new String[0]));
        List<String> current = variants.stream()
                .map(variant -> variant.name() + "-" + variant.code())
                .toList();
        if (stored.containsAll(current)) {
            return new TrialFolders(current, Optional.empty());
        }
        Map<String, String> format1 = new HashMap<>();
        stored.stream()
                .filter(FORMAT_1.asMatchPredicate())
                .forEach(name ->
                        hash(catalog, TrialFolder.of(sweep, name, 0)).ifPresent(hash -> format1.put(hash, name)));
        List<String> old = variants.stream()
                .flatMap(variant -> Stream.ofNullable(format1.get(format1Hash(variant.configuration())))
                        .filter(name -> seeds.stream()
                                .allMatch(seed -> endedSinceBuilt(TrialFolder.of(sweep, name, seed), variant))))
                .toList();
        if (old.size() == variants.size()) {
            return new TrialFolders(
                    old,
                    Optional.of(
                            "These trials are from an earlier Bellman. Adding a seed or a value trains them all anew."));
        }
        Set<String> settings = stored.stream()
                .map(name -> name.replaceFirst("-[0-9a-f]{8}$", ""))
                .collect(Collectors.toSet());
        boolean superseded = IntStream.range(0, variants.size())
                .filter(i -> !stored.contains(current.get(i)))
                .mapToObj(variants::get)
                .anyMatch(variant ->
                        settings.contains(variant.name()) || format1.containsKey(format1Hash(variant.configuration())));
        return new TrialFolders(
                current,
                Optional.of(
                                "A plugin, a data file or Bellman has changed since earlier trials, so they are trained anew."
                                        + " The earlier ones stay in " + sweep.resolve("trials")
                                        + ", and are not ranked.")
                        .filter(_ -> superseded));
    }

    /** Of the stored settings as this release reads them, with the keys that it has added. */
    private static Optional<String> hash(Catalog catalog, TrialFolder trial) {
        try {
            Configuration stored = Resolver.restore(catalog, List.of(Layer.read(trial.settings())));
            stored.environments().close();
            return Optional.of(format1Hash(stored));
        } catch (InvalidInputException _) {
            return Optional.empty();
        }
    }

    /** Format 1 stored a number where evaluation is now left to adapt. */
    @SuppressWarnings("unchecked") // A section of the settings is a map by key.
    private static String format1Hash(Configuration configuration) {
        Map<String, @Nullable Object> plain = configuration.plain();
        FORMAT_1_EVAL_DEFAULTS.forEach(
                ((Map<String, @Nullable Object>) Objects.requireNonNull(plain.get("eval")))::putIfAbsent);
        return Variant.hash(plain);
    }

    /** Whether the trial has finished or failed, and none of its outside plugins was built after that. */
    private static boolean endedSinceBuilt(TrialFolder trial, Variant variant) {
        long ended = Math.max(
                new RunFolder(trial.run()).summary().toFile().lastModified(),
                trial.failure().toFile().lastModified());
        return ended > 0
                && variant.configuration().choices().stream()
                        .flatMap(choice -> choice.plugin().entry().stream())
                        .map(Path::toFile)
                        .flatMap(entry -> Stream.of(Objects.requireNonNullElse(entry.listFiles(), new File[] {entry})))
                        .allMatch(jar -> jar.lastModified() <= ended);
    }
}
