package dev.bellman.env.remote;

/** The way to one worker process, on this machine or on a cluster. */
interface Connection {
    Channel channel();

    /** Ends the worker at once, which makes any wait for it fail. Any thread may call this. */
    void kill();

    /** Waits a little for a worker that is ending, kills it otherwise, and says how it ended. */
    String awaitEnd();
}
