package dev.bellman.backend.cpu;

/** A piece of a routine, in parts that write different outputs and so may run on any threads, in any order. */
record ParallelStep(int parts, Work work) {
    /** Runs one part, with the running thread's scratch space. */
    @FunctionalInterface
    interface Work {
        void run(int part, Scratch scratch);
    }
}
