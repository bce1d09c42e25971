package dev.bellman.core.plugin;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.plugin.Provider;
import dev.bellman.nn.Layers;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Hashes of code and data by content, so that moving a jar or building the same source again changes none. Each file is read once. */
public final class Fingerprints {
    private static final int DIGITS = 8;

    /** The entries of a jar that record when and where it was built. */
    private static final Pattern BUILD_RECORD = Pattern.compile("META-INF/(MANIFEST\\.MF|maven/.*)|.*/");

    private final Map<Path, String> known = new HashMap<>();

    /** Of the jar that holds a class, and for an outside plugin's class, of its libraries too. */
    public String code(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        Stream<URL> jars = type.getClassLoader() instanceof PluginLoader loader
                ? Stream.of(loader.getURLs())
                : Stream.ofNullable(source == null ? null : source.getLocation());
        return combine(jars.filter(jar -> jar.getProtocol().equals("file"))
                .map(jar -> file(Path.of(URI.create(jar.toString().replace(" ", "%20")))))
                .sorted());
    }

    /** Of rl-api and rl-nn, on which plugins are built. */
    public String sharedLibraries() {
        return combine(Stream.of(Provider.class, Layers.class).map(this::code));
    }

    /** Of a file, or of a folder of classes. */
    public String file(Path path) {
        String fingerprint = known.get(path);
        if (fingerprint == null) {
            try {
                fingerprint = combine(parts(path).stream());
            } catch (IOException e) {
                throw new InvalidInputException("Cannot read " + path + ": " + Failures.reason(e), e);
            }
            known.put(path, fingerprint);
        }
        return fingerprint;
    }

    public static String combine(Stream<String> parts) {
        return Hashing.sha256()
                .hashString(parts.collect(Collectors.joining("\n")), StandardCharsets.UTF_8)
                .toString()
                .substring(0, DIGITS);
    }

    private List<String> parts(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            try (Stream<Path> files = Files.list(path)) {
                return files.sorted()
                        .map(file -> file.getFileName() + " " + file(file))
                        .toList();
            }
        }
        if (!PluginLoader.isJar(path)) {
            return List.of(MoreFiles.asByteSource(path).hash(Hashing.sha256()).toString());
        }
        try (ZipFile jar = new ZipFile(path.toFile())) {
            return jar.stream()
                    .filter(entry -> !BUILD_RECORD.matcher(entry.getName()).matches())
                    .map(entry -> entry.getName() + " " + entry.getSize() + " " + entry.getCrc())
                    .sorted()
                    .toList();
        }
    }
}
