package dev.bellman.core.config;

import com.google.common.base.Ascii;
import dev.bellman.api.InvalidInputException;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the settings under which state was stored differ from the present ones. */
public record SettingChanges(Layer before, Layer after) {
    /** The keys that learning does not read. */
    private static final Pattern BESIDE_LEARNING = Pattern.compile(
            "steps|budget_steps|stop_at_pass_mark|pass_mark|threads|isolation.(hang_seconds|copies_per_worker)|(eval|checkpoint|backend)\\..*");

    private static final Pattern OF_EPISODES = Pattern.compile("seed|env\\..*");
    private static final String MISFIT = "The stored state does not fit these settings";

    /** Settings as plain data, by dotted key. */
    public static Layer flatten(Map<String, @Nullable Object> plain) {
        return Layer.of(Value.of(plain, Origin.of("the run")));
    }

    /** The changes that may keep a stored policy from loading. */
    public static SettingChanges ofPolicy(AgentConfig stored, AgentConfig present) {
        return new SettingChanges(
                flatten(stored.plain()).filter(key -> key.matches("(algorithm|network|preprocessors).*")),
                flatten(present.plain()));
    }

    /** The changes that alter what is learned, each in words. */
    public List<String> toLearning() {
        return describe(BESIDE_LEARNING.asMatchPredicate().negate());
    }

    /** The changes after which the same actions may give another episode. */
    public List<String> toEpisodes() {
        return describe(OF_EPISODES.asMatchPredicate());
    }

    /** Runs {@code restoring}. If the stored state does not fit, the refusal names the settings that changed. */
    public static <T> T naming(Supplier<SettingChanges> changes, Supplier<T> restoring) {
        try {
            return restoring.get();
        } catch (InvalidInputException e) {
            String message = String.valueOf(e.getMessage());
            throw message.startsWith(MISFIT)
                    ? new InvalidInputException(changes.get().misfit(message), e)
                    : e;
        }
    }

    private String misfit(String detail) {
        List<String> certain = describe(key -> key.equals("copies") || key.equals("algorithm.id"));
        List<String> causes = certain.isEmpty() ? toLearning() : certain;
        if (causes.isEmpty()) {
            return detail
                    + ". No setting that shapes it was changed, so the code of the environment or of another part has.";
        }
        return MISFIT + ": " + String.join("; ", causes) + ". Leave out "
                + (causes.size() == 1 ? "that change" : "the changes that alter a size") + ", or train a new run.";
    }

    /** A key that only one side has came with another plugin, whose id says so, or with another release. */
    private List<String> describe(Predicate<String> keys) {
        return after.values().keySet().stream()
                .filter(keys)
                .filter(key -> before.get(key).isPresent() && !text(before, key).equals(text(after, key)))
                .map(key -> key + " was " + text(before, key) + " and is now " + text(after, key))
                .map(change -> Ascii.truncate(change, 300, "..."))
                .toList();
    }

    private static String text(Layer layer, String key) {
        return String.valueOf(layer.get(key).orElseThrow().plain());
    }
}
