package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.RowException;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.config.EnvironmentFactory;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.store.Failures;
import dev.bellman.store.Json;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** The worker's side of the messages. It makes each copy when that is first reset. */
final class EnvironmentServer implements AutoCloseable {
    /** Copies that take longer than this each get a thread. */
    private static final long WORTH_A_THREAD_NANOS = 200_000;

    private final Supplier<Environment<?, ?>> factory;
    private final boolean repairs;
    private final Description description;
    private final List<WireColumn> stepColumns;
    private final List<WireColumn> resultColumns;
    private final Map<Integer, ServedCopy> copies = new HashMap<>();
    private final Map<Integer, ArrowBatch> results = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private boolean slowResets;
    private boolean slowSteps;

    private EnvironmentServer(Supplier<Environment<?, ?>> factory, boolean repairs) {
        // Python plays one agent's view of a game, and a trainer the whole of it.
        this.factory = () -> {
            Environment<?, ?> copy = factory.get();
            return copy instanceof GameEnvironment<?, ?> view && !repairs ? new ServedGame(view.game()) : copy;
        };
        this.repairs = repairs;
        Environment<?, ?> first = this.factory.get();
        description = first instanceof ServedGame game ? game.description() : Description.of(first);
        stepColumns = description.stepColumns();
        resultColumns = description.resultColumns();
        copies.put(0, new ServedCopy(first, description.spaces(), repairs));
    }

    /** The first message holds the settings under {@code env}, and {@code repair} if actions that are not legal may follow. */
    static void serve(Channel channel, Supplier<Catalog> catalog) throws IOException {
        channel.greet();
        JsonNode opening = channel.receive().json();
        EnvironmentServer server;
        try {
            Layer settings = Layer.of("env", Json.plain(opening.path("env")), Origin.of("the settings"));
            server = new EnvironmentServer(
                    EnvironmentFactory.here(catalog.get(), settings),
                    opening.path("repair").asBoolean());
        } catch (RuntimeException e) {
            channel.send(Channel.FAILURE, failure(e));
            return;
        }
        try (server) {
            channel.send(Channel.JSON, server.describe());
            server.answerAll(channel);
        }
    }

    @Override
    public void close() {
        threads.shutdown();
        copies.values().forEach(copy -> copy.environment().close());
    }

    private void answerAll(Channel channel) throws IOException {
        while (true) {
            Channel.Message request = channel.receive();
            JsonNode question = request.kind() == Channel.JSON ? request.json() : Json.object();
            String call = question.path("call").asText();
            ServedCopy copy = copies.get(question.path("copy").asInt());
            try {
                switch (call) {
                    case "" -> channel.send(play(request).message());
                    case "close" -> {
                        return;
                    }
                    case "render" ->
                        channel.send(Pictures.message(
                                ((Rendered) Objects.requireNonNull(copy).environment()).render()));
                    default ->
                        channel.send(Channel.JSON, Objects.requireNonNull(copy).answer(question));
                }
            } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError e) {
                channel.send(Channel.FAILURE, failure(e));
            }
        }
    }

    private ArrowBatch play(Channel.Message message) {
        boolean resets = message.kind() == Channel.RESET;
        ArrowBatch request = ArrowBatch.read(resets ? Description.resetColumns() : stepColumns, message.content());
        ArrowBatch result = results.computeIfAbsent(
                request.rows(), rows -> ArrowBatch.allocate(Channel.RESULT, resultColumns, rows));
        boolean shared = request.rows() > 1 && (resets ? slowResets : slowSteps);
        AtomicLong nanos = new AtomicLong();
        List<CompletableFuture<?>> jobs = new ArrayList<>();
        for (int i = 0; i < request.rows(); i++) {
            int row = i;
            int index = request.cell(0, row).getInt();
            ServedCopy copy =
                    copies.computeIfAbsent(index, _ -> new ServedCopy(factory.get(), description.spaces(), repairs));
            Runnable job = () -> {
                long start = System.nanoTime();
                try {
                    if (resets) {
                        copy.reset(request.cell(1, row).getLong());
                    } else {
                        copy.step(request, row);
                    }
                    copy.write(resultColumns, result, row);
                } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
                    throw new RowException(index, Failures.describe(e));
                }
                nanos.addAndGet(System.nanoTime() - start);
            };
            jobs.add(CompletableFuture.runAsync(job, shared ? threads : Runnable::run));
        }
        RemoteEnvironment.await(jobs);
        boolean slow = nanos.get() > WORTH_A_THREAD_NANOS * request.rows();
        slowResets = resets ? slow : slowResets;
        slowSteps = resets ? slowSteps : slow;
        return result;
    }

    private JsonNode describe() {
        ObjectNode json = description.json();
        resultColumns.forEach(column -> json.withArrayProperty("columns")
                .addObject()
                .put("name", column.name())
                .put("type", column.type())
                .put("width", column.width()));
        return json;
    }

    private static JsonNode failure(Throwable cause) {
        ObjectNode json = Json.object()
                .put("message", Failures.describe(cause))
                .put("bad_input", cause instanceof InvalidInputException);
        return cause instanceof RowException known ? json.put("copy", known.row()) : json;
    }
}
