package dev.bellman.core.plugin;

import dev.bellman.api.BellmanException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The class loader of one plugin. It shares the JDK, rl-api and rl-nn with Bellman, and nothing else. */
final class PluginLoader extends URLClassLoader {
    /** The manifest entry in which a jar may state the {@link Provider#API_VERSION} that it was built for. */
    private static final String VERSION_ENTRY = "Bellman-Api-Version";

    private static final List<String> SHARED = List.of("dev.bellman.api.", "dev.bellman.nn.", "org.jspecify.");

    static {
        registerAsParallelCapable();
    }

    private final String code;

    private PluginLoader(Path entry, URL[] jars, String code) {
        super(String.valueOf(entry.getFileName()), jars, ClassLoader.getPlatformClassLoader());
        this.code = code;
    }

    /** A loader for a jar, or for a folder of jars that belong together. */
    static PluginLoader open(Path entry) throws IOException {
        List<Path> jars = Files.isDirectory(entry)
                ? children(entry).stream().filter(PluginLoader::isJar).toList()
                : List.of(entry);
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = checked(jars.get(i));
        }
        return new PluginLoader(
                entry,
                urls,
                Fingerprints.combine(jars.stream().map(new Fingerprints()::file).sorted()));
    }

    /** The fingerprint of the jars as they were when they were opened. */
    String code() {
        return code;
    }

    /** The jars and folders in a folder, but for hidden ones, in the order of their names. */
    static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> isJar(file) || Files.isDirectory(file))
                    .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return SHARED.stream().anyMatch(name::startsWith)
                ? Provider.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }

    static boolean isJar(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
    }

    private static URL checked(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile())) {
            Manifest manifest = file.getManifest();
            String version =
                    manifest == null ? null : manifest.getMainAttributes().getValue(VERSION_ENTRY);
            if (version != null && !version.strip().equals(Integer.toString(Provider.API_VERSION))) {
                throw new BellmanException("it was built for API version " + version + ", and this Bellman has version "
                        + Provider.API_VERSION);
            }
        } catch (IOException e) {
            throw new IOException(jar.getFileName() + " is not a readable jar: " + Failures.reason(e), e);
        }
        return jar.toUri().toURL();
    }
}
