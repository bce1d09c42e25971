package dev.bellman.env.remote;

import dev.bellman.api.BellmanException;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a worker's standard input and output for its messages. Whatever else is printed goes to standard error. */
final class StandardStreams {
    private static final long OUT = 1;
    private static final long ERR = 2;
    private static final long SIGINT = 2;
    private static final long IGNORE = 1;

    private StandardStreams() {}

    static Channel takeOver() throws IOException {
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        InputStream input = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
        if (Linker.nativeLinker().defaultLookup().find("dup2").isEmpty() || !Files.exists(Path.of("/dev/fd/1"))) {
            return new Channel(input, new FileOutputStream(FileDescriptor.out));
        }
        // Native code and child processes print to the descriptor itself, so messages go through a second one.
        FileOutputStream output = new FileOutputStream("/dev/fd/1");
        call("dup2", ERR, OUT);
        // Ctrl-C is for the trainer, which still needs its workers until it has written a checkpoint.
        call("signal", SIGINT, IGNORE);
        return new Channel(input, output);
    }

    /** On the 64-bit systems that Bellman runs on, an int and a pointer are both passed as a long. */
    @SuppressWarnings("restricted")
    private static void call(String function, long first, long second) {
        Linker linker = Linker.nativeLinker();
        try {
            linker.downcallHandle(
                            linker.defaultLookup().findOrThrow(function),
                            FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG))
                    .invokeExact(first, second);
        } catch (Throwable e) {
            throw new BellmanException("Cannot call " + function + ": " + e, e);
        }
    }
}
