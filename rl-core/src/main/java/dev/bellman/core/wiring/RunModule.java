package dev.bellman.core.wiring;

import com.google.common.io.Closer;
import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.policy.Model;
import java.util.function.Supplier;

/** The bindings of one run. A pipeline's own module may override those of the public types. */
final class RunModule extends AbstractModule {
    private final AgentConfig agentConfig;
    private final Supplier<TransitionModel> model;
    private final Closer closer;

    RunModule(AgentConfig agentConfig, Supplier<TransitionModel> model, Closer closer) {
        this.agentConfig = agentConfig;
        this.model = model;
        this.closer = closer;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        binder().requireExactBindingAnnotations();
        binder().requireAtInjectOnConstructors();
        binder().disableCircularProxies();
        bind(AgentConfig.class).toInstance(agentConfig);
        bind(Resources.class).to(RunResources.class);
    }

    @Provides
    @Singleton
    Task task() {
        return agentConfig.task();
    }

    @Provides
    @Singleton
    Algorithm algorithm(Task task) {
        return agentConfig.newAlgorithm(task);
    }

    @Provides
    @Singleton
    ThreadPool pool() {
        ThreadPool pool = new ThreadPool(agentConfig.run().threadCount());
        closer.register(pool::close);
        return pool;
    }

    @Provides
    @Singleton
    NetworkBackend backend(ThreadPool pool) {
        return agentConfig.newBackend(pool);
    }

    @Provides
    @Singleton
    RunResources resources(Task task, NetworkBackend backend, ThreadPool pool) {
        RunResources resources = new RunResources(agentConfig, task, backend, pool, model, closer);
        resources.closeLater(agentConfig.backend(), backend);
        return resources;
    }

    @Provides
    @Singleton
    Learner learner(Algorithm algorithm, Resources resources) {
        return agentConfig.algorithm().make((_, _) -> algorithm.learner(resources));
    }

    @Provides
    @Singleton
    LearnerState learnerState(
            Task task, Algorithm algorithm, Learner learner, RunResources resources, ThreadPool pool) {
        return new LearnerState(
                task, new Model(agentConfig, algorithm, resources.backend(), pool), learner, resources.memoryInUse());
    }
}
