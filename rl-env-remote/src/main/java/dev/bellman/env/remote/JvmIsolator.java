package dev.bellman.env.remote;

import com.google.common.base.Splitter;
import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Environment;
import dev.bellman.core.plugin.Isolator;
import dev.bellman.store.Failures;
import dev.bellman.store.Json;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Runs an environment's copies in JVMs on this machine, with this one's class path and flags. */
public final class JvmIsolator implements Isolator {
    /** Flags that name a port, a file or memory that this JVM has taken. */
    private static final Pattern PRIVATE_FLAG = Pattern.compile(
            "-(agentlib|javaagent|Xms|Xlog.*file|Dcom.sun.management|XX:(StartFlightRecording|AOTCacheOutput|AOTMode=record|AOTConfiguration|ArchiveClassesAtExit)).*");

    @Override
    public Environment<?, ?> create(Request request) {
        String home = System.getenv().getOrDefault("BELLMAN_WORKER_JAVA_HOME", System.getProperty("java.home"));
        List<String> command =
                new ArrayList<>(List.of(Path.of(home, "bin", "java").toString()));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(PRIVATE_FLAG.asMatchPredicate().negate())
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path")));
        command.addAll(workerArguments());
        request.plugin().entry().ifPresent(plugin -> command.add(plugin.toString()));
        return open(request, () -> {
            try {
                return new ProcessConnection(new ProcessBuilder(command));
            } catch (IOException e) {
                throw new BellmanException(
                        "Cannot start a worker with " + command.getFirst() + ": " + Failures.reason(e), e);
            }
        });
    }

    /** The arguments of {@code java} between Bellman's own flags and the plugins. */
    static List<String> workerArguments() {
        // A simulator that leaks is cured by a new worker.
        List<String> arguments = new ArrayList<>(List.of("-Xms16m", "-XX:+ExitOnOutOfMemoryError"));
        Splitter.on(' ')
                .omitEmptyStrings()
                .split(System.getenv().getOrDefault("BELLMAN_WORKER_OPTS", ""))
                .forEach(arguments::add);
        arguments.add(WorkerMain.class.getName());
        return arguments;
    }

    static Environment<?, ?> open(Request request, Supplier<Connection> launcher) {
        return RemoteEnvironments.open(new WorkerSpec(
                launcher,
                Json.object().set("env", Json.tree(request.settings())),
                request.hangSeconds(),
                rows -> Math.ceilDiv(rows, request.copiesPerWorker()),
                false));
    }
}
