package dev.bellman.env.remote;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** One copy of an environment in a worker, with what it takes to bring a new worker to the same point of its episode. */
final class RemoteCopy {
    private final Worker worker;
    private final int index;
    private final int row;
    private final CRC32C checksum = new CRC32C();
    private byte[] actions = new byte[0];
    private int actionBytes;
    private long seed;

    /** The steps that the worker has answered in this episode, or -1 before it has answered the reset. */
    private int steps = -1;

    private long observationChecksum;

    /** {@code index} is its number in the worker, and {@code row} that in its vector environment. */
    RemoteCopy(Worker worker, int index, int row) {
        this.worker = worker;
        this.index = index;
        this.row = row;
    }

    Worker worker() {
        return worker;
    }

    int index() {
        return index;
    }

    int row() {
        return row;
    }

    long seed() {
        return seed;
    }

    int steps() {
        return steps;
    }

    /** Forgets the episode, since one with this seed is to follow. */
    void restart(long next) {
        seed = next;
        steps = -1;
    }

    /** Notes the action of the step that is being requested. */
    void logAction(ByteBuffer action) {
        actionBytes = action.remaining();
        int end = Math.multiplyExact(steps + 1, actionBytes);
        if (end > actions.length) {
            actions = Arrays.copyOf(actions, Math.max(end, 2 * actions.length));
        }
        action.get(actions, end - actionBytes, actionBytes);
    }

    void readAction(int step, ByteBuffer target) {
        target.put(actions, step * actionBytes, actionBytes);
    }

    /** Notes the answer to the reset or step that was requested. */
    void logObservation(ByteBuffer observation) {
        steps++;
        observationChecksum = checksum(observation);
    }

    boolean isLatest(ByteBuffer observation) {
        return checksum(observation) == observationChecksum;
    }

    /** Where it stands, for a message. */
    String place() {
        return (steps < 0 ? "the reset" : "step " + (steps + 1)) + " of the episode with seed " + seed;
    }

    private long checksum(ByteBuffer bytes) {
        checksum.reset();
        checksum.update(bytes);
        return checksum.getValue();
    }
}
