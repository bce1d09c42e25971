package dev.bellman.env.cartpole;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import java.util.List;
import java.util.Map;

/** Offers {@code cartpole}. */
public final class CartPoleProvider implements EnvironmentProvider<CartPoleSettings> {
    @Override
    public String id() {
        return "cartpole";
    }

    @Override
    public String description() {
        return "Balance a pole by pushing its cart left or right";
    }

    @Override
    public Class<CartPoleSettings> settings() {
        return CartPoleSettings.class;
    }

    @Override
    public Map<String, Map<String, Object>> aliases() {
        return Map.of("CartPole-v0", Map.of("version", "v0"), "CartPole-v1", Map.of("version", "v1"));
    }

    @Override
    public List<Preset> presets() {
        // One push held for long topples the pole, so DQN explores step by step.
        return List.of(Preset.of("dqn", """
                        budget_steps: 300_000
                        eval: {every_steps: 2000, copies: 10}
                        algorithm.exploration_hold_steps: 1
                        """), Preset.of("ppo", "eval.every_steps: 4096"));
    }

    @Override
    public CartPole create(CartPoleSettings settings) {
        return new CartPole(settings.version());
    }
}
