package dev.bellman.env.remote;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/**
 * A vector environment whose rows live in workers. A round sends each worker one batch and then reads one from each, so all work at
 * once, whatever the number of threads here.
 */
final class RemoteEnvironment implements VectorEnvironment<Object, Object>, Baselines<Object, Object> {
    /** A worker, and those of its rows that take part in the round. */
    private record Share(Worker worker, List<RemoteCopy> copies) {}

    private final WorkerPool pool;
    private final List<RemoteCopy> copies;
    private final Description description;
    private final List<Share> shares;
    private final boolean[] measured;
    private final Optional<LegalActions> legal;

    /** The rows whose reset has been announced and not yet requested, and those whose reset is done and not yet asked for. */
    private final boolean[] announced;

    private final boolean[] begun;

    RemoteEnvironment(WorkerPool pool, int rows) {
        this.pool = pool;
        copies = pool.take(rows);
        description = pool.description();
        shares = copies.stream()
                .map(RemoteCopy::worker)
                .distinct()
                .map(worker -> new Share(worker, new ArrayList<>()))
                .toList();
        measured = new boolean[rows];
        legal = LegalActions.of(description.spaces(), rows);
        announced = new boolean[rows];
        begun = new boolean[rows];
    }

    @Override
    @SuppressWarnings("unchecked") // Its values only pass through.
    public Space<Object> observationSpace() {
        return (Space<Object>) description.spaces().observations();
    }

    @Override
    @SuppressWarnings("unchecked") // Likewise.
    public ActionSpace<Object> actionSpace() {
        return (ActionSpace<Object>) description.spaces().actions();
    }

    @Override
    public boolean masked() {
        return description.spaces().masked();
    }

    @Override
    public OptionalInt stepLimit() {
        return description.stepLimit();
    }

    @Override
    public OptionalDouble passMark() {
        return description.passMark();
    }

    @Override
    public void announceReset(int row, long seed) {
        copies.get(row).restart(seed);
        announced[row] = true;
        begun[row] = false;
    }

    @Override
    public void reset(int row, long seed, StepBatch batch) {
        if (!begun[row] || copies.get(row).seed() != seed) {
            announceReset(row, seed);
            round(announced, batch, share -> share.worker().resetRequest(share.copies()));
            for (int i = 0; i < announced.length; i++) {
                begun[i] |= announced[i];
                announced[i] = false;
            }
        }
        begun[row] = false;
        if (masked() && actionSpace() instanceof RecordSpace) {
            boolean listed =
                    copies.get(row).worker().resultColumns().getLast().name().equals(LegalActions.COLUMN);
            batch.setConstraints(row, listed ? legal.orElseThrow().constraints(row) : questions(row));
        }
    }

    @Override
    public void step(int from, int to, StepBatch batch) {
        round(batch.active(), batch, share -> {
            ArrowBatch request = share.worker().stepRequest(share.copies());
            for (int i = 0; i < request.rows(); i++) {
                RemoteCopy copy = share.copies().get(i);
                request.write(1, i, batch.actions(), copy.row());
                copy.logAction(request.cell(1, i));
            }
            return request;
        });
    }

    @Override
    public Map<String, Double> metrics(int row) {
        return measured[row] ? questions(row).metrics() : Map.of();
    }

    @Override
    public Map<String, Function<Object, Object>> baselines() {
        return description.rules() ? questions(0).rules() : Map.of();
    }

    Questions questions(int row) {
        return new Questions(copies.get(row), description);
    }

    @Override
    public void close() {
        pool.release(copies);
    }

    private void round(boolean[] rows, StepBatch batch, Function<Share, ArrowBatch> request) {
        List<Share> busy = select(rows);
        busy.forEach(share -> share.worker().trySend(request.apply(share)));
        Batch columns = LegalActions.addTo(batch.columns(), legal);
        List<CompletableFuture<?>> repeats = new ArrayList<>();
        for (Share share : busy) {
            try {
                ArrowBatch result = share.worker().tryReceive(share.copies());
                if (result != null) {
                    store(share, result, columns);
                } else {
                    // Workers that start or replay do so side by side.
                    repeats.add(CompletableFuture.runAsync(
                            () -> store(share, share.worker().repeat(share.copies()), columns),
                            job -> Thread.ofPlatform()
                                    .daemon()
                                    .name("bellman-worker-start")
                                    .start(job)));
                }
            } catch (BellmanException e) {
                // The other workers' answers must still be read, or they would be taken for the next ones.
                repeats.add(CompletableFuture.failedFuture(e));
            }
        }
        if (!repeats.isEmpty()) {
            await(repeats);
        }
    }

    private List<Share> select(boolean[] rows) {
        List<Share> busy = new ArrayList<>(shares.size());
        int row = 0;
        for (Share share : shares) {
            share.copies().clear();
            for (; row < rows.length && copies.get(row).worker().equals(share.worker()); row++) {
                if (rows[row]) {
                    share.copies().add(copies.get(row));
                }
            }
            if (!share.copies().isEmpty()) {
                busy.add(share);
            }
        }
        return busy;
    }

    private void store(Share share, ArrowBatch result, Batch columns) {
        List<WireColumn> names = share.worker().resultColumns();
        for (int column = Worker.OBSERVATIONS; column < names.size(); column++) {
            String name = names.get(column).name();
            // After a reset, the row still tells how its last episode ended.
            if (share.copies().getFirst().steps() >= 0
                    || column == Worker.OBSERVATIONS
                    || name.equals(Columns.MASKS)
                    || name.equals(LegalActions.COLUMN)) {
                Object target = columns.column(name);
                for (int i = 0; i < result.rows(); i++) {
                    result.read(column, i, target, share.copies().get(i).row());
                }
            }
        }
        for (int i = 0; i < result.rows(); i++) {
            RemoteCopy copy = share.copies().get(i);
            result.read(Worker.MEASURED, i, measured, copy.row());
            copy.logObservation(result.cell(Worker.OBSERVATIONS, i));
        }
    }

    /** Waits for all, and throws the first one's failure. */
    static void await(List<CompletableFuture<?>> jobs) {
        jobs.forEach(job -> job.handle((_, _) -> true).join());
        try {
            jobs.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
