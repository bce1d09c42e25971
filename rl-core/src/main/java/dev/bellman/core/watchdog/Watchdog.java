package dev.bellman.core.watchdog;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Passes a request to stop on to the work of a process, and says where that work waits when it does not answer. */
public final class Watchdog {
    private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(1);
    private static final int SAMPLES_BEFORE_NOTICE = 10;
    private static final int SAMPLES_BEFORE_NOTICE_OF_STOP = 2;
    private static final int SAMPLES_BEFORE_ORPHAN_ENDS = 5;

    /** The time for a last checkpoint, however large. */
    private static final int MOST_SAMPLES_AS_ORPHAN = 600;

    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Consumer<String> notices;
    private final BooleanSupplier orphaned;
    private volatile boolean stopping;
    private volatile boolean asked;

    /** The samples in a row that found a plugin's call under way, with no word from the work between them. */
    private volatile int stalled;

    private Watchdog(Consumer<String> notices, BooleanSupplier orphaned) {
        this.notices = notices;
        this.orphaned = orphaned;
    }

    /** Starts watching. Once {@code orphaned} is true nobody is left to end this process, so it ends itself if it hangs. */
    public static Watchdog start(Consumer<String> notices, BooleanSupplier orphaned) {
        Watchdog watchdog = new Watchdog(notices, orphaned);
        Thread.ofPlatform().daemon().name("bellman-watchdog").start(watchdog::watch);
        return watchdog;
    }

    /** The work asks this several times a second, which also shows that it makes progress. */
    public boolean shouldStop() {
        asked = true;
        return stopping;
    }

    public void stop() {
        stopping = true;
    }

    /**
     * For a shutdown hook: asks the work to stop, and waits until it is {@code done} or a second signal comes.
     *
     * @return the message, if a plugin's {@code System.exit} is what ends the JVM
     */
    public Optional<String> awaitStop(BooleanSupplier done) {
        stop();
        // Programs such as timeout signal a process and then its group, which is one request.
        Uninterruptibles.sleepUninterruptibly(PAUSE);
        ThreadDump threads = ThreadDump.take();
        long first = threads.signals();
        // With no signal, the JVM ends because something has called System.exit.
        while (threads.signals() > 0 && threads.pluginExit().isEmpty()) {
            if (done.getAsBoolean()) {
                return Optional.empty();
            }

            if (threads.signals() > (stalled < SAMPLES_BEFORE_NOTICE_OF_STOP ? first : 1)) {
                notices.accept("Ended without a new checkpoint"
                        + threads.pluginCall()
                                .map(call -> ", waiting for " + call)
                                .orElse("") + ".");
                endChildren();
                return Optional.empty();
            }
            Uninterruptibles.sleepUninterruptibly(PAUSE);
            threads = ThreadDump.take();
        }
        endChildren();
        return Optional.of("System.exit was called by " + threads.pluginExit().orElse("a plugin or a library")
                + ". Throw an exception instead.");
    }

    /** Where a call into a plugin stands now, if one is under way. */
    public static Optional<String> pluginCall() {
        return ThreadDump.take().pluginCall();
    }

    /** Ends the processes that this one started: a sweep's workers, or a plugin's simulator. */
    public static void endChildren() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }

    private void watch() {
        Set<String> said = new HashSet<>();
        int samples = 0;
        int asOrphan = 0;
        while (true) {
            Uninterruptibles.sleepUninterruptibly(SAMPLE_INTERVAL);
            Optional<String> call = asked ? Optional.empty() : pluginCall();
            asked = false;
            samples = call.isPresent() ? samples + 1 : 0;
            stalled = samples;
            if (samples == 0) {
                said.clear();
            } else if (samples >= (stopping ? SAMPLES_BEFORE_NOTICE_OF_STOP : SAMPLES_BEFORE_NOTICE)) {
                String advice = stopping ? " A second Ctrl-C or SIGTERM ends it now, without a new checkpoint." : "";
                if (said.add(advice)) {
                    notices.accept("Still waiting for " + call.orElseThrow() + "." + advice);
                }
            }
            if (orphaned.getAsBoolean()
                    && (samples >= SAMPLES_BEFORE_ORPHAN_ENDS || ++asOrphan > MOST_SAMPLES_AS_ORPHAN)) {
                endChildren();
                Runtime.getRuntime().halt(1);
            }
        }
    }
}
