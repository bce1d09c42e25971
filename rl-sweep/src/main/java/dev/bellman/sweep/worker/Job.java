package dev.bellman.sweep.worker;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The trials that a cluster is to run, and all that its machines need for them. Paths are absolute.
 *
 * @param home the installation of Bellman
 * @param trials the names of {@link TrialFolder}s in {@code sweep}
 * @param dataFiles files such as ROMs, by the environment variable that must name their folder
 */
public record Job(
        String home, String sweep, List<String> trials, List<String> plugins, Map<String, Set<String>> dataFiles)
        implements Serializable {
    public static Job read(Path file) throws IOException {
        try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
            return (Job) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(file + " is from another version of Bellman", e);
        }
    }

    public void write(OutputStream out) throws IOException {
        ObjectOutputStream objects = new ObjectOutputStream(out);
        objects.writeObject(this);
        objects.flush();
    }
}
