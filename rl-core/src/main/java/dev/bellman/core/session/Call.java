package dev.bellman.core.session;

import com.google.common.base.Throwables;
import dev.bellman.api.BellmanException;
import dev.bellman.store.Failures;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that a thread waits on while a {@link Dispatcher} has it carried out. */
final class Call {
    private final Thread caller = Thread.currentThread();
    private final Consumer<Call> work;
    private @Nullable Throwable failure;
    private volatile boolean done;

    /** {@code work} answers the call, or sees to it that the end of the round does. */
    Call(Consumer<Call> work) {
        this.work = work;
    }

    void run() {
        try {
            work.accept(this);
        } catch (Throwable e) {
            fail(e);
        }
    }

    void answer() {
        done = true;
        if (!caller.equals(Thread.currentThread())) {
            LockSupport.unpark(caller);
        }
    }

    void fail(Throwable cause) {
        if (!done) {
            failure = cause;
            answer();
        }
    }

    /** Waits through interrupts, since the caller's objects are in use until the answer. */
    void await() {
        boolean interrupted = false;
        while (!done) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            caller.interrupt();
        }
        if (failure != null) {
            Throwables.throwIfUnchecked(failure);
            throw new BellmanException(Failures.describe(failure), failure);
        }
    }
}
