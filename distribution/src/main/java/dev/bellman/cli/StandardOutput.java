package dev.bellman.cli;

import dev.bellman.api.BellmanException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;

/** Keeps standard output for a command's result. Whatever else is printed there goes to standard error. */
final class StandardOutput {
    private static final int OUT = 1;
    private static final int ERR = 2;

    private static boolean reserved;

    /** A copy of the real standard output's descriptor while that is diverted, and otherwise negative. */
    private static int saved = -1;

    private StandardOutput() {}

    /** Diverts {@code System.out}, and returns the one writer that still reaches standard output. */
    static synchronized PrintWriter reserve() {
        PrintStream real = System.out;
        System.setOut(System.err);
        reserved = true;
        return new PrintWriter(
                new OutputStream() {
                    @Override
                    public void write(int value) {
                        write(new byte[] {(byte) value}, 0, 1);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) {
                        send(real, bytes, offset, length);
                    }
                },
                true,
                real.charset());
    }

    /** On POSIX systems, also diverts what native code and child processes print. That takes time, so it is only for plugins. */
    static synchronized void divertDescriptor() {
        if (reserved
                && saved < 0
                && Linker.nativeLinker().defaultLookup().find("dup2").isPresent()) {
            saved = call("dup", OUT);
            if (saved >= 0) {
                call("dup2", ERR, OUT);
            }
        }
    }

    private static synchronized void send(PrintStream real, byte[] bytes, int offset, int length) {
        if (saved >= 0) {
            call("dup2", saved, OUT);
        }
        real.write(bytes, offset, length);
        real.flush();
        if (saved >= 0) {
            call("dup2", ERR, OUT);
        }
    }

    @SuppressWarnings("restricted")
    private static int call(String function, Integer... descriptors) {
        Linker linker = Linker.nativeLinker();
        MemoryLayout[] parameters =
                Stream.of(descriptors).map(_ -> ValueLayout.JAVA_INT).toArray(MemoryLayout[]::new);
        try {
            return (int) linker.downcallHandle(
                            linker.defaultLookup().findOrThrow(function),
                            FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters))
                    .invokeWithArguments(List.of(descriptors));
        } catch (Throwable e) {
            throw new BellmanException("Cannot redirect standard output: " + e, e);
        }
    }
}
