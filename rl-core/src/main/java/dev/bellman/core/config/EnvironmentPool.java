package dev.bellman.core.config;

import com.google.common.collect.Sets;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.env.Vectorized;
import dev.bellman.core.collect.EnvironmentCopies;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The open copies of a run's environment. One is built only when none is idle. For one thread at a time. */
public final class EnvironmentPool {
    private final PluginConfig<EnvironmentProvider<Record>> choice;
    private final EnvironmentFactory factory;
    private final Set<AutoCloseable> open = Sets.newIdentityHashSet();
    private final Deque<Environment<?, ?>> idle = new ArrayDeque<>();
    private final ExtraSteps extraSteps = new ExtraSteps();
    private final IdentityHashMap<VectorEnvironment<?, ?>, Integer> vectorRows = new IdentityHashMap<>();
    private final List<VectorEnvironment<?, ?>> idleVectors = new ArrayList<>();
    private @Nullable Vectorized vectorized;
    private boolean exhausted;
    private boolean closed;

    EnvironmentPool(PluginConfig<EnvironmentProvider<Record>> choice, EnvironmentFactory factory) {
        this.choice = choice;
        this.factory = factory;
    }

    EnvironmentFactory factory() {
        return factory;
    }

    public ExtraSteps extraSteps() {
        return extraSteps;
    }

    /** A copy that is the caller's until it is given back. */
    public Environment<?, ?> take() {
        return idle.isEmpty() ? build() : idle.removeFirst();
    }

    public void giveBack(Environment<?, ?> copy) {
        idle.addLast(copy);
    }

    /** Rows that are the caller's until they are given back: the environment's own vector form, or else plain copies. */
    public VectorEnvironment<?, ?> take(int rows) {
        Vectorized source = vectorized;
        if (source == null) {
            return takeCopies(rows);
        }
        for (int i = 0; i < idleVectors.size(); i++) {
            if (Objects.equals(vectorRows.get(idleVectors.get(i)), rows)) {
                return idleVectors.remove(i);
            }
        }
        VectorEnvironment<?, ?> vector = choice.make((_, _) -> source.vectorize(rows));
        open.add(vector);
        vectorRows.put(vector, rows);
        return vector;
    }

    /** Likewise, but always plain copies. */
    public VectorEnvironment<?, ?> takeCopies(int rows) {
        return new EnvironmentCopies(Stream.generate(this::take).limit(rows).toList());
    }

    public void giveBack(VectorEnvironment<?, ?> rows) {
        if (rows instanceof EnvironmentCopies plain) {
            plain.copies().forEach(this::giveBack);
        } else {
            idleVectors.add(rows);
        }
    }

    /** Takes again a copy that was given back. */
    public void reclaim(Environment<?, ?> copy) {
        idle.removeIf(other -> other == copy);
    }

    /** Lends a copy to {@code job}. A closed pool builds one for the job alone. */
    public <T> T use(Function<Environment<?, ?>, T> job) {
        Environment<?, ?> copy = take();
        try {
            return job.apply(copy);
        } finally {
            giveBack(copy);
            if (closed) {
                close();
            }
        }
    }

    /** How many rows can be taken without building a plain copy. */
    public int idle() {
        return vectorized == null ? idle.size() : Integer.MAX_VALUE;
    }

    /** How many plain copies can be taken without building one. */
    public int idleCopies() {
        return idle.size();
    }

    /** Builds copies until {@code count} are idle, or until the environment refuses another. */
    public void fill(int count, Consumer<String> notices) {
        while (idle() < count && !exhausted) {
            try {
                giveBack(build());
            } catch (BellmanException e) {
                if (open.isEmpty()) {
                    throw e;
                }
                exhausted = true;
                notices.accept("Evaluation makes do with the copies that are open. " + e.getMessage());
            }
        }
    }

    /** Closes every copy, and ignores failures. */
    public void close() {
        close(_ -> {});
    }

    /** Closes every copy. A failure is only a notice, since the work is done. */
    public void close(Consumer<String> notices) {
        Set<String> failures = new TreeSet<>();
        for (AutoCloseable copy : open) {
            try {
                copy.close();
            } catch (Throwable e) {
                failures.add(
                        String.valueOf(choice.plugin().failure("to close", e).getMessage()));
            }
        }
        open.clear();
        idle.clear();
        idleVectors.clear();
        vectorRows.clear();
        closed = true;
        failures.forEach(notices);
    }

    private Environment<?, ?> build() {
        Environment<?, ?> copy = factory.create(choice);
        if (!open.add(copy)) {
            throw new InvalidInputException(
                    "The " + choice.plugin() + " gave the same object for two copies; make a new one each time");
        }
        if (copy instanceof Vectorized source) {
            vectorized = source;
        }
        return copy;
    }
}
