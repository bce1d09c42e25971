package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.policy.Model;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the plugin that a failure came from, since an algorithm or a step calls other plugins in turn. */
final class PluginFailures {
    private final Map<String, Plugin<?>> byClass = new HashMap<>();

    PluginFailures(Model model, Optional<ReplayMemory> memory) {
        AgentConfig agentConfig = model.agentConfig();
        add(model.backend(), agentConfig.backend());
        memory.ifPresent(replay -> add(replay, agentConfig.memory()));
        List<Preprocessor<Object, Object>> stages = model.preprocessing().stages();
        for (int i = 0; i < stages.size(); i++) {
            add(stages.get(i), agentConfig.observationSpec().preprocessors().get(i));
        }
    }

    /** Says that the plugin nearest to the throw failed, or else {@code called}. */
    BellmanException failure(PluginConfig<?> called, String when, Throwable cause) {
        for (StackTraceElement frame : cause.getStackTrace()) {
            for (Map.Entry<String, Plugin<?>> part : byClass.entrySet()) {
                if ((frame.getClassName() + "$").startsWith(part.getKey())) {
                    return part.getValue().failure(when, cause);
                }
            }
        }
        return called.plugin().failure(when, cause);
    }

    private void add(Object part, PluginConfig<?> choice) {
        byClass.put(part.getClass().getName() + "$", choice.plugin());
    }
}
