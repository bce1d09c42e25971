package dev.bellman.runtime;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.runtime.program.Decoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A policy from {@code rl export RUN --out FILE.policy}. Any number of threads may call it. It takes raw observations, and samples or
 * explores if the run's policy did. Whatever is wrong with a file, an observation or a mask is an {@link IllegalArgumentException} that says what.
 *
 * @param <O> an observation: a record, {@code Map}, {@code Integer}, {@code float[]} or {@code byte[]}
 * @param <A> an action: a record, {@code Map}, {@code Integer} or {@code float[]}
 */
public final class PortablePolicy<O, A> {
    /** An actor that threads take in turn. Each tries its own slot first, so they seldom meet. */
    private static final class Slot<O, A> {
        final AtomicInteger taken = new AtomicInteger();

        @Nullable
        PortableActor<O, A> actor;
    }

    private final PolicyFile file;
    private final Space<?> observations;
    private final ActionSpace<?> actions;
    private final boolean greedy;
    private final List<Slot<O, A>> slots = new ArrayList<>();
    private final AtomicInteger actors = new AtomicInteger();

    private PortablePolicy(PolicyFile file, Space<?> observations, ActionSpace<?> actions, boolean greedy) {
        this.file = file;
        this.observations = observations;
        this.actions = actions;
        this.greedy = greedy;
        for (int left = 4 * Runtime.getRuntime().availableProcessors(); left > 0; left--) {
            slots.add(new Slot<>());
        }
    }

    /**
     * Loads a file, and checks that its policy has these types. A record needs the components that the policy was trained on, in their
     * order, and no annotations.
     *
     * @throws UncheckedIOException if the file cannot be read
     */
    public static <O, A> PortablePolicy<O, A> load(Path file, Class<O> observationType, Class<A> actionType) {
        try (InputStream in = Files.newInputStream(file)) {
            return typed(read(in, file.toString()), observationType, actionType);
        } catch (IOException e) {
            String reason = e instanceof NoSuchFileException ? "there is no such file" : e.toString();
            throw new UncheckedIOException("Cannot read " + file + ": " + reason, e);
        }
    }

    /** Likewise from a stream, such as a resource. It reads to the end, and leaves the stream open. */
    public static <O, A> PortablePolicy<O, A> load(InputStream in, Class<O> observationType, Class<A> actionType) {
        try {
            return typed(
                    read(Objects.requireNonNull(in, "The stream is null"), "The policy"), observationType, actionType);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the policy: " + e, e);
        }
    }

    /** The action for an observation. Unless a space is a record, it allocates nothing but a continuous action's array. */
    public A act(O observation) {
        return choose(observation, null, null);
    }

    /** The action for an observation, among the discrete actions that {@code legal} allows. */
    public A act(O observation, IntPredicate legal) {
        return choose(observation, Objects.requireNonNull(legal), null);
    }

    /** The record action for an observation, among those that {@code legal} allows. */
    public A actWithin(O observation, Constraint<A> legal) {
        return choose(observation, null, Objects.requireNonNull(legal));
    }

    /** An actor for one stream of episodes, which a policy that {@link #remembers} needs. The seed decides what it draws. */
    public PortableActor<O, A> newActor(long seed) {
        return new PortableActor<>(file, observations, actions, greedy, seed);
    }

    /** Whether it has a history or a recurrent network, so that only a {@link #newActor} can act. */
    public boolean remembers() {
        return !file.memories.isEmpty();
    }

    /** This policy without chance: it always takes its most likely legal action. */
    public PortablePolicy<O, A> greedy() {
        return new PortablePolicy<>(file, observations, actions, true);
    }

    /** Where the policy came from: {@code algorithm}, {@code bellman_version} and {@code weights_sha256}. */
    public Map<String, String> metadata() {
        return file.metadata;
    }

    @Override
    public String toString() {
        return "PortablePolicy from " + observations + " to " + actions;
    }

    private static PolicyFile read(InputStream in, String name) throws IOException {
        try {
            PolicyFile file = new PolicyFile(new Decoder(in));
            new PortableActor<>(file, file.observations, file.actions, true, 0).probe();
            return file;
        } catch (Decoder.Refusal e) {
            throw new IllegalArgumentException(name + " " + e.getMessage(), e);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(name + " is damaged: " + e, e);
        }
    }

    private static <O, A> PortablePolicy<O, A> typed(PolicyFile file, Class<O> observationType, Class<A> actionType) {
        try {
            return new PortablePolicy<>(
                    file,
                    StoredSpaces.typed(file.observations, observationType, "takes"),
                    (ActionSpace<?>) StoredSpaces.typed(file.actions, actionType, "gives"),
                    false);
        } catch (BellmanException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private A choose(O observation, @Nullable IntPredicate mask, @Nullable Constraint<A> constraint) {
        if (remembers()) {
            throw new IllegalStateException(
                    "This policy remembers earlier observations, so each stream of episodes needs its own newActor(seed)");
        }
        Slot<O, A> slot = take();
        try {
            if (slot.actor == null) {
                slot.actor = newActor(Rng.derive(file.seed, actors.getAndIncrement()));
            }
            return unshared(slot.actor.choose(observation, mask, constraint));
        } finally {
            slot.taken.lazySet(0);
        }
    }

    private Slot<O, A> take() {
        int home = (int) (Thread.currentThread().getId() % slots.size());
        for (int i = 0; i < slots.size(); i++) {
            Slot<O, A> slot = slots.get((home + i) % slots.size());
            if (slot.taken.compareAndSet(0, 1)) {
                return slot;
            }
        }
        return new Slot<>();
    }

    @SuppressWarnings("unchecked") // A copy of an action has the action's type.
    private static <A> A unshared(A action) {
        return action instanceof float[] reused ? (A) reused.clone() : action;
    }
}
