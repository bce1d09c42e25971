package dev.bellman.api.tensor;

/** The type of a tensor's elements. */
public enum DataType {
    /** 32-bit floats. */
    FLOAT(4),
    /** 32-bit signed indexes. */
    INT(4),
    /** Unsigned bytes, 0 to 255. */
    BYTE(1);

    private final int bytes;

    DataType(int bytes) {
        this.bytes = bytes;
    }

    /** The size of one element. */
    public int bytes() {
        return bytes;
    }
}
