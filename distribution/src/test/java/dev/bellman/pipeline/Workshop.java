package dev.bellman.pipeline;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One machine works off 15 jobs. Each hour that a job is late costs its penalty. */
public final class Workshop implements Environment<Workshop.Queue, Workshop.Next>, Measured {
    public record Job(double hours, double dueIn, int penalty) {}

    public record Queue(@Size(max = 50) List<Job> jobs) {}

    public record Next(@Pick("jobs") int job) {}

    private final List<Job> jobs = new ArrayList<>();
    private int late;

    @Override
    public Space<Queue> observationSpace() {
        return Space.of(Queue.class);
    }

    @Override
    public ActionSpace<Next> actionSpace() {
        return ActionSpace.of(Next.class);
    }

    @Override
    public Queue reset(long seed) {
        Rng random = new Rng(seed);
        jobs.clear();
        late = 0;
        while (jobs.size() < 15) {
            jobs.add(new Job(random.nextDouble(1, 9), random.nextDouble(5, 60), 1 + random.nextInt(5)));
        }
        return new Queue(jobs);
    }

    @Override
    public Step<Queue> step(Next next) {
        Job done = jobs.remove(next.job());
        jobs.replaceAll(job -> new Job(job.hours(), job.dueIn() - done.hours(), job.penalty()));
        double hoursLate = Math.max(0, done.hours() - done.dueIn());
        late += hoursLate > 0 ? 1 : 0;
        return new Step<>(new Queue(jobs), -done.penalty() * hoursLate, jobs.isEmpty());
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of("late_jobs", (double) late);
    }

    /** The weighted modified due date rule. */
    static Next mostUrgent(Queue queue) {
        Comparator<Job> urgency = Comparator.comparingDouble(job -> Math.max(job.hours(), job.dueIn()) / job.penalty());
        return new Next(queue.jobs().indexOf(Collections.min(queue.jobs(), urgency)));
    }
}
