package dev.bellman.core.loop;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;

/** Sees every step of an evaluation on one copy, before preprocessing. The batch has one row and is reused. */
public interface StepListener {
    /** An episode has begun. Episodes are numbered from 0. */
    void started(int episode, Environment<?, ?> environment, StepBatch step);

    /** A step was taken. Its {@code truncated} includes the step limit. */
    void stepped(Environment<?, ?> environment, StepBatch step);
}
