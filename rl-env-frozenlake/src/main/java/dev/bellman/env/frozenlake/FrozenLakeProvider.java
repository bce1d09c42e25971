package dev.bellman.env.frozenlake;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Map;

/** Offers {@code frozenlake}. */
public final class FrozenLakeProvider implements EnvironmentProvider<FrozenLakeSettings> {
    /** Each episode is won or lost, so it takes many to tell two policies apart. */
    private static final String MANY_EPISODES = "eval: {every_steps: 20_000, episodes: 500, final_episodes: 5000}\n";

    @Override
    public String id() {
        return "frozenlake";
    }

    @Override
    public String description() {
        return "Cross a grid of slippery ice without falling into a hole";
    }

    @Override
    public Class<FrozenLakeSettings> settings() {
        return FrozenLakeSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("FrozenLake-v1", Map.of("map", "4x4"), "FrozenLake8x8-v1", Map.of("map", "8x8"));
    }

    @Override
    public List<Preset> presets() {
        // No return exceeds 1, so Q-learning tries every way until it is known to be worse, even on a map where a
        // random walk would never reach the goal. Later, more random actions sharpen the values of close seconds.
        // It runs to its budget, since a policy can pass and still be far from optimal.
        return List.of(
                Preset.of("q-learning", """
                algorithm:
                  initial_value: 1
                  epsilon: 0.1 to 0.4 over 3000000 steps
                  learning_rate_decay_updates: 60
                eval.every_steps: 0
                """),
                Preset.of("dqn", MANY_EPISODES + """
                        budget_steps: 300_000
                        algorithm:
                          return_steps: 1
                          target_every_steps: 200
                          epsilon: 1 to 0.2 over 20000 steps
                          network.hidden: [64]
                          optimizer.learning_rate: 0.001 to 0.0001 over 50000 steps
                        """),
                new Preset("online", "dqn", MANY_EPISODES + """
                        algorithm:
                          replay: false
                          target_every_steps: 0
                          dueling: false
                          offset_rate: 0
                          epsilon: 1 to 0.1 over 100000 steps
                          network.hidden: []
                          optimizer: {method: sgd, momentum: 0, learning_rate: 0.02 to 0.002 over 300000 steps}
                        """),
                Preset.of("pqn", MANY_EPISODES + """
                        algorithm: {lambda: 0.3, epsilon: 0.3, exploration_hold_steps: 1, optimizer.learning_rate: 0.0003}
                        """),
                Preset.of("reinforce", MANY_EPISODES + """
                        algorithm: {episodes_per_update: 32, entropy_weight: 0.05, optimizer.learning_rate: 0.003}
                        """),
                Preset.of("a2c", MANY_EPISODES + "algorithm: {gae_lambda: 0.8, entropy_weight: 0.005}"),
                Preset.of("ppo", MANY_EPISODES + """
                        algorithm: {gae_lambda: 0.8, entropy_weight: 0.01, epochs: 4, max_growth: 1, target_kl: 0, standardize_values: false}
                        """));
    }

    @Override
    public FrozenLakeSettings resolve(FrozenLakeSettings settings) {
        return new FrozenLakeSettings(Maps.read(settings.map()).toString(), settings.slippery());
    }

    @Override
    public FrozenLake create(FrozenLakeSettings settings) {
        return new FrozenLake(settings);
    }
}
