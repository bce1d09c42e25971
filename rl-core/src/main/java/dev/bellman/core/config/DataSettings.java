package dev.bellman.core.config;

import dev.bellman.api.plugin.Setting;
import dev.bellman.core.settings.Settings;
import dev.bellman.core.table.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A log of decisions: where it comes from, and which of its columns is which. The columns hold for {@code prefill} too. */
public record DataSettings(
        @Setting(doc = "The log to learn from: a CSV, Parquet or Arrow file, or a folder of them.")
        Optional<Path> file,

        @Setting(doc = "In place of a file: the baseline whose play in the environment is the log.")
        Optional<String> rule,

        @Setting(value = "100_000", min = 1, max = 2e9, doc = "The steps that the rule plays, in whole episodes.")
        long ruleSteps,

        @Setting(
                value = "[]",
                doc = "The columns of the observation; none means observation, or those named as a record's fields.")
        List<String> observation,

        @Setting(
                value = "[]",
                doc = "The columns of the action; none means action, or those named as a record's fields.")
        List<String> action,

        @Setting(doc = "The column of the reward; null means reward, if there is one.")
        Optional<String> reward,

        @Setting(doc = "The column that says which episode a row belongs to; null means episode, if there is one.")
        Optional<String> episode,

        @Setting(doc = "The column that is true where the task itself ended; null means terminated, if there is one.")
        Optional<String> terminated,

        @Setting(doc = "The column that is true where an episode was cut short; null means truncated, if there is one.")
        Optional<String> truncated,

        @Setting(doc = "The column of the time until the next decision; null means elapsed, if there is one.")
        Optional<String> elapsed,

        @Setting(
                value = "[]",
                doc =
                        "The columns of the next observation; none means next_observation, or else the episode's next row.")
        List<String> nextObservation,

        @Setting(
                value = "[]",
                doc = "The columns that are true where an action was legal; none means action_mask, if there is one.")
        List<String> actionMask,

        @Setting(
                value = "[]",
                doc =
                        "The word for each discrete action, from action 0 on. Without an environment, none means the log's words in alphabetical order.")
        List<String> actionLabels,

        @Setting(
                doc =
                        "Without an environment: whether actions are real numbers; null means unless all are whole and few.")
        Optional<Boolean> continuous,

        @Setting(doc = "A CSV file's decimal mark; null means the one that its first rows show.")
        Optional<Decimal> decimal,

        @Setting(
                value = "0.1",
                min = 0,
                max = 0.5,
                doc = "The share of episodes that are measured on, and not learned from.")
        double heldOut,

        @Setting(
                min = 0,
                doc =
                        "The updates of fitted Q evaluation, which estimates the policy's return from the log; null means 10,000, or 0 with an environment.")
        Optional<Integer> estimateUpdates) {
    /** What stands between a number's whole part and its fraction. */
    public enum Decimal {
        POINT,
        COMMA
    }

    public static final DataSettings NONE = Settings.defaults(DataSettings.class);

    public DataSettings {
        if (file.isPresent() && rule.isPresent()) {
            throw new IllegalArgumentException("a log comes from a file or from a rule, so give only one of them");
        }
        if (actionLabels.stream().map(Table::fold).distinct().count() < actionLabels.size()) {
            throw new IllegalArgumentException("action_labels has a word twice");
        }
    }

    public boolean namesLog() {
        return file.isPresent() || rule.isPresent();
    }
}
