package dev.bellman.core.session;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out calls from any threads one at a time, in rounds. For one stream a round is one call, on its caller's thread. For several
 * it is all the calls that are waiting, on a thread of its own, which no caller's interrupt can reach while it writes files.
 */
final class Dispatcher {
    private static final long MOST_IDLE_NANOS = 100_000_000;

    private final Runnable endRound;
    private final int mostCalls;
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<Call> waiting = new ConcurrentLinkedQueue<>();
    private final @Nullable Thread thread;
    private volatile boolean idle;
    private volatile boolean stopped;

    /** {@code endRound} must throw nothing. */
    Dispatcher(int streams, Runnable endRound) {
        this.endRound = endRound;
        mostCalls = 8 * streams;
        thread = streams == 1
                ? null
                : Thread.ofPlatform().name("bellman-session").daemon().unstarted(this::serve);
    }

    void start() {
        if (thread != null) {
            thread.start();
        }
    }

    /** Whether each round is one call, whose caller can be told what goes wrong at its end. */
    boolean isDirect() {
        return thread == null;
    }

    /** Whether this thread is carrying out a round, as a listener's is. */
    boolean isInRound() {
        return thread == null ? lock.isHeldByCurrentThread() : thread.equals(Thread.currentThread());
    }

    /** Returns once {@code work} has been answered. */
    void call(Consumer<Call> work) {
        if (isInRound()) {
            throw new IllegalStateException("A listener or a constraint cannot make this call to its own session");
        }
        Call call = new Call(work);
        submit(call, true);
        call.await();
    }

    /** Has {@code work} done before this thread's next call, and does not wait for a round. */
    void post(Runnable work) {
        submit(new Call(_ -> work.run()), false);
    }

    /** Refuses every call from now on. */
    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped;
    }

    private void submit(Call call, boolean endsRound) {
        if (thread == null) {
            lock.lock();
            try {
                run(call);
                if (endsRound && !stopped) {
                    endRound.run();
                }
            } finally {
                lock.unlock();
            }
            return;
        }
        waiting.add(call);
        if (stopped) {
            refuseWaiting();
        } else if (idle) {
            LockSupport.unpark(thread);
        }
    }

    private void serve() {
        while (!stopped) {
            idle = true;
            if (waiting.isEmpty()) {
                LockSupport.parkNanos(MOST_IDLE_NANOS);
            }
            idle = false;
            Call call;
            for (int i = 0; i < mostCalls && (call = waiting.poll()) != null; i++) {
                run(call);
            }
            if (!stopped) {
                endRound.run();
            }
        }
        refuseWaiting();
    }

    private void run(Call call) {
        if (stopped) {
            call.fail(new IllegalStateException("The session is closed"));
        } else {
            call.run();
        }
    }

    private void refuseWaiting() {
        for (Call call = waiting.poll(); call != null; call = waiting.poll()) {
            run(call);
        }
    }
}
