package dev.bellman.core.settings;

import dev.bellman.api.InvalidInputException;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.YamlText;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Collects what is wrong with some settings, so that all of it is reported at once. */
public final class Problems {
    private static final int MOST_SHOWN = 30;

    private final Set<String> messages = new LinkedHashSet<>();

    public void add(String message) {
        messages.add(message.replace(String.valueOf(YamlText.NO_BREAK_SPACE), "<no-break space>"));
    }

    public void add(String key, Origin origin, String message) {
        add(key + " (" + origin + "): " + message);
    }

    public int count() {
        return messages.size();
    }

    /** Throws an {@link InvalidInputException} that lists the problems, if there are any. */
    public void throwIfAny() {
        if (count() == 1) {
            throw new InvalidInputException(messages.iterator().next());
        }
        if (count() > 1) {
            throw new InvalidInputException(messages.stream()
                    .limit(MOST_SHOWN)
                    .collect(Collectors.joining(
                            "\n  ",
                            "The settings have " + count() + " problems:\n  ",
                            count() > MOST_SHOWN ? "\n  ..." : "")));
        }
    }
}
