package dev.bellman.cli;

import dev.bellman.core.config.EnvironmentSpec;
import dev.bellman.core.config.Resolver;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Look for the usual mistakes in an environment.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CheckCommand implements Callable<Integer> {
    @Parameters(paramLabel = "ENVIRONMENT", description = "A name from 'rl list'.")
    private String environment;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting of the environment, as env.KEY. Repeatable.")
    private List<String> assignments = new ArrayList<>();

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        List<Layer> layers = new ArrayList<>(List.of(SettingOptions.option("command line", "env", environment)));
        assignments.forEach(assignment -> layers.add(Layer.assignment(assignment, Origin.of("--set"))));
        EnvironmentSpec environmentSpec = Resolver.environmentSpec(plugins.catalog(), layers);
        Verdict verdict = Checker.check(environmentSpec::newEnvironment);

        List<Map<String, String>> faults = verdict.faults().entrySet().stream()
                .<Map<String, String>>map(found -> new TreeMap<>(Map.of(
                        "fault", found.getKey().name().toLowerCase(Locale.ROOT),
                        "seen", found.getValue(),
                        "mend", found.getKey().remedy())))
                .toList();
        output.result(
                new TreeMap<>(Map.of(
                        "faults",
                        faults,
                        "notes",
                        verdict.notes(),
                        "steps",
                        verdict.steps(),
                        "episodes",
                        verdict.episodes())),
                () -> text(environmentSpec, verdict));
        return faults.isEmpty() ? 0 : Main.FAILED;
    }

    private String text(EnvironmentSpec environmentSpec, Verdict verdict) {
        StringBuilder text = new StringBuilder(environment + ": " + environmentSpec.spaces() + "\n");
        verdict.faults().keySet().forEach(fault -> text.append("FAULT: " + verdict.explain(fault) + "\n"));
        verdict.notes().forEach(note -> text.append("Note: " + note + "\n"));
        int count = verdict.faults().size();
        return text + (count == 0 ? "No faults" : count == 1 ? "1 fault" : count + " faults") + " in " + verdict.steps()
                + " random steps (" + verdict.episodes() + " episodes).";
    }
}
