package dev.bellman.env.remote;

import dev.bellman.api.plugin.Setting;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys under {@code env} for {@code gym}. */
public record GymSettings(
        @Setting(
                doc =
                        "Any id that gymnasium.make takes, such as Hopper-v5, or MODULE:ID for one that a module of yours registers.")
        String name,

        @Setting(
                doc =
                        "The keyword arguments of gymnasium.make. A value that reads as JSON or as a Python literal is passed as that.")
        Map<String, @Nullable Object> arguments,

        @Setting(
                min = 1,
                max = 4096,
                doc =
                        "The Python processes that share the copies; null means one for every 4 copies, up to one for each core. Results do not depend on it.")
        Optional<Integer> workers,

        @Setting(value = "300", min = 0.1, doc = "How long a Python process may take to answer before it is replaced.")
        double hangSeconds) {}
