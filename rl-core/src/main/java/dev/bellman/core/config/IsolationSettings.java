package dev.bellman.core.config;

import dev.bellman.api.plugin.Setting;

/** Whether and how the environment's copies run in worker JVMs. */
public record IsolationSettings(
        @Setting(
                value = "false",
                doc = "Whether the environment's copies run in worker JVMs, which are replaced if they die or hang.")
        boolean enabled,

        @Setting(
                value = "1",
                min = 1,
                max = 65_536,
                doc = "The copies in each worker; leave it at 1 for a simulator with static state.")
        int copiesPerWorker,

        @Setting(value = "300", min = 0.1, doc = "How long a worker may take to answer before it is replaced.")
        double hangSeconds) {
    static final String KEY = "isolation";
}
