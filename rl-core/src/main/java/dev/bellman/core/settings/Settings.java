package dev.bellman.core.settings;

import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.util.List;
import java.util.Optional;

/** Makes a settings record directly, for tests and for programs that call a provider themselves. */
public final class Settings {
    private Settings() {}

    /** The record's defaults, overridden by {@code yaml}. Throws {@link dev.bellman.api.InvalidInputException} for bad ones. */
    public static <S extends Record> S of(Class<S> type, String yaml) {
        Problems problems = new Problems();
        Optional<S> settings =
                Schema.of(type).bind(Layer.parse(yaml, Origin.of("given settings")), "", List.of(), problems);
        problems.throwIfAny();
        return settings.orElseThrow();
    }

    public static <S extends Record> S defaults(Class<S> type) {
        return of(type, "");
    }
}
