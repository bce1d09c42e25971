package dev.bellman.report;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One run of a sweep, which has either a mean return or a reason for having none.
 *
 * @param setting the value of each swept key as text, in the order of the table's columns
 * @param task the name of its task, which is empty if the sweep has only one
 */
public record Trial(
        String task,
        Map<String, String> setting,
        long seed,
        Path runFolder,
        OptionalDouble meanReturn,
        Optional<String> failure) {
    public Trial {
        setting = Collections.unmodifiableMap(new LinkedHashMap<>(setting));
        if (meanReturn.isPresent() == failure.isPresent()) {
            throw new IllegalArgumentException("A trial has either a mean return or a failure");
        }
    }

    public static Trial finished(Map<String, String> setting, long seed, Path runFolder, double meanReturn) {
        return Double.isFinite(meanReturn)
                ? new Trial("", setting, seed, runFolder, OptionalDouble.of(meanReturn), Optional.empty())
                : failed(setting, seed, runFolder, "the mean return is " + meanReturn);
    }

    public Trial inTask(String name) {
        return new Trial(name, setting, seed, runFolder, meanReturn, failure);
    }

    public static Trial failed(Map<String, String> setting, long seed, Path runFolder, String reason) {
        return new Trial("", setting, seed, runFolder, OptionalDouble.empty(), Optional.of(reason));
    }
}
