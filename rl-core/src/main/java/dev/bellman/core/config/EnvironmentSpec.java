package dev.bellman.core.config;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.Modelled;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.event.BaselineScore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chosen environment, with what one copy of it said about itself.
 *
 * @param modelled whether it gives its transition model
 * @param environments the open copies, at first the one that was asked
 */
public record EnvironmentSpec(
        PluginConfig<EnvironmentProvider<Record>> choice,
        Spaces spaces,
        boolean modelled,
        OptionalInt stepLimit,
        OptionalDouble passMark,
        Optional<Benchmarked.Baseline> baseline,
        EnvironmentPool environments) {
    static EnvironmentSpec probe(PluginConfig<EnvironmentProvider<Record>> chosen, EnvironmentFactory factory) {
        PluginConfig<EnvironmentProvider<Record>> choice =
                new PluginConfig<>(chosen.plugin(), chosen.make(EnvironmentProvider::resolve));
        EnvironmentPool pool = new EnvironmentPool(choice, factory);
        try {
            return pool.use(copy -> choice.make((_, _) -> new EnvironmentSpec(
                    choice,
                    Spaces.of(copy),
                    copy instanceof Modelled,
                    copy.stepLimit(),
                    copy.passMark(),
                    copy instanceof Benchmarked published ? published.baseline() : Optional.empty(),
                    pool)));
        } catch (BellmanException e) {
            pool.close();
            throw e;
        }
    }

    /** The environment's id, or its name of the form {@code ID:VARIANT} if one fits these settings. */
    public String name() {
        Map<String, @Nullable Object> settings = choice.plain();
        return choice.provider().aliases().entrySet().stream()
                .filter(alias -> alias.getKey().startsWith(choice.id() + ":")
                        && settings.entrySet().containsAll(alias.getValue().entrySet()))
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> choice.provider().variantKey().map(key -> choice.id() + ":" + settings.get(key)))
                .orElse(choice.id());
    }

    /** A new copy, which the caller closes. */
    public Environment<?, ?> newEnvironment() {
        return environments.factory().create(choice);
    }

    /** The dynamics of an environment that is {@link #modelled}. */
    public TransitionModel model() {
        return environments.use(copy -> choice.make((_, _) -> ((Modelled) copy).model()));
    }

    /** Random play, and then the game's own opponents by name. Empty unless it is a game of several teams. */
    public List<String> opponents() {
        if (!spaces.isCompetitive()) {
            return List.of();
        }
        Set<String> own = environments.use(copy -> choice.make((_, _) ->
                new TreeSet<>(((GameEnvironment<?, ?>) copy).game().opponents().keySet())));
        return Stream.concat(Stream.of(BaselineScore.RANDOM), own.stream())
                .distinct()
                .toList();
    }
}
