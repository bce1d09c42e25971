package dev.bellman.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.store.Json;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The HTML report of one run, or of several side by side. It needs only their folders, finished or not. */
public final class Report {
    // Runs past this share of the page go without their videos and maps.
    private static final long ASSET_BYTES = 2_500_000;

    private Report() {}

    /**
     * Writes the report of the runs in {@code folders}, of which there is at least one.
     *
     * @return the names of their tasks, which the report keeps apart
     */
    public static List<String> write(List<Path> folders, Path file) {
        List<RunFolder> runs = folders.stream()
                .map(folder -> folder.toAbsolutePath().normalize())
                .distinct()
                .map(RunFolder::new)
                .toList();
        folders.forEach(RunFolder::existing);
        List<String> names = names(runs);
        List<String> tasks = tasks(runs);
        ObjectNode data = Json.object();
        ArrayNode list = data.putArray("runs");
        long room = ASSET_BYTES;
        for (int i = 0; i < runs.size(); i++) {
            ObjectNode run =
                    RunData.of(runs.get(i), names.get(i), runs.size()).put("task", LocalPaths.shorten(tasks.get(i)));
            run.put("group", tasks.indexOf(tasks.get(i)));
            room -= ReportAssets.embed(runs.get(i).path(), room, run);
            list.add(run);
        }
        Page.write(file, runs.size() == 1 ? names.getFirst() : runs.size() + " runs", "run.js", data);
        return tasks.stream().distinct().toList();
    }

    /** Two builds of an outside environment are two tasks. Only a finished run records its build. */
    private static List<String> tasks(List<RunFolder> runs) {
        List<Map<String, String>> tasks =
                runs.stream().map(run -> Tasks.of(Layer.read(run.config()))).toList();
        List<String> builds = runs.stream()
                .map(run -> run.readSummary()
                        .map(summary -> summary.at("/plugins/0/code").asText())
                        .orElse(""))
                .toList();
        if (builds.stream().filter(build -> !build.isEmpty()).distinct().count() > 1) {
            for (int i = 0; i < runs.size(); i++) {
                tasks.get(i).put("build", builds.get(i).isEmpty() ? "unknown" : builds.get(i));
            }
        }
        return Tasks.names(tasks);
    }

    /** The shortest endings of the paths that tell the runs apart. */
    private static List<String> names(List<RunFolder> runs) {
        for (int depth = 1; ; depth++) {
            List<String> names = new ArrayList<>();
            for (RunFolder run : runs) {
                int count = run.path().getNameCount();
                names.add((depth > count ? run.path() : run.path().subpath(count - depth, count)).toString());
            }
            if (Set.copyOf(names).size() == names.size()) {
                return names;
            }
        }
    }
}
