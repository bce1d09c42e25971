package dev.bellman.env.remote;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The workers of one environment and of the vector environments that it makes. A worker ends with its last copy. */
final class WorkerPool {
    private final WorkerSpec spec;
    private final List<Worker> workers = new ArrayList<>();
    private @Nullable Description description;

    WorkerPool(WorkerSpec spec) {
        this.spec = spec;
    }

    /** A new copy for each row. Workers start side by side, and only the very first is waited for. */
    List<RemoteCopy> take(int rows) {
        int count = Math.clamp(spec.workers().applyAsInt(rows), 1, rows);
        int first = spec.shared() ? 0 : workers.size();
        List<RemoteCopy> copies = new ArrayList<>();
        try {
            for (int row = 0; row < rows; row++) {
                int index = first + (int) ((long) row * count / rows);
                if (index == workers.size()) {
                    workers.add(new Worker(spec));
                }
                copies.add(workers.get(index).addCopy(row));
            }
            description();
        } catch (RuntimeException e) {
            release(copies);
            throw e;
        }
        return copies;
    }

    Description description() {
        if (description == null) {
            description = workers.getFirst().description();
        }
        return description;
    }

    void release(List<RemoteCopy> copies) {
        copies.forEach(copy -> copy.worker().removeCopy(copy));
        List<Worker> empty = workers.stream().filter(Worker::isEmpty).toList();
        workers.removeAll(empty);
        empty.forEach(Worker::requestEnd);
        empty.forEach(Worker::awaitEnd);
    }
}
