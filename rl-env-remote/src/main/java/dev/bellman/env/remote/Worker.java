package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.RowException;
import dev.bellman.api.env.StepBatch;
import dev.bellman.store.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A process that holds copies of an environment. If it dies or hangs, another takes its place and replays their episodes. For one
 * thread at a time.
 */
final class Worker {
    /** The columns of a result that come before those of a {@link StepBatch}. */
    static final int MEASURED = 0;

    static final int REPLACED = 1;
    static final int OBSERVATIONS = 2;

    private static final int MOST_DEATHS = 3;

    /** Loading a simulator may take far longer than its steps. */
    private static final double LEAST_SECONDS_TO_START = 300;

    @FunctionalInterface
    private interface Exchange<T> {
        T run() throws IOException;
    }

    private final WorkerSpec spec;
    private final List<RemoteCopy> copies = new ArrayList<>();
    private final Map<Integer, ArrowBatch> resets = new HashMap<>();
    private final Map<Integer, ArrowBatch> steps = new HashMap<>();
    private int nextIndex;
    private Connection connection;
    private HangTimer timer;
    private boolean opened;
    private boolean lost;
    private @Nullable Description description;
    private List<WireColumn> resultColumns = List.of();

    Worker(WorkerSpec spec) {
        this.spec = spec;
        connection = spec.launcher().get();
        timer = new HangTimer(connection);
        introduce();
    }

    RemoteCopy addCopy(int row) {
        copies.add(new RemoteCopy(this, nextIndex++, row));
        return copies.getLast();
    }

    void removeCopy(RemoteCopy copy) {
        copies.remove(copy);
    }

    boolean isEmpty() {
        return copies.isEmpty();
    }

    /** Waits for the worker to have started. */
    Description description() {
        return description == null ? persist(List.of(), () -> Objects.requireNonNull(description)) : description;
    }

    List<WireColumn> resultColumns() {
        description();
        return resultColumns;
    }

    /** The request to reset these copies with their seeds. It is overwritten by the next. */
    ArrowBatch resetRequest(List<RemoteCopy> some) {
        ArrowBatch request = resets.computeIfAbsent(
                some.size(), rows -> ArrowBatch.allocate(Channel.RESET, Description.resetColumns(), rows));
        for (int i = 0; i < some.size(); i++) {
            request.cell(0, i).putInt(some.get(i).index());
            request.cell(1, i).putLong(some.get(i).seed());
        }
        return request;
    }

    /** The request to step these copies, whose actions go in column 1. */
    ArrowBatch stepRequest(List<RemoteCopy> some) {
        ArrowBatch request = steps.computeIfAbsent(
                some.size(),
                rows -> ArrowBatch.allocate(Channel.STEP, description().stepColumns(), rows));
        for (int i = 0; i < some.size(); i++) {
            request.cell(0, i).putInt(some.get(i).index());
        }
        return request;
    }

    /** Sends a request without waiting. A failure shows in {@link #tryReceive}. */
    void trySend(ArrowBatch request) {
        try {
            if (opened && !lost) {
                send(request);
            }
        } catch (IOException _) {
            lost = true;
        }
    }

    /** The result of the request that was sent, or null if it has to be {@link #repeat repeated}. */
    @Nullable
    ArrowBatch tryReceive(List<RemoteCopy> some) {
        try {
            return opened && !lost ? receive(some) : null;
        } catch (IOException _) {
            lost = true;
            return null;
        }
    }

    /** Makes a request again, of a new worker if need be. */
    ArrowBatch repeat(List<RemoteCopy> some) {
        return persist(some, () -> some.getFirst().steps() < 0 ? reset(some) : stepAsLogged(some, RemoteCopy::steps));
    }

    /** Asks about a copy's present state. */
    <T> T ask(RemoteCopy copy, ObjectNode question, int answerKind, Function<Channel.Message, T> reader) {
        return persist(List.of(copy), () -> {
            timer.start(spec.hangSeconds());
            connection.channel().send(Channel.JSON, question.put("copy", copy.index()));
            return reader.apply(answer(answerKind, spec.hangSeconds(), List.of(copy)));
        });
    }

    /** Lets the worker close its copies and end. {@link #awaitEnd} must follow. */
    void requestEnd() {
        if (!opened || lost) {
            connection.kill();
            return;
        }
        try {
            timer.start(spec.hangSeconds());
            connection.channel().send(Channel.JSON, Json.object().put("call", "close"));
        } catch (IOException _) {
            // It has ended already.
        }
    }

    String awaitEnd() {
        timer.close();
        return connection.awaitEnd();
    }

    /** Runs an exchange about {@code some} copies, and again after each death. */
    private <T> T persist(List<RemoteCopy> some, Exchange<T> exchange) {
        for (int deaths = 0; ; ) {
            if (lost) {
                replace(++deaths, some);
            }
            try {
                if (!opened) {
                    open();
                    replay();
                }
                return exchange.run();
            } catch (IOException _) {
                lost = true;
            }
        }
    }

