package dev.bellman.runtime.program;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes one value of a program from earlier ones.
 *
 * @param result the number of that value
 * @param weights a product's right matrix row by row, if it is constant
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares them.
record Instruction(Opcode opcode, int result, int[] operands, int[] parameters, float @Nullable [][] weights) {
    /** This instruction with its arrays looked up, for one thread. */
    static final class Bound implements Runnable {
        private final Opcode opcode;
        private final int[] parameters;
        private final float[] x;
        private final float[] y;
        private final float[] z;
        private final float[] out;
        private final @Nullable Product product;

        Bound(Instruction instruction, float[][] values) {
            int[] operands = instruction.operands();
            opcode = instruction.opcode();
            parameters = instruction.parameters();
            x = values[operands[0]];
            y = values[operands[Math.min(1, operands.length - 1)]];
            z = values[operands[operands.length - 1]];
            out = values[instruction.result()];
            product = opcode == Opcode.PRODUCT
                    ? new Product(parameters[0], y.length / parameters[0], instruction.weights())
                    : null;
        }

        @Override
        public void run() {
            switch (opcode) {
                case PRODUCT -> Objects.requireNonNull(product).multiply(x, y, out);
                case ADD, SUBTRACT, MULTIPLY, DIVIDE, MIN, MAX, GREATER -> Elementwise.binary(opcode, x, y, out);
                case SELECT -> Elementwise.select(x, y, z, out);
                case COPY -> Indexing.copy(x, parameters, out);
                case CONCAT -> Indexing.concat(x, y, parameters[0], out);
                case SUM -> Indexing.sum(x, parameters[0], out);
                case ROW_MAX -> Indexing.rowMax(x, out);
                case ARG_MAX -> Indexing.argMax(x, out);
                case ONE_HOT -> Indexing.oneHot(x, out);
                case ROWS -> Indexing.rows(x, y, out);
                case WINDOWS -> Indexing.windows(x, out, parameters, false);
                case SUM_WINDOWS -> Indexing.windows(out, x, parameters, true);
                default -> Elementwise.unary(opcode, x, out);
            }
        }
    }
}
