package dev.bellman.api.env;

import dev.bellman.api.BellmanException;

/** Thrown by a {@link VectorEnvironment} that knows which of its rows failed, so that the message names that row's episode and step. */
public final class RowException extends BellmanException {
    private static final long serialVersionUID = 1;

    private final int row;

    public RowException(int row, String message) {
        super(message);
        this.row = row;
    }

    public int row() {
        return row;
    }
}
