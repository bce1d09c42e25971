package dev.bellman.learning;

/** The ways in which real observations and rewards are badly scaled, each with the steps that it may take to learn. */
enum Distortions {
    SENTINEL(20_000, Braking.sensor((x, _, random) -> random.nextInt(100) == 0 ? 1e6 : x)),
    LARGEST_FLOAT(20_000, Braking.sensor((x, _, random) -> random.nextInt(100) == 0 ? Float.MAX_VALUE : x)),
    COMMON_SENTINEL(60_000, Braking.sensor((x, _, random) -> random.nextInt(10) < 6 ? -Float.MAX_VALUE : x)),
    HEAVY_TAILED_OBSERVATION(20_000, Braking.sensor((x, _, _) -> Math.pow(1 - x / 10.001, -2))),
    OBSERVATION_SPIKE(20_000, Braking.sensor((x, step, _) -> step == 500 ? 1e9 : x)),
    FIRST_OBSERVATION_SPIKE(20_000, Braking.sensor((x, step, _) -> step == 1 ? 1e9 : x)),
    OBSERVATIONS_GROW(40_000, Braking.sensor((x, step, _) -> step < 10_000 ? x : 1e4 * x)),
    OBSERVATIONS_SHRINK(120_000, Braking.sensor((x, step, _) -> step < 10_000 ? 1e4 * x : x)),
    OFFSET_1E3(20_000, Braking.ledger((r, _, _) -> r + 1e3)),
    OFFSET_1E4(20_000, Braking.ledger((r, _, _) -> r - 1e4)),
    OFFSET_1E6(20_000, Braking.ledger((r, _, _) -> r + 1e6)),
    OFFSET_TO_A_DEADLINE(60_000, Braking.ledger((r, _, _) -> r + 1e4).lasting(5, false)),
    OFFSET_WITHOUT_END(60_000, Braking.ledger((r, _, _) -> r + 1e4).lasting(20, true)),
    REWARD_SPIKE(20_000, Braking.ledger((r, step, _) -> step == 500 ? 1e9 : r)),
    LATE_REWARD_SPIKE(30_000, Braking.ledger((r, step, _) -> step == 20_000 ? -1e9 : r)),
    FIRST_REWARD_SPIKE(20_000, Braking.ledger((r, step, _) -> step == 0 ? -1e9 : r)),
    HEAVY_TAILED_REWARD(40_000, Braking.ledger((r, _, random) -> r * Math.exp(2 * random.nextGaussian()))),
    REWARDS_GROW(30_000, Braking.ledger((r, step, _) -> step < 500 ? r : 1e6 * r)),
    REWARDS_SHRINK(150_000, Braking.ledger((r, step, _) -> step < 500 ? 1e6 * r : r));

    final long steps;
    final Braking task;

    Distortions(long steps, Braking task) {
        this.steps = steps;
        this.task = task;
    }
}
