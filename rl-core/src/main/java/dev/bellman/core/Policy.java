package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Masked;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.wiring.Wiring;
import dev.bellman.store.OutputFile;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A trained policy, which needs neither its learner nor its environment. Any number of threads may call it. It acts as the
 * settings {@code eval.sample} and {@code eval.epsilon} say, on raw observations: its preprocessors are inside.
 *
 * @param <O> an observation: a record, {@code Integer}, {@code float[]} or {@code byte[]}
 * @param <A> an action: a record, {@code Integer} or {@code float[]}
 */
public final class Policy<O, A> {
    private final SavedPolicy saved;
    private final List<Module> modules;
    private final AtomicLong actors = new AtomicLong();

    /** Idle actors. A thread looks in its own slot first, so callers seldom meet and virtual threads cost nothing. */
    private final AtomicReferenceArray<@Nullable Actor<O, A>> idle =
            new AtomicReferenceArray<>(4 * Runtime.getRuntime().availableProcessors());

    /** The modules may replace the algorithm, and with it the graph that the weights belong to. */
    Policy(SavedPolicy saved, List<Module> modules) {
        this.saved = saved;
        this.modules = List.copyOf(modules);
    }

    /** Loads a policy file, or the policy that a run folder delivers, and checks that it has these types. Records need the
     * fields that it was trained on, though their lists may have other bounds.
     */
    public static <O, A> Policy<O, A> load(Path path, Class<O> observationType, Class<A> actionType) {
        Policy<O, A> policy = read(path, Catalog.builtIn(), List.of(), List.of());
        return policy.typed(observationType, actionType);
    }

    /** This policy for values of these types, which it checks as {@link #load} does. */
    public <P, B> Policy<P, B> typed(Class<P> observationType, Class<B> actionType) {
        Spaces stored = saved.agentConfig().spaces();
        Space<?> observations = space(stored.observations(), observationType);
        if (observationType == javaType(observations) && !stored.sees(observations)) {
            throw new InvalidInputException(
                    "The policy was trained for " + stored + ", not for observations " + observations);
        }
        Spaces spaces = new Spaces(
                observations, (ActionSpace<?>) space(stored.actions(), actionType), stored.masked(), stored.game());
        if (observationType != javaType(spaces.observations()) || actionType != javaType(spaces.actions())) {
            throw new InvalidInputException(
                    "The policy takes " + javaType(spaces.observations()).getSimpleName() + " and gives "
                            + javaType(spaces.actions()).getSimpleName() + ", not " + observationType.getSimpleName()
                            + " and " + actionType.getSimpleName());
        }
        return in(spaces);
    }

    /** This policy for spaces that fit those it was trained in. */
    <P, B> Policy<P, B> in(Spaces spaces) {
        Spaces stored = saved.agentConfig().spaces();
        if (!stored.fits(spaces)) {
            throw new InvalidInputException("The policy was trained for " + stored + ", not for " + spaces);
        }
        return new Policy<>(
                new SavedPolicy(saved.agentConfig().withSpaces(spaces), saved.state(), saved.samples()), modules);
    }

    boolean hasRecords() {
        Spaces spaces = saved.agentConfig().spaces();
        return spaces.observations() instanceof RecordSpace || spaces.actions() instanceof RecordSpace;
    }

    static <O, A> Policy<O, A> read(Path path, Catalog catalog, List<Layer> overrides, List<Module> modules) {

        Policy<O, A> policy = new Policy<>(SavedPolicy.read(path, catalog, overrides), modules);
        if (!overrides.isEmpty()) {
            SettingChanges.naming(
                            () -> SettingChanges.ofPolicy(
                                    SavedPolicy.read(path, catalog, List.of()).agentConfig(),
                                    policy.saved.agentConfig()),
                            () -> policy.newActor(0))
                    .close();
        }
        return policy;
    }

    /** The action for an observation. A continuous action is a new array; otherwise nothing is allocated. */
    public A act(O observation) {
        return act(observation, Actor.NO_MASK);
    }

    /** The action for an observation, among those that {@code legal} allows. */
    @SuppressWarnings("unchecked") // A copy of an action has the action's type.
    public A act(O observation, Masked legal) {
        int home = home();
        Actor<O, A> actor = borrow(home);
        try {
            A action = actor.act(observation, legal);
            return action instanceof float[] reused ? (A) reused.clone() : action;
        } finally {
            giveBack(home, actor);
        }
    }

    /** The record action for an observation, among those that {@code legal} allows. */
    public A actWithin(O observation, Constrained<A> legal) {
        int home = home();
        Actor<O, A> actor = borrow(home);
        try {
            return actor.actWithin(observation, legal);
        } finally {
            giveBack(home, actor);
        }
    }

    /** An actor for one stream of episodes, which a policy with a history or a recurrent network needs. The caller closes it. */
    public Actor<O, A> newActor(long seed) {
        return new Actor<>(saved.load(Wiring.algorithm(saved.agentConfig(), modules), 1), seed);
    }

    /** Writes the policy as one file, which {@link #load} reads. It replaces only an earlier policy, and never a run's own. */
    public void save(Path file) {
        OutputFile.POLICY.check(file, "Policy.save");
        saved.write(file);
    }

    private int home() {
        return (int) (Thread.currentThread().threadId() % idle.length());
    }

    private static Space<?> space(Space<?> stored, Class<?> type) {
        return stored instanceof RecordSpace && type.isRecord() ? Space.of(type.asSubclass(Record.class)) : stored;
    }

    private Actor<O, A> borrow(int home) {
        for (int i = 0; i < idle.length(); i++) {
            Actor<O, A> actor = idle.getAndSet((home + i) % idle.length(), null);
            if (actor != null) {
                return actor;
            }
        }
        Actor<O, A> actor = newActor(Rng.derive(saved.agentConfig().run().seed(), actors.getAndIncrement()));
        if (actor.remembers()) {
            actor.close();
            throw new IllegalStateException(
                    "This policy remembers earlier observations, so each stream of episodes needs its own newActor(seed)");
        }
        return actor;
    }

    private void giveBack(int home, Actor<O, A> actor) {
        for (int i = 0; i < idle.length(); i++) {
            if (idle.compareAndSet((home + i) % idle.length(), null, actor)) {
                return;
            }
        }
        actor.close();
    }

    private static Class<?> javaType(Space<?> space) {
        return switch (space) {
            case Discrete _ -> Integer.class;
            case Box _ -> float[].class;
            case Bytes _ -> byte[].class;
            case RecordSpace<?> record -> record.javaType();
        };
    }
}
