package dev.bellman.backend.cpu;

/** Work on the indexes from {@code from} up to, and not including, {@code to}. */
@FunctionalInterface
interface Span {
    /** Does nothing. */
    Span NONE = (_, _) -> {};

    void run(int from, int to);
}
