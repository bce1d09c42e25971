package dev.bellman.api.env;

import java.util.Map;
import java.util.function.Function;

/**
 * An environment that offers hand-written rules, which are scored on the same episodes as the policy.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public interface Baselines<O, A> {
    /**
     * Rules by name, from an observation to a legal action. Each plays on the copy that gave it, and changes nothing there. Bellman
     * asks again after each reset, so a rule may keep notes for one episode.
     */
    Map<String, Function<O, A>> baselines();
}
