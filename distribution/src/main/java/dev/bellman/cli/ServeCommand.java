package dev.bellman.cli;

import dev.bellman.env.remote.WorkerMain;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The Python package starts this, and talks to it through standard input and output. */
@Command(
        name = "serve",
        hidden = true,
        description = "Hold copies of an environment for the Python package bellman_gym.")
final class ServeCommand implements Runnable {
    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Override
    public void run() {
        WorkerMain.serve(plugins::catalog);
    }
}
