package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.onnxruntime.Env;
import org.bytedeco.onnxruntime.StringVector;
import org.bytedeco.onnxruntime.global.onnxruntime;
import org.jspecify.annotations.Nullable;

/** ONNX Runtime's native library, which is loaded on first use. */
final class Natives {
    private static @Nullable Env environment;

    private Natives() {}

    /** The process's one environment. It logs nothing, since every failure also comes as an exception. */
    static synchronized Env require() {
        if (environment == null) {
            // JavaCPP otherwise fails once the whole process takes four times the Java heap. It reads this when it
            // first loads.
            System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxphysicalbytes", "0");
            try {
                environment = new Env(onnxruntime.ORT_LOGGING_LEVEL_FATAL, "bellman");
                environment.DisableTelemetryEvents();
            } catch (LinkageError e) {
                throw new BellmanException(explain(e), e);
            }
        }
        return environment;
    }

    /** Why the libraries did not load, and what to do. The dynamic linker's own words may lie in any cause. */
    static String explain(LinkageError failure) {
        String start = "ONNX Runtime's native libraries for " + Loader.Detector.getPlatform() + " cannot be loaded (";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            Matcher missing =
                    Pattern.compile("(GLIBC|GLIBCXX|CXXABI)_[\\d.]+").matcher(String.valueOf(cause.getMessage()));
            if (missing.find()) {
                return start + "this system lacks " + missing.group()
                        + "). They need glibc 2.34 and GLIBCXX_3.4.30, as in Ubuntu 22.04, Debian 12 or RHEL 10."
                        + " Training with --backend cpu and exporting to FILE.policy need neither.";
            }
        }
        return start + failure.getMessage() + "). A Bellman zip holds only those of the platform that built"
                + " it: build it on this one, or train with --backend cpu.";
    }

    static String version() {
        require();
        return onnxruntime.GetVersionString().getString();
    }

    /** Whether this is the build of the library that can use CUDA. */
    static boolean hasCudaProvider() {
        try (StringVector providers = onnxruntime.GetAvailableProviders()) {
            return Stream.of(providers.get()).map(BytePointer::getString).anyMatch("CUDAExecutionProvider"::equals);
        }
    }
}
