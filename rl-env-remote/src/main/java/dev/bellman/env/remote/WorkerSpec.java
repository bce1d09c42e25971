package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * How the workers of one environment are started.
 *
 * @param launcher starts a process, and does not wait for it to be ready
 * @param opening the first message, which says what environment to make
 * @param workers how many workers hold a vector environment of so many rows
 * @param shared whether several vector environments may keep their copies in the same workers
 */
record WorkerSpec(
        Supplier<Connection> launcher,
        JsonNode opening,
        double hangSeconds,
        IntUnaryOperator workers,
        boolean shared) {}
