package dev.bellman.core.watchdog;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What this JVM's threads were doing at one instant. Each stack has its innermost frame first. */
record ThreadDump(List<List<StackTraceElement>> stacks) {
    /** A plugin's class loader has the name of its jar or folder. */
    private static final Set<String> OWN_LOADERS = Set.of("app", "platform");

    static ThreadDump take() {
        return new ThreadDump(
                Thread.getAllStackTraces().values().stream().map(List::of).toList());
    }

    /** The signals to stop so far. The JVM starts a thread for each, which stays while the shutdown hooks run. */
    long signals() {
        return stacks.stream()
                .filter(stack -> has(stack, "java.lang.Terminator"))
                .count();
    }

    /** Where a plugin has called {@code System.exit}. */
    Optional<String> pluginExit() {
        return stacks.stream()
                .filter(stack -> has(stack, "java.lang.Shutdown"))
                .flatMap(stack -> plugin(stack).stream())
                .findFirst();
    }

    /** Where a call from Bellman into a plugin stands. A plugin's own threads do not count. */
    Optional<String> pluginCall() {
        return stacks.stream()
                .filter(stack -> Stream.of("core", "cli", "sweep", "tools")
                        .anyMatch(module -> has(stack, "dev.bellman." + module + ".")))
                .flatMap(stack -> plugin(stack).stream())
                .findFirst();
    }

    private static boolean has(List<StackTraceElement> stack, String classPrefix) {
        return stack.stream().anyMatch(frame -> frame.getClassName().startsWith(classPrefix));
    }

    /** The plugin's innermost frame, and the method through which it was entered. */
    private static Optional<String> plugin(List<StackTraceElement> stack) {
        List<StackTraceElement> frames = stack.stream()
                .filter(frame ->
                        frame.getClassLoaderName() != null && !OWN_LOADERS.contains(frame.getClassLoaderName()))
                .toList();
        return frames.stream()
                .findFirst()
                .map(inner -> "the plugin " + inner.getClassLoaderName() + ", in " + method(inner)
                        + " (" + inner.getFileName() + ":" + inner.getLineNumber() + ")"
                        + (method(inner).equals(method(frames.getLast()))
                                ? ""
                                : ", called from " + method(frames.getLast())));
    }

    private static String method(StackTraceElement frame) {
        return frame.getClassName() + "." + frame.getMethodName();
    }
}
