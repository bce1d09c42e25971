package dev.bellman.env.cartpole;

import dev.bellman.api.env.EnvironmentProvider;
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
    public CartPole create(CartPoleSettings settings) {
        return new CartPole(settings.version());
    }
}