    private void replace(int deaths, List<RemoteCopy> some) {
        String ending = awaitEnd();
        String how =
                timer.hasExpired() ? "did not answer within its hang_seconds (" + spec.hangSeconds() + ")" : ending;
        if (deaths >= MOST_DEATHS) {
            String where = some.isEmpty() || !opened
                    ? "as it started"
                    : "at " + some.getFirst().place();
            String others =
                    some.size() < 2 ? "" : ", or in one of the " + (some.size() - 1) + " other copies that it holds";
            String message = "its worker died " + deaths + " times " + where + others + ". The last time it " + how;
            throw some.isEmpty()
                    ? new BellmanException("The environment cannot start: " + message)
                    : new RowException(some.getFirst().row(), message);
        }
        System.err.println("A worker " + how + ". Another replays its episodes.");
        connection = spec.launcher().get();
        timer = new HangTimer(connection);
        introduce();
    }

    private void introduce() {
        opened = false;
        lost = false;
        try {
            timer.start(LEAST_SECONDS_TO_START);
            connection.channel().send(Channel.JSON, spec.opening());
        } catch (IOException _) {
            // Its answer, or the lack of one, says why.
        }
        timer.stop();
    }

    private void open() throws IOException {
        double seconds = Math.max(spec.hangSeconds(), LEAST_SECONDS_TO_START);
        timer.start(seconds);
        connection.channel().awaitGreeting();
        JsonNode json = answer(Channel.JSON, seconds, List.of()).json();
        description = Description.read(json);
        resultColumns = json.path("columns")
                .valueStream()
                .map(column -> new WireColumn(
                        column.path("name").asText(),
                        column.path("type").asText(),
                        column.path("width").asInt()))
                .toList();
        if (!description.resultColumns().containsAll(resultColumns)
                || !description.resultColumns().stream()
                        .limit(OBSERVATIONS + 1)
                        .toList()
                        .equals(resultColumns.stream().limit(OBSERVATIONS + 1).toList())) {
            throw new BellmanException(
                    "A worker offers the columns " + resultColumns + ", which do not fit " + description.spaces());
        }
        opened = true;
    }

    private void replay() throws IOException {
        List<RemoteCopy> playing =
                copies.stream().filter(copy -> copy.steps() >= 0).toList();
        for (int step = -1; !playing.isEmpty(); step++) {
            int now = step;
            ArrowBatch result = step < 0 ? reset(playing) : stepAsLogged(playing, _ -> now);
            for (int i = 0; i < playing.size(); i++) {
                RemoteCopy copy = playing.get(i);
                if (copy.steps() == step + 1 && !copy.isLatest(result.cell(OBSERVATIONS, i))) {
                    throw new BellmanException(
                            "its worker died, and the next did not repeat the episode with seed " + copy.seed()
                                    + " from the same actions. rl check finds the cause, and rl resume goes on with new episodes");
                }
            }
            playing = playing.stream().filter(copy -> copy.steps() > now + 1).toList();
        }
    }

    private ArrowBatch reset(List<RemoteCopy> some) throws IOException {
        send(resetRequest(some));
        return receive(some);
    }

    private ArrowBatch stepAsLogged(List<RemoteCopy> some, ToIntFunction<RemoteCopy> step) throws IOException {
        ArrowBatch request = stepRequest(some);
        for (int i = 0; i < some.size(); i++) {
            some.get(i).readAction(step.applyAsInt(some.get(i)), request.cell(1, i));
        }
        send(request);
        return receive(some);
    }

    private void send(ArrowBatch request) throws IOException {
        timer.start(spec.hangSeconds());
        connection.channel().send(request.message());
        timer.stop();
    }

    private ArrowBatch receive(List<RemoteCopy> some) throws IOException {
        ArrowBatch result = ArrowBatch.read(
                resultColumns, answer(Channel.RESULT, spec.hangSeconds(), some).content());
        if (result.rows() != some.size()) {
            throw new BellmanException("a worker answered with " + result.rows() + " rows, not " + some.size());
        }
        return result;
    }

    private Channel.Message answer(int kind, double seconds, List<RemoteCopy> some) throws IOException {
        Channel.Message message;
        try {
            timer.start(seconds);
            message = connection.channel().receive();
        } finally {
            timer.stop();
        }
        if (message.kind() == Channel.FAILURE) {
            JsonNode failure = message.json();
            String text = failure.path("message").asText();
            for (RemoteCopy copy : some) {
                if (copy.index() == failure.path("copy").asInt(-1)) {
                    throw new RowException(copy.row(), text);
                }
            }
            throw failure.path("bad_input").asBoolean() ? new InvalidInputException(text) : new BellmanException(text);
        }
        if (message.kind() != kind) {
            throw new BellmanException("a worker answered with a message of kind " + message.kind() + ", not " + kind);
        }
        return message;
    }
}
