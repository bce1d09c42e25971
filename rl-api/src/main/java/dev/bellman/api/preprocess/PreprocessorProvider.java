package dev.bellman.api.preprocess;

import dev.bellman.api.plugin.Provider;
import dev.bellman.api.space.Space;

/**
 * Makes preprocessors. Its settings are those of an entry in the list {@code preprocessors}.
 *
 * @param <S> the settings record
 */
public interface PreprocessorProvider<S extends Record> extends Provider<S> {
    /** Throws {@link dev.bellman.api.InvalidInputException}, with the reason, if it cannot take {@code input}. */
    Preprocessor<?, ?> create(S settings, Space<?> input);
}
