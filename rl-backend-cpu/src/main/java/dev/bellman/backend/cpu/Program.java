package dev.bellman.backend.cpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The steps of a routine while it is being compiled, and the rule by which work is shared among threads. */
final class Program {
    /** A part must take about this many cycles to repay handing it to another core. */
    private static final long MIN_PART_CYCLES = 12_000;

    /** Parts longer than this are split further, so that a thread that is held up does not hold up the others. */
    private static final long LONG_PART_CYCLES = 400_000;

    private static final int MAX_PARTS_PER_THREAD = 4;
    private static final int FLOATS_PER_LINE = 16;

    private final List<ParallelStep> steps = new ArrayList<>();
    private final Buffers buffers = new Buffers();
    private final List<Program> branches = new ArrayList<>();
    private final List<float[]> temporaries = new ArrayList<>();
    private final Kernels kernels;
    private final int threads;

    Program(Kernels kernels, int threads) {
        this.kernels = kernels;
        this.threads = threads;
    }

    /** Where part number {@code part} of {@code count} items begins, at a multiple of {@code grain}. */
    static int boundary(int part, int parts, int count, int grain) {
        return (int) Math.min(count, (long) Math.ceilDiv(count, grain) * part / parts * grain);
    }

    Kernels kernels() {
        return kernels;
    }

    int threads() {
        return threads;
    }

    Buffers buffers() {
        return buffers;
    }

    List<ParallelStep> steps() {
        return steps;
    }

    /** A program for one thread, with buffers of its own, whose steps {@link #joinBranches} will run beside the others'. */
    Program branch(int index) {
        while (branches.size() <= index) {
            branches.add(new Program(kernels, 1));
        }
        return branches.get(index);
    }

    /** Moves the steps that the branches have gathered into one step here, with a part for each branch. */
    void joinBranches() {
        ParallelStep.Work[] parts = branches.stream()
                .filter(branch -> !branch.steps.isEmpty())
                .map(Program::takeSteps)
                .toArray(ParallelStep.Work[]::new);
        if (parts.length > 0) {
            add(parts.length, (part, scratch) -> parts[part].run(0, scratch));
        }
    }

    /** Removes the steps, and returns them as the work of one part. */
    ParallelStep.Work takeSteps() {
        ParallelStep[] taken = steps.toArray(ParallelStep[]::new);
        steps.clear();
        return (_, scratch) -> {
            for (ParallelStep step : taken) {
                for (int part = 0; part < step.parts(); part++) {
                    step.work().run(part, scratch);
                }
            }
        };
    }

    /** A buffer that stays reserved until {@link #releaseTemporaries}. */
    float[] temporary(int size) {
        float[] buffer = buffers.take(size);
        temporaries.add(buffer);
        return buffer;
    }

    void releaseTemporaries() {
        temporaries.forEach(buffers::release);
        temporaries.clear();
    }

    /** Into how many parts, {@code most} at most, to split work of about so many cycles. */
    int parts(double cycles, int most) {
        int perThread =
                threads == 1 ? 1 : Math.clamp((long) (cycles / threads / LONG_PART_CYCLES), 1, MAX_PARTS_PER_THREAD);
        return Math.clamp((long) (cycles / MIN_PART_CYCLES), 1, Math.min(most, threads * perThread));
    }

    void add(int parts, ParallelStep.Work work) {
        steps.add(new ParallelStep(parts, work));
    }

    /** Adds a step in which each thread has work, and so buffers, of its own, or each part if those are fewer. */
    void addPerThread(int parts, Supplier<ParallelStep.Work> work) {
        ParallelStep.Work[] own = new ParallelStep.Work[Math.min(parts, threads)];
        Arrays.setAll(own, _ -> work.get());
        add(parts, (part, scratch) -> own[parts == own.length ? part : scratch.thread % own.length].run(part, scratch));
    }

    /** The steps that {@code adding} adds run only while a condition holds, which only a step of one part may change. */
    void addIf(BooleanSupplier condition, Runnable adding) {
        int before = steps.size();
        adding.run();
        steps.subList(before, steps.size())
                .replaceAll(step -> new ParallelStep(step.parts(), (part, scratch) -> {
                    if (condition.getAsBoolean()) {
                        step.work().run(part, scratch);
                    }
                }));
    }

    /** Adds a step over the items from 0 to {@code count}. */
    void addItems(int count, double cyclesEach, Span span) {
        add(0, count, 1, cyclesEach, span);
    }

    /** Adds a step over the indexes of buffers that hold {@code size} elements. */
    void addElements(int size, double cyclesEach, Span span) {
        add(Buffers.FIRST, size, FLOATS_PER_LINE, cyclesEach, span);
    }

    private void add(int first, int count, int grain, double cyclesEach, Span span) {
        int parts = parts(count * cyclesEach, Math.ceilDiv(count, grain));
        int[] bounds = new int[parts + 1];
        for (int part = 0; part <= parts; part++) {
            bounds[part] = first + boundary(part, parts, count, grain);
        }
        add(parts, (part, _) -> span.run(bounds[part], bounds[part + 1]));
    }
}
