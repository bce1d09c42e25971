package dev.bellman.runtime.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A graph as numbered values, each computed from earlier ones. It is immutable, and each thread runs a {@link Instance} of its own. What
 * depends on no input is computed once, and shared.
 */
public final class Program {
    /** The most floats in all values together: 512 MB. */
    private static final long MOST_FLOATS = 1L << 27;
    /** The most multiplications in one run: some seconds. */
    private static final long MOST_WORK = 1L << 34;

    private static final int MOST_VALUES = 1 << 20;
    private static final int MOST_PARAMETERS = 65;
    /** What an array takes beside its elements, in floats. */
    private static final int ARRAY_OVERHEAD = 8;

    private static final float[] VARYING = {};

    private final int[] sizes;
    private final float[][] constants;
    private final List<Instruction> instructions = new ArrayList<>();
    private long floats;
    private long work;

    /** Reads a program. One that is malformed throws some {@link RuntimeException}, here or when it first runs. */
    public Program(Decoder in) {
        sizes = new int[in.count(MOST_VALUES)];
        constants = new float[sizes.length][];
        for (int value = 0; value < sizes.length; value++) {
            Opcode opcode = in.choice(Opcode.values());
            sizes[value] = in.count(Integer.MAX_VALUE);
            spend(sizes[value], 0);
            constants[value] = opcode == Opcode.CONSTANT ? in.floats(sizes[value]) : VARYING;
            if (opcode != Opcode.CONSTANT && opcode != Opcode.INPUT) {
                add(opcode, value, in.ints(3), in.ints(MOST_PARAMETERS));
            }
        }
    }

    /** The floats in one value. */
    public int size(int value) {
        return sizes[value];
    }

    public boolean isConstant(int value) {
        return constants[value].length > 0;
    }

    public Instance newInstance() {
        float[][] values = constants.clone();
        for (int value = 0; value < values.length; value++) {
            values[value] = isConstant(value) ? values[value] : new float[sizes[value]];
        }
        return new Instance(values, instructions);
    }

    private void add(Opcode opcode, int value, int[] operands, int[] parameters) {
        boolean constant = true;
        for (int operand : operands) {
            constant &= isConstant(Objects.checkIndex(operand, value));
            spend(0, sizes[operand]);
        }
        float[][] weights = null;
        if (opcode == Opcode.PRODUCT) {
            int depth = parameters[0];
            spend(sizes[operands[1]] + (long) ARRAY_OVERHEAD * depth, (long) sizes[value] * depth);
            if (isConstant(operands[1])) {
                weights = Product.split(constants[operands[1]], new float[depth][sizes[operands[1]] / depth]);
            }
        }
        Instruction instruction = new Instruction(opcode, value, operands, parameters, weights);
        if (constant) {
            constants[value] = new float[sizes[value]];
            new Instruction.Bound(instruction, constants).run();
        } else {
            instructions.add(instruction);
        }
    }

    private void spend(long moreFloats, long moreWork) {
        floats += moreFloats;
        work += moreWork;
        if (floats > MOST_FLOATS || work > MOST_WORK) {
            throw new Decoder.Refusal(
                    "is too large: an action may take 512 MB of memory and 17 billion multiplications");
        }
    }

    /** A program's values, for one thread at a time. */
    public static final class Instance {
        private final float[][] values;
        private final List<Instruction> instructions;
        private final Instruction.Bound[] steps;

        private Instance(float[][] values, List<Instruction> instructions) {
            this.values = values;
            this.instructions = instructions;
            steps = new Instruction.Bound[instructions.size()];
            for (int i = 0; i < steps.length; i++) {
                steps[i] = new Instruction.Bound(instructions.get(i), values);
            }
        }

        private Instance(Instance whole, List<Instruction.Bound> steps) {
            values = whole.values;
            instructions = whole.instructions;
            this.steps = steps.toArray(new Instruction.Bound[0]);
        }

        /** The array of one value. Only an input may be written. */
        public float[] value(int number) {
            return values[number];
        }

        public void run() {
            for (Instruction.Bound step : steps) {
                step.run();
            }
        }

        /** Of a whole program, the same values with only the instructions that depend on one input. */
        public Instance dependingOn(int input) {
            boolean[] depends = new boolean[values.length];
            depends[input] = true;
            List<Instruction.Bound> kept = new ArrayList<>();
            for (int i = 0; i < steps.length; i++) {
                Instruction instruction = instructions.get(i);
                for (int operand : instruction.operands()) {
                    depends[instruction.result()] |= depends[operand];
                }
                if (depends[instruction.result()]) {
                    kept.add(steps[i]);
                }
            }
            return new Instance(this, kept);
        }
    }
}
