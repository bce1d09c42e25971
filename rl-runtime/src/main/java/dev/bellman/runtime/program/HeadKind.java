package dev.bellman.runtime.program;

/** How an action, or a part of one, follows from a program's outputs. The names are part of the stored format. */
public enum HeadKind {
    /** Logits or action values. */
    SCORES,
    /** A mean and a deviation. */
    GAUSSIAN,
    /** Likewise, before tanh and the stretch over the action's box. */
    SQUASHED
}
