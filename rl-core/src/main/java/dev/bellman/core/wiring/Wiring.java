package dev.bellman.core.wiring;

import com.google.common.io.Closer;
import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.ProvisionException;
import com.google.inject.spi.Message;
import com.google.inject.util.Modules;
import dev.bellman.api.BellmanException;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The backend, algorithm and learner of one run, from an injector of its own. Closing it frees them. */
public final class Wiring implements AutoCloseable {
    /** Stands for the dynamics where there is no environment to ask. */
    public static final Supplier<TransitionModel> NO_MODEL = () -> {
        throw new BellmanException("There is no transition model without an environment");
    };

    private final Closer closer = Closer.create();
    private final LearnerState learning;

    /**
     * Wires a valid agent config.
     *
     * @param model gives the environment's dynamics, if the config says that it has them
     * @param overrides modules whose bindings replace the run's own
     */
    public Wiring(AgentConfig agentConfig, Supplier<TransitionModel> model, List<Module> overrides) {
        learning = make(LearnerState.class, new RunModule(agentConfig, model, closer), overrides, closer);
    }

    /** The algorithm alone, which is all that a policy needs. Without overrides, Guice is not even started. */
    public static Algorithm algorithm(AgentConfig agentConfig, List<Module> overrides) {
        if (overrides.isEmpty()) {
            return agentConfig.newAlgorithm(agentConfig.task());
        }
        Closer closer = Closer.create();
        Algorithm algorithm = make(Algorithm.class, new RunModule(agentConfig, NO_MODEL, closer), overrides, closer);
        close(closer);
        return algorithm;
    }

    public LearnerState learning() {
        return learning;
    }

    @Override
    public void close() {
        close(closer);
    }

    /** Frees the backend and the memory. A failure is only a notice, since the work is done. */
    public void close(Consumer<String> notices) {
        try {
            close();
        } catch (Throwable e) {
            notices.accept(Failures.describe(e));
        }
    }

    private static <T> T make(Class<T> type, Module own, List<Module> overrides, Closer closer) {
        try {
            return Guice.createInjector(
                            overrides.isEmpty() ? own : Modules.override(own).with(overrides))
                    .getInstance(type);
        } catch (CreationException e) {
            throw abandon(closer, e.getErrorMessages(), e);
        } catch (ProvisionException e) {
            throw abandon(closer, e.getErrorMessages(), e);
        }
    }

    private static void close(Closer closer) {
        try {
            closer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BellmanException abandon(Closer closer, Collection<Message> messages, RuntimeException failure) {
        close(closer);
        if (failure.getCause() instanceof BellmanException cause) {
            return cause;
        }
        return new BellmanException(
                messages.stream()
                        .map(message -> message.getCause() == null
                                ? message.getMessage()
                                : Failures.describe(message.getCause()))
                        .collect(Collectors.joining("; ", "The run cannot be put together: ", "")),
                failure);
    }
}
