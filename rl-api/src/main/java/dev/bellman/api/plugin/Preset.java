package dev.bellman.api.plugin;

/**
 * Settings that an environment or an algorithm recommends. They override the defaults, and a user's file and command line override them.
 *
 * @param name what {@code --preset} chooses it by; those called {@link #DEFAULT} apply when none is chosen
 * @param algorithm the algorithm's id, or {@link #ANY} for settings that lie under every preset of every algorithm
 * @param yaml the settings, as in a file for {@code rl train --config}
 */
public record Preset(String name, String algorithm, String yaml) {
    public static final String DEFAULT = "default";
    public static final String ANY = "*";

    /** The default preset for one algorithm. */
    public static Preset of(String algorithm, String yaml) {
        return new Preset(DEFAULT, algorithm, yaml);
    }

    /** Settings for every algorithm and preset. */
    public static Preset common(String yaml) {
        return of(ANY, yaml);
    }
}
