package example.inventory;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.OptionalInt;

/**
 * A shop that sells fresh milk. Each evening it orders crates for the next morning. Milk keeps for three days, demand follows
 * the week, a delivery has a fee, the cooler is small, and nothing is delivered on Sundays. The reward is the day's profit.
 */
final class Shop implements Environment<float[], Integer>, Masked {
    static final int CRATE = 4;
    static final int MOST_CRATES = 7;
    static final int SATURDAY = 5;
    static final int SUNDAY = 6;

    private static final double[] MEAN_DEMAND = {5, 4, 4, 6, 10, 14, 6};
    private static final int COOLER = 30;
    private static final double PRICE = 2;
    private static final double COST = 1;
    private static final double DELIVERY_FEE = 5;

    /** Bottles by the days on which they can still be sold, less one. */
    private final int[] bottles = new int[3];

    private int tomorrow;
    private Rng random = new Rng(0);

    static double meanDemand(int day) {
        return MEAN_DEMAND[day];
    }

    /** The bottles with one and with two days left, and which weekday is tomorrow. */
    @Override
    public Space<float[]> observationSpace() {
        return Box.of(0, COOLER, 2 + MEAN_DEMAND.length);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(MOST_CRATES + 1);
    }

    /** Ten weeks. The shop goes on afterwards, so an episode is truncated and never terminated. */
    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(70);
    }

    @Override
    public boolean isLegal(int crates) {
        return crates == 0 || (tomorrow != SUNDAY && stock() + crates * CRATE <= COOLER);
    }

    @Override
    public float[] reset(long seed) {
        random = new Rng(seed);
        Arrays.fill(bottles, 0);
        tomorrow = 0;
        return observation();
    }

    @Override
    public Step<float[]> step(Integer crates) {
        bottles[2] = crates * CRATE;
        double profit = crates == 0 ? 0 : -DELIVERY_FEE - COST * bottles[2];
        int customers = poisson(MEAN_DEMAND[tomorrow]);
        for (int age = 0; age < bottles.length; age++) {
            int sold = Math.min(customers, bottles[age]);
            bottles[age] -= sold;
            customers -= sold;
            profit += PRICE * sold;
        }
        System.arraycopy(bottles, 1, bottles, 0, 2);
        tomorrow = (tomorrow + 1) % MEAN_DEMAND.length;
        return new Step<>(observation(), profit, false);
    }

    int stock() {
        return bottles[0] + bottles[1];
    }

    int tomorrow() {
        return tomorrow;
    }

    float[] observation() {
        float[] observation = new float[2 + MEAN_DEMAND.length];
        observation[0] = bottles[0];
        observation[1] = bottles[1];
        observation[2 + tomorrow] = 1;
        return observation;
    }

    private int poisson(double mean) {
        double limit = StrictMath.exp(-mean);
        int count = 0;
        for (double product = random.nextDouble(); product > limit; product *= random.nextDouble()) {
            count++;
        }
        return count;
    }
}
