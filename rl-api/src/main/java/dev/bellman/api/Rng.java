package dev.bellman.api;

import java.util.random.RandomGenerator;

/**
 * A random stream whose state can be saved: SplitMix64 (Steele, Lea and Flood, 2014). The methods declared here give the
 * same numbers on every JVM. Not for use by several threads.
 */
public final class Rng implements RandomGenerator, Stateful {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long counter;

    public Rng(long seed) {
        counter = mix(seed);
    }

    /** The seed of the independent stream number {@code index} under {@code seed}. */
    public static long derive(long seed, long index) {
        return mix(mix(seed) + GOLDEN_GAMMA * (index + 1));
    }

    /** The seed of the independent stream called {@code name} under {@code seed}. */
    public static long derive(long seed, String name) {
        long derived = seed;
        for (int i = 0; i < name.length(); i++) {
            derived = derive(derived, name.charAt(i));
        }
        return derived;
    }

    @Override
    public long nextLong() {
        counter += GOLDEN_GAMMA;
        return mix(counter);
    }

    @Override
    public int nextInt(int bound) {
        return (int) nextLong(bound);
    }

    @Override
    public long nextLong(long bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("The bound must be positive, not " + bound);
        }
        long bits = nextLong();
        // The high half of the unsigned product.
        return Math.multiplyHigh(bits, bound) + ((bits >> 63) & bound);
    }

    @Override
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1.0p-53;
    }

    @Override
    public double nextDouble(double origin, double bound) {
        return origin + (bound - origin) * nextDouble();
    }

    /** Marsaglia's polar method. */
    @Override
    public double nextGaussian() {
        while (true) {
            double x = nextDouble(-1, 1);
            double y = nextDouble(-1, 1);
            double radius = x * x + y * y;
            if (radius > 0 && radius < 1) {
                return x * Math.sqrt(-2 * StrictMath.log(radius) / radius);
            }
        }
    }

    /** Puts {@code values} in a uniformly random order. */
    public void shuffle(int[] values) {
        for (int i = values.length - 1; i > 0; i--) {
            int other = nextInt(i + 1);
            int held = values[i];
            values[i] = values[other];
            values[other] = held;
        }
    }

    @Override
    public void sync(State state) {
        counter = state.sync("counter", counter);
    }

    private static long mix(long value) {
        long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }
}
