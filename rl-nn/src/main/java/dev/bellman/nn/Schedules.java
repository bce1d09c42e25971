package dev.bellman.nn;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Budget;
import java.util.Optional;

/** For a schedule that stops learning when it reaches 0, such as a learning rate. {@code key} is its full key. */
public final class Schedules {
    private Schedules() {}

    /** A line for {@link dev.bellman.api.agent.AlgorithmProvider#adapt} that makes it last the budget; empty if it does. */
    public static String stretch(String key, Schedule schedule, Budget budget) {
        return endsEarly(schedule, budget) && schedule.start() > 0
                ? key + ": " + new Schedule(schedule.start(), 0, budget.total()) + "\n"
                : "";
    }

    /** A sentence for {@link dev.bellman.api.agent.AlgorithmProvider#obstacles}, if it is 0 for some of the steps to come. */
    public static Optional<String> obstacle(String key, Schedule schedule, Budget budget) {
        if (!endsEarly(schedule, budget) || budget.taken() >= budget.total()) {
            return Optional.empty();
        }
        long from = schedule.start() == 0 ? 0 : schedule.steps();
        return Optional.of(key + " is 0 from step " + from + " on, so nothing is learned from step "
                + Math.max(from, budget.taken()) + " to " + budget.total() + ". Give it another value with --set.");
    }

    private static boolean endsEarly(Schedule schedule, Budget budget) {
        return schedule.end() == 0 && (schedule.start() == 0 || schedule.steps() < budget.total());
    }
}
