package dev.bellman.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.run.Version;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Say what this machine offers: Java, cores, memory, vectors, CUDA and ROMs.")
final class DoctorCommand implements Callable<Integer> {
    @Option(
            names = "--gpu",
            arity = "0..1",
            fallbackValue = "cuda",
            paramLabel = "DEVICE",
            description =
                    "Also compare the onnx backend with the cpu one, time it and see it learn, on cuda (the default) or cpu. Only wrong results fail. Takes minutes.")
    private @Nullable String device;

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        Catalog catalog = plugins.catalog();
        Map<String, String> findings = findings(catalog);
        List<GpuCheck.Row> checks = device == null ? List.of() : new GpuCheck(catalog, device, output::notice).run();
        Map<String, Object> data = new LinkedHashMap<>(findings);
        if (!checks.isEmpty()) {
            data.put("checks", checks);
        }
        output.result(
                data,
                () -> Output.table(
                                "",
                                findings.entrySet().stream()
                                        .map(entry -> List.of(entry.getKey(), entry.getValue()))
                                        .toList())
                        + System.lineSeparator()
                        + Output.table(
                                "", checks.stream().map(GpuCheck.Row::cells).toList()));
        return checks.stream().anyMatch(row -> row.outcome() == GpuCheck.Outcome.FAILED) ? Main.FAILED : 0;
    }

    private static Map<String, String> findings(Catalog catalog) {
        Map<String, String> findings = new LinkedHashMap<>();
        findings.put("Bellman", Version.current());
        findings.put(
                "Java",
                Runtime.version() + " (" + System.getProperty("java.vendor") + "), in "
                        + System.getProperty("java.home"));
        findings.put("System", System.getProperty("os.name") + " " + System.getProperty("os.arch"));
        findings.put("Cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
        findings.put(
                "Memory",
                String.format(
                        Locale.ROOT,
                        "%.1f GB, of which the Java heap may take %.1f",
                        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                        .getTotalMemorySize()
                                / 1e9,
                        Runtime.getRuntime().maxMemory() / 1e9));
        for (Kind<?> kind : Kind.ALL.reversed()) {
            for (Plugin<?> plugin : catalog.all(kind)) {
                try {
                    plugin.provider()
                            .diagnose()
                            .forEach((label, finding) -> findings.merge(label, finding, DoctorCommand::both));
                } catch (RuntimeException | LinkageError e) {
                    findings.merge(
                            "Broken plugins",
                            String.valueOf(plugin.failure("to diagnose", e).getMessage()),
                            DoctorCommand::both);
                }
            }
        }
        catalog.broken()
                .forEach(broken -> findings.merge(
                        "Broken plugins", broken.source() + ": " + broken.reason(), DoctorCommand::both));
        return findings;
    }

    private static String both(String first, String second) {
        return first + "; " + second;
    }
}
