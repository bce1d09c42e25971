package dev.bellman.sweep.spark;

import dev.bellman.sweep.worker.Worker;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * The archive that brings Bellman, the plugins and the data files to an executor, which needs nothing installed but Java.
 *
 * @param plugins each one's path in the archive
 * @param variables the environment variables that name its folders of data files
 */
record Bundle(List<String> plugins, List<String> variables) implements Serializable {
    static final String NAME = "bellman";

    static Bundle pack(String home, List<String> sources, Map<String, Set<String>> dataFiles, Path archive)
            throws IOException {
        List<String> plugins = new ArrayList<>();
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            add(zip, "", Path.of(home, "lib"));
            add(zip, "", Path.of(home, "conf"));
            for (String plugin : sources) {
                plugins.add(add(zip, "plugins/" + plugins.size() + "/", Path.of(plugin)));
            }
            for (Map.Entry<String, Set<String>> data : dataFiles.entrySet()) {
                for (String file : data.getValue()) {
                    add(zip, "data/" + data.getKey() + "/", Path.of(file));
                }
            }
        }
        return new Bundle(plugins, List.copyOf(dataFiles.keySet()));
    }

    /** A worker that runs from this bundle, unpacked in {@code root}, and sees only the given GPUs if there are any. */
    Worker worker(Path root, Path sweep, List<String> gpus) {
        Map<String, String> environment = environment(root);
        if (!gpus.isEmpty()) {
            environment.put("CUDA_VISIBLE_DEVICES", String.join(",", gpus));
        }
        return new Worker(
                flags(root), sweep, plugins.stream().map(root::resolve).toList(), environment);
    }

    /** A JVM that runs from this bundle, with {@code arguments} between Bellman's flags and the plugins. */
    ProcessBuilder process(Path root, List<String> arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(flags(root));
        command.addAll(arguments);
        plugins.forEach(plugin -> command.add(root.resolve(plugin).toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment(root));
        return builder;
    }

    private static List<String> flags(Path root) {
        return List.of("@" + root.resolve("conf/jvm.options"), "-cp", root.resolve("lib") + "/*");
    }

    private Map<String, String> environment(Path root) {
        Map<String, String> environment = new HashMap<>();
        variables.forEach(variable ->
                environment.put(variable, root.resolve("data").resolve(variable).toString()));
        return environment;
    }

    /** Adds a file or a folder under its own name, and returns its path in the archive. */
    private static String add(ZipOutputStream zip, String parent, Path source) throws IOException {
        String name = parent + source.getFileName();
        try (Stream<Path> tree = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                zip.putNextEntry(new ZipEntry(
                        file.equals(source)
                                ? name
                                : name + "/"
                                        + source.relativize(file).toString().replace('\\', '/')));
                Files.copy(file, zip);
            }
        }
        return name;
    }
}
