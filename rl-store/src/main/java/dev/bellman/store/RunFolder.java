package dev.bellman.store;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Where each file of a run lies. Reading needs no lock; {@link RunLock} gives the right to write. */
public record RunFolder(Path path) {
    static final String CONFIG = "config.yaml";

    /** A folder that must hold a run which this release can read. If the run was killed, this finishes its logs. */
    public static RunFolder existing(Path path) {
        RunFolder folder = new RunFolder(path);
        if (!Files.isRegularFile(folder.config())) {
            throw new InvalidInputException(path + " is not a run: "
                    + (Files.isDirectory(path) ? "it has no " + CONFIG : "there is no such folder"));
        }
        folder.readSummary()
                .ifPresent(summary ->
                        StateFile.requireKnown(path, summary.path("format").asInt()));
        RunLock.finishLogsIfKilled(path);
        return folder;
    }

    public Path config() {
        return path.resolve(CONFIG);
    }

    public Path summary() {
        return path.resolve("summary.json");
    }

    /** The policy that the run delivers: the best that its evaluations found. */
    public Path policy() {
        return path.resolve("policy.arrow");
    }

    public Path lastPolicy() {
        return path.resolve("policy-last.arrow");
    }

    /** The last or the best policy, which the run must have written by now. */
    public Path existingPolicy(boolean last) {
        Path file = last ? lastPolicy() : policy();
        if (!Files.exists(file)) {
            throw new InvalidInputException("The run " + path + " has no " + file.getFileName()
                    + " yet. It writes one at each checkpoint; rl resume carries on a run that has stopped.");
        }
        return file;
    }

    /** Marks the run as unfinished again, under new settings. */
    public void reopen(String settings) {
        try {
            Files.deleteIfExists(summary());
        } catch (IOException e) {
            throw new BellmanException("Cannot delete " + summary() + ": " + Failures.reason(e), e);
        }
        AtomicFile.write(config(), settings);
    }

    public Path report() {
        return path.resolve("report.html");
    }

    public Checkpoints checkpoints() {
        return new Checkpoints(path.resolve("checkpoints"));
    }

    /** The summary, which only a finished run has. One that is no longer JSON counts as missing: resuming writes it anew. */
    public Optional<JsonNode> readSummary() {
        try {
            return Optional.of(Json.parse(Files.readString(summary()))).filter(JsonNode::isObject);
        } catch (NoSuchFileException | JacksonException | CharacterCodingException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + summary() + ": " + Failures.reason(e), e);
        }
    }
}
