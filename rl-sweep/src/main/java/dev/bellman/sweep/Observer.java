package dev.bellman.sweep;

import dev.bellman.core.event.RunInterruptedException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/** Follows a sweep's trials. It is called on the thread that runs the sweep. */
public interface Observer {
    /** Called at the start and then several times a second, with the number of trials that have finished or failed. */
    void progress(int settled);

    /** Something that the user should know, given once however many trials say it. */
    void notice(String message);

    /** Once true, the trials under way are checkpointed and the sweep ends in {@link RunInterruptedException}. */
    boolean interrupted();

    /** Reports progress until {@code end} completes, and calls {@code stop} if interrupted meanwhile. */
    default void follow(CompletableFuture<?> end, IntSupplier settled, Runnable stop) {
        boolean ended;
        do {
            ended = end.handle((_, _) -> true)
                    .completeOnTimeout(false, 200, TimeUnit.MILLISECONDS)
                    .join();
            progress(settled.getAsInt());
            if (interrupted()) {
                stop.run();
            }
        } while (!ended);
        if (interrupted()) {
            throw new RunInterruptedException("Stopped. The same command carries the sweep on.");
        }
    }
}
