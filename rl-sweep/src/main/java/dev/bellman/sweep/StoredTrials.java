package dev.bellman.sweep;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.sweep.worker.TrialFolder;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a sweep makes of the trials that its folder holds. A setting's folder ends in the fingerprint of its code, so trials of
 * other code are never ranked with it. Format 1 had no fingerprint: such trials count only if they are the whole sweep.
 *
 * @param variants the sweep's settings, as they were stored if they are of format 1
 * @param notice what the user should know about trials of other code
 */
record StoredTrials(List<Variant> variants, Optional<String> notice) {
    private static final Pattern FORMAT_1_HASH = Pattern.compile("(?<=^|-)[0-9a-f]{12}$");

    static StoredTrials match(
            Path sweep, Catalog catalog, List<Variant> variants, List<Long> seeds, boolean retryFailed) {
        Set<String> stored = Set.of(
                Objects.requireNonNullElse(sweep.resolve("trials").toFile().list(), new String[0]));
        List<Variant> missing = variants.stream()
                .filter(variant -> !stored.contains(variant.folder()))
                .toList();
        Map<String, List<String>> format1 = stored.stream()
                .filter(FORMAT_1_HASH.asPredicate())
                .collect(Collectors.groupingBy(
                        name -> FORMAT_1_HASH.matcher(name).replaceFirst("")));
        List<Variant> old = new ArrayList<>();
        for (Variant variant : missing) {
            List<Variant> fitting = format1
                    .getOrDefault(Variant.slug(variant.labels().values()), List.of())
                    .stream()
                    .flatMap(name -> asStored(catalog, variant, sweep, name).stream())
                    .toList();
            if (fitting.size() == 1) {
                old.addAll(fitting);
            }
        }
        if (old.size() == variants.size()
                && old.stream()
                        .allMatch(variant -> seeds.stream()
                                .allMatch(seed -> endedSinceBuilt(
                                        TrialFolder.of(sweep, variant.folder(), seed), variant, retryFailed)))) {
            return new StoredTrials(
                    old,
                    Optional.of("These trials are from an earlier Bellman, with its defaults."
                            + " Another --out, or another seed or value, trains them all anew."));
        }
        Set<String> settings = stored.stream()
                .map(name -> name.replaceFirst("-[0-9a-f]{8}$", ""))
                .collect(Collectors.toSet());
        boolean superseded =
                !old.isEmpty() || missing.stream().map(Variant::name).anyMatch(settings::contains);
        String notice = "A plugin, a data file or Bellman has changed since earlier trials, so they are trained anew."
                + " The earlier ones stay in " + sweep.resolve("trials") + ", and are not ranked.";
        return new StoredTrials(variants, superseded ? Optional.of(notice) : Optional.empty());
    }

    /** The setting in the folder {@code name}, if it is {@code variant} but for defaults, which a release may change. */
    private static Optional<Variant> asStored(Catalog catalog, Variant variant, Path sweep, String name) {
        try {
            List<Layer> layers = new ArrayList<>(
                    List.of(Layer.read(TrialFolder.of(sweep, name, 0).settings())));
            Configuration stored = restore(catalog, layers);
            layers.addAll(variant.layers());
            Configuration wanted = variant.configuration();
            boolean same = Variant.hash(stored).equals(Variant.hash(restore(catalog, layers)))
                    && stored.run().steps().equals(wanted.run().steps())
                    && stored.evalStepLimit().equals(wanted.evalStepLimit())
                    && stored.environmentSpec()
                            .choice()
                            .equals(wanted.environmentSpec().choice());
            return same
                    ? Optional.of(new Variant(variant.labels(), layers, stored, name, "", variant.bytes()))
                    : Optional.empty();
        } catch (InvalidInputException _) {
            return Optional.empty();
        }
    }

    private static Configuration restore(Catalog catalog, List<Layer> layers) {
        Configuration configuration = Resolver.restore(catalog, layers);
        configuration.close();
        return configuration;
    }

    /** Whether the trial will not run again, and none of its outside plugins was built after it ended. */
    private static boolean endedSinceBuilt(TrialFolder trial, Variant variant, boolean retryFailed) {
        long ended = Math.max(
                new RunFolder(trial.run()).summary().toFile().lastModified(),
                retryFailed ? 0 : trial.failure().toFile().lastModified());
        return ended > 0
                && variant.configuration().choices().stream()
                        .flatMap(choice -> choice.plugin().entry().stream())
                        .map(Path::toFile)
                        .flatMap(entry -> Stream.of(Objects.requireNonNullElse(entry.listFiles(), new File[] {entry})))
                        .allMatch(jar -> jar.lastModified() <= ended);
    }
}
