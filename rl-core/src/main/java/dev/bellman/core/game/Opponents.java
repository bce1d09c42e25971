package dev.bellman.core.game;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.settings.Suggestions;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The opponents that a game offers by name. */
public final class Opponents {
    private Opponents() {}

    /** The name of the one that a run's policies are scored against, or the path of its policy, in a game of several teams. */
    public static Optional<String> chosen(Configuration configuration) {
        List<String> all = configuration.evaluated().opponents();
        Optional<String> given = configuration.run().eval().against();
        if (given.isPresent() && !all.contains(given.get()) && (all.isEmpty() || !new File(given.get()).exists())) {
            String game = configuration.evaluated().name();
            throw new InvalidInputException(
                    all.isEmpty()
                            ? game + " is not a game of several teams, so there is nobody to play against."
                            : game + " has no opponent " + Suggestions.quote(given.get())
                                    + ", and no run or policy has that path. Its opponents are: "
                                    + String.join(", ", all) + ".");
        }
        return given.or(() -> all.stream().skip(all.size() > 1 ? 1 : 0).findFirst());
    }

    /** That one, which the caller closes. */
    public static Optional<Contestant> open(Configuration configuration) {
        return chosen(configuration)
                .map(name -> configuration.evaluated().opponents().contains(name)
                        ? Contestant.named(name)
                        : load(Path.of(name), configuration));
    }

    /** A stored policy may use the built-in plugins, and those of the run that plays it. */
    private static Contestant load(Path path, Configuration configuration) {
        Catalog catalog = Catalog.builtIn();
        for (PluginConfig<?> used : configuration.agentConfig().choices()) {
            catalog = catalog.with(used.provider());
        }
        SavedPolicy saved = SavedPolicy.read(path, catalog, List.of());
        Spaces spaces = configuration.evaluated().spaces();
        if (!saved.agentConfig().spaces().fits(spaces)) {
            throw new InvalidInputException("The opponent " + path + " was trained for "
                    + saved.agentConfig().spaces() + ", but this game has " + spaces);
        }
        boolean samples = configuration.run().eval().sample().orElse(saved.samples());
        return new FrozenPolicy(
                new SavedPolicy(saved.agentConfig().withSpaces(spaces), saved.state(), samples).load(1));
    }
}
