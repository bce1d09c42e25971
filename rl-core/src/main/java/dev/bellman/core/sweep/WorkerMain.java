package dev.bellman.core.sweep;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.failure.Failures;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.run.Destination;
import dev.bellman.core.run.Runner;
import dev.bellman.core.settings.Layer;
import dev.bellman.core.settings.Origin;
import dev.bellman.core.settings.Value;
import dev.bellman.core.store.RunBusyException;
import dev.bellman.core.store.RunFolder;
import dev.bellman.core.worker.TrialFolder;
import dev.bellman.core.worker.Worker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** The other end of a {@link Worker}: takes a trial from each line of standard input, and carries it out. */
final class WorkerMain implements Listener {
    private static final String END = "";
    private static final Duration PAUSE = Duration.ofMillis(100);
    /** The worker of a lost executor may still be writing its last checkpoint. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    private final Catalog catalog;
    private volatile boolean stopping;

    private WorkerMain(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Takes the sweep's folder, then the plugins. */
    static void main(String[] args) throws IOException, InterruptedException {
        WorkerMain worker = new WorkerMain(Stream.of(args)
                .skip(1)
                .map(Path::of)
                .reduce(Catalog.builtIn(), Catalog::withPlugin, (_, later) -> later));
        Thread.ofPlatform().daemon().start(() -> {
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                    .lines()
                    .forEach(worker.requests::add);
            worker.stop();
        });
        Thread trainer = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            worker.stop();
            // A signal waits for the checkpoint. If the trainer itself is exiting, there will be none.
            while (trainer.isAlive()
                    && Stream.of(trainer.getStackTrace())
                            .noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"))) {
                Uninterruptibles.joinUninterruptibly(trainer, PAUSE);
            }
        }));
        for (String request = worker.requests.take(); !worker.stopping; request = worker.requests.take()) {
            String[] words = request.split(" ", 2);
            worker.settle(new TrialFolder(Path.of(args[0]), words[0]), Integer.parseInt(words[1]));
        }
        System.exit(0);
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
        stopping = true;
        requests.add(END);
    }

    private void settle(TrialFolder trial, int threads) throws IOException {
        try {
            whenFree(() -> train(trial, threads));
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
                RunInterruptedException.check(() -> stopping);
                Uninterruptibles.sleepUninterruptibly(PAUSE);
            }
        }
    }

    private void train(TrialFolder trial, int threads) {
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
        Runner runner = new Runner(List.of(), List.of(this), () -> stopping);
        if (Files.exists(folder.config())) {
            runner.resume(catalog, trial.run(), layers);
        } else {
            runner.train(Resolver.restore(catalog, layers), new Destination.Folder(trial.run()));
        }
    }
}
