package dev.bellman.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.game.Exploitability;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Fingerprints;
import dev.bellman.report.Criterion;
import dev.bellman.report.SweepResults;
import dev.bellman.report.Tasks;
import dev.bellman.report.Trial;
import dev.bellman.store.ArrowMemory;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Failures;
import dev.bellman.store.LockFile;
import dev.bellman.store.RunFolder;
import dev.bellman.store.RunLock;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.YamlText;
import dev.bellman.sweep.worker.TrialFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A valid sweep that holds its folder. What is left to do follows from the folder alone, so it can always be run again. */
public final class Sweep implements AutoCloseable {
    /** A trial that has neither finished nor failed. */
    record Pending(Variant variant, TrialFolder folder) {}

    /** The file whose lock is the sole right to run a sweep in a folder. It also marks the folder as a sweep's. */
    private static final String MARK = ".sweep";

    private static final Pattern BEST_FILE = Pattern.compile("best(-(.*-)?[0-9a-f]{8})?\\.yaml");

    private final Path file;
    private final Path folder;
    private final Catalog catalog;
    private final List<Variant> variants;
    private final List<Long> seeds;
    private final Criterion criterion;
    private final Optional<String> notice;
    private final boolean retryFailed;
    private final LockFile lock;

    /**
     * Reads and checks the whole file, and only then takes the folder.
     *
     * @param overrides settings for every trial, over the file's
     * @param local whether the trials will run on this machine, which must then be able to hold them
     * @param retryFailed whether trials that failed are to run again, each from its last checkpoint if it has one
     */
    public Sweep(Path file, Path folder, Catalog catalog, List<Layer> overrides, boolean local, boolean retryFailed) {
        ArrowMemory.require();
        SweepFile parsed = SweepFile.read(file);
        this.file = file;
        this.folder = folder;
        this.catalog = catalog;
        this.seeds = parsed.seeds();
        this.criterion = parsed.criterion();
        StoredTrials stored =
                StoredTrials.match(folder, catalog, Variant.all(parsed, catalog, overrides, local), seeds, retryFailed);
        this.variants = stored.variants();
        this.notice = stored.notice();
        this.retryFailed = retryFailed;
        if (local) {
            variants.stream()
                    .map(variant -> variant.configuration().agentConfig().backend())
                    .distinct()
                    .forEach(backend -> backend.make((provider, settings) -> provider.create(settings, 1))
                            .close());
        }
        this.lock = take(folder);
    }

    /** What the user should know about stored trials of other code. */
    public Optional<String> notice() {
        return notice;
    }

    public Path folder() {
        return folder;
    }

    /** The number of trials. */
    public int size() {
        return variants.size() * seeds.size();
    }

    /** Writes the tables, the report and each task's best settings. Every trial must have finished or failed. */
    public SweepResults conclude() {
        requireSameCode();
        trials().forEach(trial -> RunLock.finishLogsIfKilled(trial.folder().run()));
        Map<Map<String, String>, String> tasks = tasks();
        List<Trial> outcomes = trials().stream()
                .map(trial -> outcome(trial)
                        .orElseThrow(() -> new BellmanException(
                                "The trial " + trial.folder().run()
                                        + " did not end. Run the same command again to finish the sweep."))
                        .inTask(tasks.getOrDefault(trial.variant().labels(), "")))
                .toList();
        SweepResults results = SweepResults.of(outcomes, criterion(outcomes));
        results.write(folder, String.valueOf(file.getFileName()));
        try (DirectoryStream<Path> stale = Files.newDirectoryStream(
                folder,
                path -> BEST_FILE.matcher(String.valueOf(path.getFileName())).matches())) {
            for (Path path : stale) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        Map<Map<String, String>, String> winners =
                results.best().stream().collect(Collectors.toMap(SweepResults.Row::setting, SweepResults.Row::task));
        for (Variant variant : variants) {
            String task = winners.get(variant.labels());
            if (task != null) {
                Map<String, @Nullable Object> settings = variant.configuration().plain();
                settings.put("seed", seeds.getFirst());
                AtomicFile.write(bestConfiguration(task), YamlText.write(settings));
            }
        }
        return results;
    }

    /** The file of a task's best settings, which is {@code best.yaml} only if the sweep has one task. */
    public Path bestConfiguration(String task) {
        return folder.resolve(
                task.isEmpty()
                        ? "best.yaml"
                        : "best-" + Variant.slug(List.of(task)) + Fingerprints.combine(Stream.of(task)) + ".yaml");
    }

    @Override
    public void close() {
        lock.close();
    }

    /** The trials that are left, with their settings written where workers will look. */
    List<Pending> prepare() {
        if (retryFailed) {
            forgetFailures();
        }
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

    List<Path> plugins() {
        return catalog.entries();
    }

    /** With hidden information, the return against a fixed opponent rewards being exploitable. */
    private Criterion criterion(List<Trial> outcomes) {
        Criterion exploitability = new Criterion(Optional.of(Exploitability.KEY), true);
        boolean fits = criterion.equals(Criterion.RETURN)
                && variants.stream()
                        .allMatch(variant ->
                                variant.configuration().agentConfig().spaces().hasHiddenInformation())
                && outcomes.stream()
                        .allMatch(trial -> trial.failure().isPresent()
                                || exploitability.score(trial).isPresent());
        return fits ? exploitability : criterion;
    }

    private void forgetFailures() {
        try {
            for (Pending trial : trials()) {
                Files.deleteIfExists(trial.folder().failure());
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** The name of each setting's task, by its labels. */
    private Map<Map<String, String>, String> tasks() {
        boolean cut = trials().stream()
                .filter(trial -> trial.variant().configuration().evalStepLimit().isEmpty())
                .flatMap(trial -> new RunFolder(trial.folder().run()).readSummary().stream())
                .anyMatch(summary -> summary.path("truncated_episodes").asInt() > 0);
        List<String> names =
                Tasks.names(variants.stream().map(variant -> variant.task(cut)).toList());
        return IntStream.range(0, names.size())
                .boxed()
                .collect(Collectors.toMap(i -> variants.get(i).labels(), names::get));
    }

    /** A worker that started after a plugin was rebuilt has run other code than the rest. */
    private void requireSameCode() {
        Fingerprints now = new Fingerprints();
        variants.stream()
                .flatMap(variant -> variant.configuration().choices().stream())
                .map(PluginConfig::plugin)
                .distinct()
                .filter(plugin -> plugin.entry().isPresent()
                        && !plugin.code().equals(now.code(plugin.provider().getClass())))
                .findAny()
                .ifPresent(plugin -> {
                    throw new BellmanException(
                            plugin.source() + " changed while the sweep ran, so its trials cannot be ranked."
                                    + " Run the same command again to train them on the new code.");
                });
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
                        .map(variant -> new Pending(variant, TrialFolder.of(folder, variant.folder(), seed))))
                .toList();
    }

    private static Optional<Trial> outcome(Pending trial) {
        TrialFolder files = trial.folder();
        Map<String, String> labels = trial.variant().labels();
        Optional<JsonNode> summary = new RunFolder(files.run()).readSummary();
        if (summary.isPresent()) {
            return Optional.of(Trial.finished(labels, files.seed(), files.run(), summary.get()));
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
