package dev.bellman.core.wiring;

import com.google.common.io.Closer;
import com.google.inject.AbstractModule;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.core.config.Recipe;
import dev.bellman.core.loop.Parts;
import dev.bellman.core.policy.Model;
import java.util.function.Supplier;

/** The bindings of one run. A pipeline's own module may override those of the public types. */
final class RunModule extends AbstractModule {
    private final Recipe recipe;
    private final Supplier<TransitionModel> model;
    private final Closer closer;

    RunModule(Recipe recipe, Supplier<TransitionModel> model, Closer closer) {
        this.recipe = recipe;
        this.model = model;
        this.closer = closer;
    }

    @Override
    protected void configure() {
        binder().requireExplicitBindings();
        binder().requireExactBindingAnnotations();
        binder().requireAtInjectOnConstructors();
        binder().disableCircularProxies();
        bind(Recipe.class).toInstance(recipe);
        bind(Resources.class).to(RunResources.class);
    }

    @Provides
    @Singleton
    Task task() {
        return recipe.task();
    }

    @Provides
    @Singleton
    Algorithm algorithm(Task task) {
        return recipe.newAlgorithm(task);
    }

    @Provides
    @Singleton
    NetworkBackend backend() {
        return recipe.newBackend(recipe.run().threadCount());
    }

    @Provides
    @Singleton
    RunResources resources(Task task, NetworkBackend backend) {
        RunResources resources = new RunResources(recipe, task, backend, model, closer);
        resources.closeLater(recipe.backend(), backend);
        return resources;
    }

    @Provides
    @Singleton
    Learner learner(Algorithm algorithm, Resources resources) {
        return recipe.algorithm().make((_, _) -> algorithm.learner(resources));
    }

    @Provides
    @Singleton
    Parts parts(Task task, Algorithm algorithm, Learner learner, RunResources resources) {
        return new Parts(task, new Model(recipe, algorithm, resources.backend()), learner, resources.memoryInUse());
    }
}
