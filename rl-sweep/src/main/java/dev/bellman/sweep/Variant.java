package dev.bellman.sweep;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.loop.EvaluationSize;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Fingerprints;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.core.table.Tables;
import dev.bellman.report.Tasks;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import dev.bellman.store.yaml.YamlText;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a sweep, known to be valid.
 *
 * @param labels the swept keys' values as text
 * @param layers all that the user gave for it
 * @param name of its folder: the labels for people, and a hash of all the settings, so that no edit of the sweep file can mix old trials with new
 * @param code the fingerprint of the code and the files that it runs on, which ends its folder's name for the same reason; empty in format 1
 * @param bytes the memory that a trial needs beyond its JVM's own
 */
record Variant(
        Map<String, String> labels,
        List<Layer> layers,
        Configuration configuration,
        String name,
        String code,
        long bytes) {
    private static final int LONGEST_LABEL = 40;

    /** Every setting of the file, or an {@link InvalidInputException} with the problems of all. */
    static List<Variant> all(SweepFile file, Catalog catalog, List<Layer> overrides, boolean local) {
        overrides.forEach(layer -> refuseSeed(layer.values()));
        file.points().forEach(Variant::refuseSeed);
        Problems problems = new Problems();
        Fingerprints fingerprints = new Fingerprints();
        Map<String, Variant> byHash = new LinkedHashMap<>();
        Map<String, Map<String, String>> firstAtFault = new LinkedHashMap<>();
        for (Map<String, Value> point : file.points()) {
            Map<String, String> labels = new LinkedHashMap<>();
            point.forEach((key, value) -> labels.put(key, String.valueOf(value.plain())));
            try {
                List<Layer> layers = new ArrayList<>(
                        List.of(file.base(), Layer.of(new Value.Fields(point, Origin.of("the sweep")))));
                layers.addAll(overrides);
                layers.add(Layer.of("seed", 0, Origin.of("the sweep")));
                Configuration configuration = Resolver.resolve(catalog, layers);
                configuration.close();
                String hash = hash(configuration);
                Variant same = byHash.put(
                        hash,
                        new Variant(
                                labels,
                                layers,
                                configuration,
                                slug(labels.values()) + hash,
                                code(configuration, fingerprints),
                                DryRun.bytesNeeded(configuration, local)));
                if (same != null) {
                    problems.add(describe(same.labels()) + " and " + describe(labels) + " give the same settings");
                }
            } catch (InvalidInputException e) {
                firstAtFault.putIfAbsent(String.valueOf(e.getMessage()), labels);
            }
        }
        firstAtFault.forEach((message, labels) ->
                problems.add(labels.isEmpty() ? message : "With " + describe(labels) + ": " + message));
        problems.throwIfAny();
        return List.copyOf(byHash.values());
    }

    private static void refuseSeed(Map<String, Value> values) {
        if (values.containsKey("seed")) {
            throw new InvalidInputException("seed (" + values.get("seed").origin() + "): list the seeds under 'seeds'");
        }
    }

    /** Of all that can change a result, so that a sweep carries on with other threads or checkpoints. */
    static String hash(Configuration configuration) {
        Map<String, @Nullable Object> settings = configuration.plain();
        settings.keySet().removeAll(List.of("threads", "checkpoint"));
        return Hashing.sha256()
                .hashString(YamlText.write(settings), StandardCharsets.UTF_8)
                .toString()
                .substring(0, 12);
    }

    private static String code(Configuration configuration, Fingerprints fingerprints) {
        Stream<Class<?>> classes = Stream.concat(
                Stream.of(Variant.class),
                configuration.choices().stream().map(choice -> choice.provider().getClass()));
        Stream<Path> data = Stream.concat(
                Stream.of(configuration.environmentSpec(), configuration.evaluated())
                        .distinct()
                        .flatMap(spec -> spec.choice().make(EnvironmentProvider::dataFiles).values().stream()),
                Stream.concat(
                        settings(configuration).values().values().stream().flatMap(Variant::namedFiles),
                        filesInFolders(configuration)));
        return Fingerprints.combine(Stream.of(
                        classes.map(fingerprints::code),
                        Stream.of(fingerprints.sharedLibraries()),
                        data.filter(Files::isRegularFile)
                                .map(fingerprints::file)
                                .sorted())
                .flatMap(Function.identity()));
    }

    private static Stream<Path> filesInFolders(Configuration configuration) {
        RunSettings run = configuration.run();
        // The resolver has made an opponent's path absolute, which tells it from a name.
        Stream<Path> opponent = run.eval().against().stream()
                .map(File::new)
                .filter(File::isAbsolute)
                .map(File::toPath);
        return Stream.concat(
                Stream.concat(run.data().file().stream(), run.prefill().stream())
                        .filter(Files::isDirectory)
                        .map(Tables::files)
                        .flatMap(List::stream),
                Stream.concat(run.from().stream(), opponent)
                        .filter(Files::isDirectory)
                        .map(folder -> SavedPolicy.file(folder, false)));
    }

    private static Stream<Path> namedFiles(Value value) {
        return switch (value) {
            // Unlike Path, File accepts any text.
            case Value.Text text ->
                Stream.of(new File(text.text())).filter(File::isFile).map(File::toPath);
            case Value.Items list -> list.items().stream().flatMap(Variant::namedFiles);
            case Value.Fields map -> map.fields().values().stream().flatMap(Variant::namedFiles);
            case Value.Absent _ -> Stream.empty();
        };
    }

    private static Layer settings(Configuration configuration) {
        return Layer.of(Value.of(configuration.plain(), Origin.of("the sweep")));
    }

    String folder() {
        return code.isEmpty() ? name : name + "-" + code;
    }

    /**
     * What its returns are measured on.
     *
     * @param cut whether evaluation has cut episodes that have no step limit, which it does later after a longer run
     */
    Map<String, String> task(boolean cut) {
        Map<String, String> task = Tasks.of(settings(configuration));
        if (cut || configuration.evalStepLimit().isPresent()) {
            task.put(
                    "step_limit",
                    Integer.toString(EvaluationSize.ofResult(
                                    configuration, configuration.run().lastStep())
                            .stepLimit()));
        }
        return task;
    }

    /** The start of a file's name, which ends in a hyphen unless it is empty. */
    static String slug(Collection<String> labels) {
        String text = Ascii.truncate(
                String.join(
                                "_",
                                labels.stream()
                                        .map(label -> label.replaceFirst("^([A-Za-z]:)?[/\\\\].*[/\\\\]", ""))
                                        .toList())
                        .replaceAll("[^\\w.]+", "-"),
                LONGEST_LABEL,
                "");
        return (text + "-").replaceFirst("^[-.]+", "");
    }

    private static String describe(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + " = " + Suggestions.quote(label.getValue()))
                .collect(Collectors.joining(", "));
    }
}
