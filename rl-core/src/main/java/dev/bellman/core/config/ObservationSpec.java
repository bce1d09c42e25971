package dev.bellman.core.config;

import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.NetworkProvider;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Space;
import dev.bellman.core.chain.Preprocessing;
import java.util.List;
import java.util.Optional;

/** What turns an environment's observations into an algorithm's task: the preprocessors, and the user's own network. */
public record ObservationSpec(
        Spaces spaces,
        List<PluginConfig<PreprocessorProvider<Record>>> preprocessors,
        Optional<PluginConfig<NetworkProvider<Record>>> network) {
    /** The preprocessors, new and with nothing learned. */
    public Preprocessing newPreprocessing() {
        Preprocessing chain = Preprocessing.none(spaces.observations());
        for (PluginConfig<PreprocessorProvider<Record>> choice : preprocessors) {
            Space<?> input = chain.outputSpace();
            chain = chain.then(choice.make((provider, settings) -> provider.create(settings, input)));
        }
        return chain;
    }

    /** The task as an algorithm sees it. A model counts only while observations are still its states. */
    Task task(int copies, boolean modelled, boolean takesRecordActions) {
        Preprocessing chain = newPreprocessing();
        Task single = new Task(
                chain.outputSpace(),
                spaces.actions(),
                spaces.masked(),
                modelled && chain.keepsObservations(),
                chain.history(),
                copies * spaces.agents(),
                network.map(choice -> choice.make(NetworkProvider::create)));
        Task task = spaces.game().map(single::withGame).orElse(single);
        return takesRecordActions
                        && task.parts().filter(parts -> parts.maskWidth() > 0).isPresent()
                ? task
                : task.flattened();
    }
}
