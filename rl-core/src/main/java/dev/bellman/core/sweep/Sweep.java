package dev.bellman.core.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.failure.Failures;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.report.SweepResults;
import dev.bellman.core.report.Trial;
import dev.bellman.core.run.JvmFlags;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.settings.YamlText;
import dev.bellman.core.store.AtomicFile;
import dev.bellman.core.store.LockFile;
import dev.bellman.core.store.RunFolder;
import dev.bellman.core.worker.TrialFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A valid sweep that holds its folder. What is left to do follows from the folder alone, so it can always be run again. */
public final class Sweep implements AutoCloseable {
    /** A trial that has neither finished nor failed. */
    record Pending(Variant variant, TrialFolder folder) {}

    /** The file whose lock is the sole right to run a sweep in a folder. It also marks the folder as a sweep's. */
    private static final String MARK = ".sweep";

    private final Path file;
    private final Path folder;
    private final Catalog catalog;
    private final List<Variant> variants;
    private final List<Long> seeds;
    private final LockFile lock;

    /**
     * Reads and checks the whole file, and only then takes the folder.
     *
     * @param overrides settings for every trial, over the file's
     * @param local whether the trials will run on this machine, which must then be able to hold them
     */
    public Sweep(Path file, Path folder, Catalog catalog, List<Layer> overrides, boolean local) {
        JvmFlags.require();
        SweepFile parsed = SweepFile.read(file);
        this.file = file;
        this.folder = folder;
        this.catalog = catalog;
        this.seeds = parsed.seeds();
        this.variants = Variant.all(parsed, catalog, overrides, local);
        if (local) {
            variants.stream()
                    .map(variant -> variant.configuration().recipe().backend())
                    .distinct()
                    .forEach(backend -> backend.make((provider, settings) -> provider.create(settings, 1))
                            .close());
        }
        this.lock = take(folder);
    }

    public Path folder() {
        return folder;
    }

    /** The number of trials. */
    public int size() {
        return variants.size() * seeds.size();
    }

    /** Makes the trials that failed pending again. Each goes on from its last checkpoint, if it has one. */
    public void forgetFailures() {
        try {
            for (Pending trial : trials()) {
                Files.deleteIfExists(trial.folder().failure());
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Writes the tables, the report and {@code best.yaml}. Every trial must have finished or failed. */
    public SweepResults conclude() {
        SweepResults results = SweepResults.of(trials().stream()
                .map(trial -> outcome(trial)
                        .orElseThrow(() -> new BellmanException(
                                "The trial " + trial.folder().run()
                                        + " did not end. Run the same command again to finish the sweep.")))
                .toList());
        results.write(folder, String.valueOf(file.getFileName()));
        try {
            Files.deleteIfExists(bestConfiguration());
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        variants.stream()
                .filter(variant -> results.best()
                        .filter(row -> row.setting().equals(variant.labels()))
                        .isPresent())
                .findFirst()
                .ifPresent(best -> {
                    Map<String, @Nullable Object> settings =
                            best.configuration().plain();
                    settings.put("seed", seeds.getFirst());
                    AtomicFile.write(bestConfiguration(), YamlText.write(settings));
                });
        return results;
    }

    public Path bestConfiguration() {
        return folder.resolve("best.yaml");
    }

    @Override
    public void close() {
        lock.close();
    }

    /** The trials that are left, with their settings written where workers will look. */
    List<Pending> prepare() {
        List<Pending> pending =
                trials().stream().filter(trial -> outcome(trial).isEmpty()).toList();
        Set<Path> written = new HashSet<>();
        try {
            for (Pending trial : pending) {
                Path settings = trial.folder().settings();
                if (written.add(settings)) {
                    Files.createDirectories(settings.resolveSibling(""));
                    AtomicFile.write(settings, trial.variant().configuration().toYaml());
                }
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        return pending;
    }

    /** The jars and folders of the outside plugins, which alone have an absolute path as their source. */
    List<Path> plugins() {
        return Kind.ALL.stream()
                .flatMap(kind -> catalog.all(kind).stream())
                .map(plugin -> Path.of(plugin.source()))
                .filter(Path::isAbsolute)
                .distinct()
                .toList();
    }

    private static LockFile take(Path folder) {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            if (files.findAny().isPresent() && !Files.exists(folder.resolve(MARK))) {
                throw new InvalidInputException(
                        folder + " is not empty, and holds no sweep. Choose another folder with --out.");
            }
            return LockFile.take(folder, MARK)
                    .orElseThrow(() -> new BellmanException("Another process is running the sweep in " + folder));
        } catch (IOException e) {
            throw new InvalidInputException("Cannot use the folder " + folder + ": " + Failures.reason(e), e);
        }
    }

    /** Seed by seed, so that a sweep that is stopped has something for every setting. */
    private List<Pending> trials() {
        return seeds.stream()
                .flatMap(seed -> variants.stream()
                        .map(variant -> new Pending(variant, TrialFolder.of(folder, variant.name(), seed))))
                .toList();
    }

    private static Optional<Trial> outcome(Pending trial) {
        TrialFolder files = trial.folder();
        Map<String, String> labels = trial.variant().labels();
        Optional<JsonNode> summary = new RunFolder(files.run()).readSummary();
        if (summary.isPresent()) {
            return Optional.of(Trial.finished(
                    labels,
                    files.seed(),
                    files.run(),
                    summary.get().path("mean_return").asDouble(Double.NaN)));
        }
        try {
            return Optional.of(Trial.failed(
                    labels,
                    files.seed(),
                    files.run(),
                    Files.readString(files.failure()).strip()));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw new BellmanException("Cannot read " + files.failure() + ": " + Failures.reason(e), e);
        }
    }

    private BellmanException cannotWrite(IOException e) {
        return new BellmanException("Cannot write to " + folder + ": " + Failures.reason(e), e);
    }
}
