package dev.bellman.nn;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.plugin.Setting;
import java.util.List;

/** The shape of a {@link Trunk}. An algorithm nests this record in its own settings. */
public record NetworkSettings(
        @Setting(
                value = "[64, 64]",
                min = 1,
                max = 65_536,
                doc = "The width of each dense layer; none gives a linear network.")
        List<Integer> hidden,

        @Setting(value = "relu", doc = "The activation of every layer.")
        Activation activation,

        @Setting(
                value = "[32, 64, 64]",
                min = 1,
                max = 4096,
                doc = "The filters of each convolution, which images pass first.")
        List<Integer> filters,

        @Setting(value = "[8, 4, 3]", min = 1, doc = "The side of each convolution's kernel, in pixels.")
        List<Integer> kernels,

        @Setting(value = "[4, 2, 1]", min = 1, doc = "The stride of each convolution, in pixels.")
        List<Integer> strides,

        @Setting(value = "orthogonal", doc = "How the weights start.")
        Initialization initialization,

        @Setting(
                value = "true",
                doc = "Whether vectors are standardised by the mean and deviation seen in training, outliers aside.")
        boolean standardize,

        @Setting(
                value = "log",
                ifNotStored = "clip",
                doc =
                        "What standardising does to far values: log compresses them past 3 deviations, clip cuts them at 10.")
        Tails tails,

        @Setting(
                value = "false",
                doc = "Whether each layer is normalised before its activation; a convolution is, over its channels.")
        boolean layerNorm,

        @Setting(
                value = "none",
                doc = "A layer after the dense ones that remembers the episode; for the policy gradients and pqn.")
        Recurrent recurrent,

        @Setting(value = "64", min = 1, max = 4096, doc = "The width of the recurrent layer's state.")
        int recurrentWidth,

        @Setting(
                value = "64",
                min = 1,
                max = 1024,
                doc = "The most steps that gradients flow back through the recurrent layer.")
        int sequenceSteps,

        @Setting(
                value = "unit",
                doc =
                        "How an image's bytes are scaled: unit is from 0 to 1; centred is from -4 to 4, and suits the preprocessor background.")
        Pixels pixels) {
    /** The scales of an image's bytes. */
    public enum Pixels {
        UNIT,
        CENTRED
    }

    /** The kinds of recurrent layer. */
    public enum Recurrent {
        NONE,
        GRU
    }

    /** What becomes of standardised values far from the mean. */
    public enum Tails {
        LOG,
        CLIP
    }

    /** The kinds of first weights: {@link Layers#orthogonal} and {@link Layers#uniform}. */
    public enum Initialization {
        ORTHOGONAL,
        UNIFORM
    }

    public NetworkSettings {
        if (kernels.size() != filters.size() || strides.size() != filters.size()) {
            throw new IllegalArgumentException(
                    "filters, kernels and strides must list the same number of convolutions");
        }
        hidden = List.copyOf(hidden);
        filters = List.copyOf(filters);
        kernels = List.copyOf(kernels);
        strides = List.copyOf(strides);
    }

    /** With the defaults for all else. */
    public NetworkSettings(
            List<Integer> hidden,
            Activation activation,
            List<Integer> filters,
            List<Integer> kernels,
            List<Integer> strides,
            Initialization initialization,
            boolean standardize) {
        this(
                hidden,
                activation,
                filters,
                kernels,
                strides,
                initialization,
                standardize,
                Tails.LOG,
                false,
                Recurrent.NONE,
                64,
                64,
                Pixels.UNIT);
    }

    public boolean isRecurrent() {
        return recurrent != Recurrent.NONE;
    }

    /** The floats that a trunk carries from step to step; 0 unless it is recurrent. */
    public int stateWidth() {
        return isRecurrent() ? recurrentWidth : 0;
    }

    /** The length of the equal sequences into which so many consecutive steps are cut for learning; 1 unless it is recurrent. */
    public int sequenceLength(int steps) {
        return isRecurrent() ? Math.ceilDiv(steps, Math.ceilDiv(steps, sequenceSteps)) : 1;
    }

    /** For the settings of an algorithm that replays single steps. Throws {@link IllegalArgumentException} if it is recurrent. */
    public void refuseRecurrent(String algorithm, String fitting) {
        if (isRecurrent()) {
            throw new IllegalArgumentException(
                    algorithm + " replays single steps, so it cannot take network.recurrent. Use " + fitting
                            + ", or the preprocessor history");
        }
    }
}
