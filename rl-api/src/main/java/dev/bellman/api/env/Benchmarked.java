package dev.bellman.api.env;

import java.util.Optional;

/** An environment for which scores of random and human play may be published. */
public interface Benchmarked {
    /** Published mean returns. */
    record Baseline(double random, double human) {
        /** The human-normalised score: 0 for random play, 1 for human play. */
        public double normalize(double meanReturn) {
            return (meanReturn - random) / (human - random);
        }
    }

    Optional<Baseline> baseline();
}
