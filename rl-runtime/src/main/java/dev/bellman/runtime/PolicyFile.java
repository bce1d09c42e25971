package dev.bellman.runtime;

import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.runtime.program.Decoder;
import dev.bellman.runtime.program.HeadKind;
import dev.bellman.runtime.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The content of a policy file, in its order. A number that names a value is that of the {@link #program}. */
final class PolicyFile {
    /** Of scores, {@code deviation} is the same value as {@code output}. */
    record Head(HeadKind kind, int output, int deviation) {}

    /** An input that starts each episode as zeros, and then holds what {@code next} was at the step before. */
    record Memory(int input, int next) {}

    final Map<String, String> metadata;
    final long seed;
    final boolean samples;
    final double epsilon;
    final boolean masked;
    final Space<?> observations;
    final ActionSpace<?> actions;
    final Program program;
    final int observationInput;
    final List<Memory> memories = new ArrayList<>();
    /** Whether there is a head for each part of a record action, rather than one for the whole action. */
    final boolean byParts;
    /** With {@link #byParts}, the parts chosen so far. */
    final int partsInput;

    final List<Head> heads = new ArrayList<>();

    PolicyFile(Decoder in) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (int left = in.length(); left > 0; left--) {
            texts.put(in.text(), in.text());
        }
        metadata = Collections.unmodifiableMap(texts);
        seed = in.longValue();
        samples = in.flag();
        epsilon = in.doubleValue();
        masked = in.flag();
        observations = StoredSpaces.read(in);
        actions = (ActionSpace<?>) StoredSpaces.read(in);
        program = new Program(in);
        observationInput = input(in, observations.shape().size());
        for (int left = in.length(); left > 0; left--) {
            int next = in.count(Integer.MAX_VALUE);
            memories.add(new Memory(input(in, program.size(next)), next));
        }
        byParts = in.flag();
        partsInput = byParts ? input(in, actions.shape().size()) : -1;
        for (int left = in.length(); left > 0; left--) {
            heads.add(new Head(in.choice(HeadKind.values()), in.count(Integer.MAX_VALUE), in.count(Integer.MAX_VALUE)));
        }
    }

    private int input(Decoder in, int size) {
        int value = in.count(Integer.MAX_VALUE);
        if (program.isConstant(value) || program.size(value) != size) {
            throw new IllegalArgumentException("value " + value + " is no input of " + size + " floats");
        }
        return value;
    }
}
