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
        boolean layerNorm) {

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

    /** Without layer norm. */
    public NetworkSettings(
            List<Integer> hidden,
            Activation activation,
            List<Integer> filters,
            List<Integer> kernels,
            List<Integer> strides,
            Initialization initialization,
            boolean standardize,
            Tails tails) {
        this(hidden, activation, filters, kernels, strides, initialization, standardize, tails, false);
    }

    /** With the default tails. */
    public NetworkSettings(
            List<Integer> hidden,
            Activation activation,
            List<Integer> filters,
            List<Integer> kernels,
            List<Integer> strides,
            Initialization initialization,
            boolean standardize) {
        this(hidden, activation, filters, kernels, strides, initialization, standardize, Tails.LOG);
    }
}
