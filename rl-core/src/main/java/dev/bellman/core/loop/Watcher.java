package dev.bellman.core.loop;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;

/** Sees every step of an evaluation, before preprocessing. Arrays may be reused, so it copies what it keeps. */
public interface Watcher {
    /** An episode has begun. Episodes are numbered from 0. */
    void started(int episode, Environment<?, ?> environment, Object observation);

    /** A step was taken. {@code truncated} includes the step limit, which the step itself does not know of. */
    void stepped(Environment<?, ?> environment, Object action, Step<?> step, boolean truncated);
}
