package example.jobshop;

import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Decider;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.SimulationEnvironment;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The {@link Workshop} as an environment. An observation is the jobs of each kind, and then a flag for the kind that is set up. */
final class Scheduling extends SimulationEnvironment<float[], Integer> implements Masked, Baselines<float[], Integer> {
    private Workshop shop = new Workshop(0);
    private double paid;

    Scheduling() {
        super(Box.unbounded(2 * Workshop.KINDS), new Discrete(Workshop.KINDS));
    }

    @Override
    public End<float[]> run(long seed, Decider<float[], Integer> agent) {
        shop = new Workshop(seed);
        paid = 0;
        shop.run(() -> agent.decide(report(agent)));
        agent.metric("setups", shop.setups());
        return End.truncated(report(agent));
    }

    @Override
    public boolean isLegal(int kind) {
        return shop.jobs(kind) > 0;
    }

    /** The two textbook rules: always the costliest job, or that only once the present kind has run out. */
    @Override
    public Map<String, Function<float[], Integer>> baselines() {
        return Map.of(
                "priority",
                _ -> costliest(),
                "exhaustive",
                _ -> isLegal(shop.setUpFor()) ? shop.setUpFor() : costliest());
    }

    /** Tells the agent the time and what it has cost since the last decision, and returns the observation. */
    private float[] report(Decider<float[], Integer> agent) {
        agent.clock(shop.hour());
        agent.reward(paid - shop.cost());
        paid = shop.cost();
        float[] observation = new float[2 * Workshop.KINDS];
        for (int kind = 0; kind < Workshop.KINDS; kind++) {
            observation[kind] = shop.jobs(kind);
        }
        observation[Workshop.KINDS + shop.setUpFor()] = 1;
        return observation;
    }

    private int costliest() {
        return IntStream.range(0, Workshop.KINDS)
                .filter(this::isLegal)
                .boxed()
                .max(Comparator.comparingDouble(kind -> Workshop.COST_PER_HOUR[kind]))
                .orElseThrow();
    }
}
