package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/** The work handed to a device, done in order. After a failure nothing more is done, and every wait reports it. */
final class DeviceQueue {
    private final Executor worker;
    private CompletableFuture<?> last = CompletableFuture.completedFuture(null);

    DeviceQueue(Executor worker) {
        this.worker = worker;
    }

    CompletableFuture<?> submit(Runnable work) {
        last = last.thenRunAsync(work, worker);
        return last;
    }

    /** Waits for all that was submitted. */
    void drain() {
        await(last);
    }

    static void await(CompletableFuture<?> work) {
        try {
            work.join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new BellmanException("ONNX Runtime failed: " + cause.getMessage(), cause);
        }
    }

    /** Does {@code cleanUp} after all other work, even if that failed, and ends the worker. */
    void close(Runnable cleanUp) {
        last = last.exceptionally(_ -> null);
        await(submit(cleanUp));
        if (worker instanceof ExecutorService service) {
            service.close();
        }
    }
}
