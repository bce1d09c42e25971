package dev.bellman.core;

import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.graph.Network;
import dev.bellman.api.graph.NetworkProvider;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.plugin.Provider;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Space;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Providers for the plugins that a program hands to a pipeline directly. Their ids stand for them in the stored settings. */
final class InlineProviders {
    private InlineProviders() {}

    private interface Own extends Provider<NoSettings> {
        @Override
        default String description() {
            return "Given in Java";
        }

        @Override
        default Class<NoSettings> settings() {
            return NoSettings.class;
        }
    }

    record OwnEnvironment(String id, Supplier<? extends Environment<?, ?>> factory)
            implements Own, EnvironmentProvider<NoSettings> {
        @Override
        public Environment<?, ?> create(NoSettings settings) {
            return factory.get();
        }
    }

    record OwnPreprocessor(String id, Function<Space<?>, Preprocessor<?, ?>> factory)
            implements Own, PreprocessorProvider<NoSettings> {
        @Override
        public Preprocessor<?, ?> create(NoSettings settings, Space<?> input) {
            return factory.apply(input);
        }
    }

    record OwnNetwork(String id, Network network) implements Own, NetworkProvider<NoSettings> {
        @Override
        public Network create(NoSettings settings) {
            return network;
        }
    }

    record OwnMemory(String id, BiFunction<Task, Horizon, ReplayMemory> factory)
            implements Own, MemoryProvider<NoSettings> {
        @Override
        public ReplayMemory create(NoSettings settings, Task task, Horizon horizon) {
            return factory.apply(task, horizon);
        }
    }
}
