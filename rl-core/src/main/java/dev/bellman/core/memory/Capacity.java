package dev.bellman.core.memory;

import com.sun.management.OperatingSystemMXBean;
import dev.bellman.api.InvalidInputException;
import java.lang.management.ManagementFactory;
import java.util.Locale;

/** The size of a replay memory, and whether this machine can hold it. */
final class Capacity {
    static final String DEFAULT = "100000";
    static final String DOC = "The number of transitions kept, over all environment copies.";
    static final int MAX = 1_000_000_000;

    // The rest is left to the system, the JVM and the networks.
    private static final double USABLE_SHARE = 0.9;
    // Wherever a JVM runs this much fits, and the management beans are slow to start.
    private static final long SMALL_BYTES = 128 << 20;

    private Capacity() {}

    static void requireFits(int steps, long needed) {
        if (needed <= SMALL_BYTES) {
            return;
        }
        // In a container, this is the container's limit.
        long total =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        if (needed > total * USABLE_SHARE) {
            throw new InvalidInputException(String.format(
                    Locale.ROOT,
                    "A replay memory of %,d steps needs %,.1f GB, and this machine has %,.1f GB. Set memory.capacity_steps"
                            + " to %d or less.",
                    steps,
                    needed / 1e9,
                    total / 1e9,
                    (long) (total * USABLE_SHARE / needed * steps)));
        }
    }
}
