package dev.bellman.cli;

import dev.bellman.core.settings.Numerals;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows how far a job has come: a bar on a terminal, and now and then a plain line anywhere else. */
final class ProgressDisplay implements AutoCloseable {
    /** The launchers set this to the terminal's width if standard error is one, which Java cannot find out by itself. */
    private static final String COLUMNS_PROPERTY = "bellman.columns";

    private static final double FIRST_LINE_SECONDS = 2;
    private static final double MOST_SECONDS_BETWEEN_LINES = 30;

    private final PrintWriter err;
    private final String unit;
    private final long first;
    private final long total;
    private final long start = System.nanoTime();
    private final @Nullable ProgressBar bar;
    private double nextLineSeconds = FIRST_LINE_SECONDS;

    /** A display that counts {@code unit}, a plural, from {@code first} to {@code total}, which is 0 if it is not known. */
    ProgressDisplay(PrintWriter err, String unit, long first, long total) {
        this.err = err;
        this.unit = unit;
        this.first = first;
        this.total = total;
        int columns = Integer.getInteger(COLUMNS_PROPERTY, 0);
        this.bar = columns == 0
                ? null
                : new ProgressBarBuilder()
                        .setTaskName("")
                        .setInitialMax(total > 0 ? total : -1)
                        .startsFrom(first, Duration.ZERO)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setUpdateIntervalMillis(100)
                        .setConsumer(new ConsoleProgressBarConsumer(System.err, columns - 1))
                        .build();
    }

    void show(long done, String detail) {
        double seconds = (System.nanoTime() - start) / 1e9;
        double rate = (done - first) / seconds;
        if (bar != null) {
            bar.stepTo(done).setExtraMessage(speed(rate) + detail);
        } else if (seconds >= nextLineSeconds) {
            nextLineSeconds = seconds + Math.min(seconds, MOST_SECONDS_BETWEEN_LINES);
            String of = total > 0 ? String.format(Locale.ROOT, " of %,d", total) : "";
            String left = total > 0 && rate > 0 ? ", " + clock((total - done) / rate) + " left" : "";
            err.printf(Locale.ROOT, "%,d%s %s, %s%s%s%n", done, of, unit, speed(rate), detail, left);
        }
    }

    /** Prints a line of its own. */
    void say(String message) {
        err.println((bar == null ? "" : "\r\033[K") + message);
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }

    private String speed(double rate) {
        return Numerals.brief(rate) + " " + unit + "/s";
    }

    private static String clock(double seconds) {
        Duration time = Duration.ofSeconds(Math.max(0, Math.round(seconds)));
        return String.format(Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
