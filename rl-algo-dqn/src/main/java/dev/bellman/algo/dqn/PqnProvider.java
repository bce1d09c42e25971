package dev.bellman.algo.dqn;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.RecurrentDefaults;
import dev.bellman.nn.Schedules;
import dev.bellman.nn.Trunk;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Provides {@code pqn} (Gallici et al., 2025). */
public final class PqnProvider implements AlgorithmProvider<PqnSettings> {
    private static final int COPIES = 8;
    private static final int IMAGE_COPIES = 32;
    /** With fewer steps of each copy in a round, returns are too short to carry a reward far back. */
    private static final int LEAST_ROLLOUT = 16;

    /** A short run gets this many rounds, of rollouts that may then be as short as {@link #SHORT_RUN_ROLLOUT}. */
    private static final int LEAST_ROUNDS = 8;

    private static final int SHORT_RUN_ROLLOUT = 4;

    @Override
    public String id() {
        return "pqn";
    }

    @Override
    public String description() {
        return "Parallel Q-network: learns action values from many copies, without replay";
    }

    @Override
    public Class<PqnSettings> settings() {
        return PqnSettings.class;
    }

    @Override
    public Optional<String> misfit(Task task) {
        return QNetwork.misfit(task);
    }

    @Override
    public String recommend(Task task) {
        String copies = "copies: " + usualCopies(task) + "\n";
        return !Trunk.seesImages(task) ? copies : copies + """
                algorithm:
                  lambda: 0.65
                  epochs: 2
                  batch_size: 128
                  dueling: false
                  offset_rate: 0
                  exploration_hold_steps: 1
                  epsilon: 1 to 0.01 over 100000 steps
                  network.hidden: [512]
                  optimizer.learning_rate: 0.00025
                """;
    }

    @Override
    public String recommendForFineTuning(Task task) {
        return "algorithm.epsilon: 0.05\nalgorithm.optimizer.learning_rate: 0.0001";
    }

    /** Gives a round the steps that it has with the usual copies, or fewer if the run is short. */
    @Override
    public String adapt(PqnSettings settings, Task task, Budget budget) {
        int given = settings.rolloutSteps();
        long sameRound = Math.max(Math.min(given, LEAST_ROLLOUT), (long) given * usualCopies(task) / task.copies());
        long fitting = Math.min(sameRound, Math.max(SHORT_RUN_ROLLOUT, budget.total() / task.copies() / LEAST_ROUNDS));
        fitting = Math.max(fitting, RecurrentDefaults.leastRollout(settings.network(), task, budget));
        return (RecurrentDefaults.suit(settings.network(), task) ? forRecurrent(settings) : "")
                + Schedules.stretch(
                        OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                + (fitting == given ? "" : "algorithm.rollout_steps: " + fitting);
    }

    @Override
    public List<String> obstacles(PqnSettings settings, Task task, Budget budget) {
        List<String> obstacles = new ArrayList<>();
        Schedules.obstacle(OptimizerSettings.RATE_KEY, settings.optimizer().learningRate(), budget)
                .ifPresent(obstacles::add);
        long round = (long) settings.rolloutSteps() * task.copies();
        if (round >= budget.total() + task.copies()) {
            obstacles.add("With this algorithm.rollout_steps, a round of learning takes " + round
                    + " steps, so this run of " + budget.total() + " learns only once, at its end.");
        }
        return obstacles;
    }

    @Override
    public boolean takesStreams() {
        return true;
    }

    @Override
    public boolean takesElapsedTime() {
        return true;
    }

    @Override
    public Algorithm create(PqnSettings settings, Task task) {
        return new Pqn(settings, task);
    }

    private static String forRecurrent(PqnSettings settings) {
        Schedule epsilon = settings.epsilon();
        return RecurrentDefaults.layersAndRate(settings.network(), settings.optimizer(), 0.002)
                + "algorithm.batch_size: "
                + Math.max(settings.batchSize(), 2 * settings.network().sequenceSteps())
                + "\nalgorithm.lambda: " + Math.min(settings.lambda(), 0.65)
                + "\nalgorithm.epsilon: " + new Schedule(epsilon.start(), Math.max(epsilon.end(), 0.2), epsilon.steps())
                + "\n";
    }

    private static int usualCopies(Task task) {
        return Trunk.seesImages(task) ? IMAGE_COPIES : COPIES;
    }
}
