package dev.bellman.store;

import dev.bellman.api.BellmanException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Apache Arrow's native memory, which needs a JVM flag. Only recordings and the tables of sweeps use it. */
public final class ArrowMemory {
    private ArrowMemory() {}

    /** An allocator of at most so many bytes. */
    public static BufferAllocator newAllocator(long mostBytes) {
        require();
        return new RootAllocator(mostBytes);
    }

    /** Throws a message that names the missing flag, before Arrow fails without naming it. */
    public static void require() {
        Module arrow = RootAllocator.class.getModule();
        if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
            throw new BellmanException("Recordings and sweeps need the JVM flag --add-opens=java.base/java.nio="
                    + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED") + ", for Apache Arrow");
        }
    }
}
