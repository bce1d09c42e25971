package dev.bellman.core.run;

import dev.bellman.api.BellmanException;
import java.nio.ByteBuffer;
import org.apache.arrow.memory.RootAllocator;

/** The JVM flags without which Bellman cannot work. */
public final class JvmFlags {
    private JvmFlags() {}

    /** Throws a message that names a missing flag, before a library fails without naming it. */
    public static void require() {
        Module arrow = RootAllocator.class.getModule();
        if (!ByteBuffer.class.getModule().isOpen("java.nio", arrow)) {
            throw new BellmanException("Bellman needs the JVM flag --add-opens=java.base/java.nio="
                    + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED") + ", for Apache Arrow");
        }
    }
}
