package dev.bellman.sweep;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.core.run.Runner;
import dev.bellman.core.watchdog.Watchdog;
import dev.bellman.store.Failures;
import dev.bellman.store.RunBusyException;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import dev.bellman.sweep.worker.TrialFolder;
import dev.bellman.sweep.worker.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** The other end of a {@link Worker}: takes a trial from each line of standard input, and carries it out. */
final class WorkerMain implements Listener {
    private static final String END = "";
    private static final Duration PAUSE = Duration.ofMillis(100);
    /** The worker of a lost executor may still be writing its last checkpoint. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final Watchdog watchdog;

    private WorkerMain() {
        // A worker whose parent has died gets another, so this one is noted now.
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        watchdog = Watchdog.start(
                this::notice,
                () -> replies.checkError() || !ProcessHandle.current().parent().equals(parent));
    }

    /** Takes the sweep's folder, then the plugins. */
    static void main(String[] args) throws IOException, InterruptedException {
        WorkerMain worker = new WorkerMain();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Thread.ofPlatform().daemon().start(() -> {
            input.lines().forEach(worker.requests::add);
            worker.stop();
        });
        AtomicBoolean done = new AtomicBoolean();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!done.get()) {
                worker.stop();
                worker.watchdog.awaitStop(done::get).ifPresent(worker.replies::println);
            }
        }));
        try {
            worker.serve(
                    Path.of(args[0]),
                    Stream.of(args)
                            .skip(1)
                            .map(Path::of)
                            .reduce(Catalog.builtIn(), Catalog::withPlugin, (_, later) -> later));
        } finally {
            done.set(true);
        }
        System.exit(0);
    }

    private void serve(Path sweep, Catalog catalog) throws IOException, InterruptedException {
        for (String request = requests.take(); !watchdog.shouldStop(); request = requests.take()) {
            String[] words = request.split(" ", 2);
            settle(catalog, new TrialFolder(sweep, words[0]), Integer.parseInt(words[1]));
        }
    }

    @Override
    public void started(Start start) {
        notice("Training with " + start.device());
        if (start.steps() > 0) {
            notice("Resuming " + start.folder().orElseThrow() + " from step " + start.steps());
        }
    }

    @Override
    public void notice(String message) {
        replies.println(Worker.NOTICE + message.replace('\n', ' '));
    }

    private void stop() {
        watchdog.stop();
        requests.add(END);
    }

    private void settle(Catalog catalog, TrialFolder trial, int threads) throws IOException {
        try {
            whenFree(() -> train(catalog, trial, threads));
        } catch (RunInterruptedException _) {
            return;
        } catch (RuntimeException | Error e) {
            trial.fail(Failures.describe(e));
        }
        replies.println(Worker.SETTLED);
    }

    private void whenFree(Runnable training) {
        for (long pauses = PATIENCE.dividedBy(PAUSE); ; pauses--) {
            try {
                training.run();
                return;
            } catch (RunBusyException e) {
                if (pauses == 0) {
                    throw e;
                }
                RunInterruptedException.check(watchdog::shouldStop);
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }

    private void train(Catalog catalog, TrialFolder trial, int threads) {
        RunFolder folder = new RunFolder(trial.run());
        if (folder.readSummary().isPresent()) {
            return;
        }
        Origin origin = Origin.of("the sweep");
        Layer settings = Layer.read(trial.settings());
        Layer share =
                settings.get("threads").filter(Value.Text.class::isInstance).isPresent()
                        ? Layer.EMPTY
                        : Layer.of("threads", threads, origin);
        List<Layer> layers = List.of(settings, share, Layer.of("seed", trial.seed(), origin));
        Runner runner = new Runner(List.of(), List.of(this), watchdog::shouldStop);
        if (Files.exists(folder.config())) {
            runner.resume(catalog, trial.run(), layers);
        } else {
            runner.train(Resolver.restore(catalog, layers), new OutputDirectory.Folder(trial.run()));
        }
    }
}
