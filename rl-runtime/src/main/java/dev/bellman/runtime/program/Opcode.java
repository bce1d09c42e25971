package dev.bellman.runtime.program;

/**
 * What an instruction computes. Every value is a flat array of floats, and parameters give the extents. The names are part of the
 * stored format.
 */
public enum Opcode {
    /** Filled by the caller. */
    INPUT,
    /** Its floats follow it in the file. */
    CONSTANT,
    NEGATE,
    ABS,
    SQRT,
    EXP,
    LOG,
    SIGMOID,
    TANH,
    FLOOR,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MIN,
    MAX,
    GREATER,
    SELECT,
    /** A strided view, copied. Parameters: the first index, then an extent and a stride for each axis. */
    COPY,
    /** Two matrices side by side. Parameter: the rows. */
    CONCAT,
    /** Along one axis. Parameter: its stride. */
    SUM,
    /** Along the last axis. */
    ROW_MAX,
    /** Along the last axis. */
    ARG_MAX,
    ONE_HOT,
    /** Of (table, indexes). */
    ROWS,
    /** Of two matrices. Parameter: the inner extent. */
    PRODUCT,
    /**
     * A row for each window of a convolution (im2col). Parameters: the images' height, width and channels, then a height and a width each of
     * the window, the stride and the padding.
     */
    WINDOWS,
    /** The transpose of {@link #WINDOWS}, with the same parameters. */
    SUM_WINDOWS
}
