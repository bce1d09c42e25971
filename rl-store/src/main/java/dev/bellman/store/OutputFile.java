package dev.bellman.store;

import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kinds of file that a user can ask for by name. Each replaces only an empty file, or an earlier one of its kind. */
public enum OutputFile {
    REPORT("a report"),
    GIF("a video"),
    RECORDING("a recording"),
    ONNX("an exported policy"),
    PORTABLE("an exported policy"),
    POLICY("a policy");

    private static final int SAMPLE_BYTES = 1 << 16;

    private static final Pattern RUN_FILE = Pattern.compile(
            "config\\.yaml|summary\\.json|(episodes|metrics|policy|policy-last)\\.arrow|agent\\.gif|policy-map\\.json"
                    + "|report\\.html|events\\.out\\.tfevents\\..*|\\.lock|checkpoints",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern SWEEP_FILE =
            Pattern.compile("report\\.html|(results|trials)\\.arrow|best\\.yaml", Pattern.CASE_INSENSITIVE);

    /** A video's first frame is kept and has colour 0 transparent. Unlike in other programs' GIFs, the loop follows it. */
    private static final Pattern VIDEO_START =
            Pattern.compile("GIF89a.{7,775}!\\xf9\\x04\\x05..\\x00\\x00!\\xff\\x0bNETSCAPE", Pattern.DOTALL);

    private final String noun;

    OutputFile(String noun) {
        this.noun = noun;
    }

    /**
     * Throws an {@link InvalidInputException} if writing {@code file} would fail, or lose something.
     *
     * @param option how the user named the file, for the message
     */
    public void check(Path file, String option) {
        Path folder = file.toAbsolutePath().resolveSibling("");
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new InvalidInputException(option + " needs a file, and " + file + " is not one");
        }
        if (!Files.isDirectory(folder)) {
            throw new InvalidInputException(option + " cannot write " + file + ": there is no folder " + folder);
        }
        try {
            String name = String.valueOf(file.getFileName());
            Path real = folder.toRealPath();
            if (isRun(real) && RUN_FILE.matcher(name).matches() && !(this == REPORT && name.equals("report.html"))) {
                throw new InvalidInputException(
                        option + " would replace the run's own " + name + "; choose another name");
            }
            if (real.endsWith("checkpoints") && isRun(real.resolveSibling(""))) {
                throw new InvalidInputException(
                        option + " would write among the run's checkpoints; choose another folder");
            }
            if (Files.exists(real.resolve(".sweep")) && SWEEP_FILE.matcher(name).matches()) {
                throw new InvalidInputException(
                        option + " would replace the sweep's own " + name + "; choose another name");
            }
            if (Files.exists(file) && Files.size(file) > 0 && !isKindOf(file)) {
                throw new InvalidInputException(option + " would replace " + file + ", which is not " + noun
                        + " that Bellman wrote; choose another name, or delete it first");
            }
        } catch (IOException e) {
            throw new InvalidInputException(option + " cannot write " + file + ": " + Failures.reason(e), e);
        }
    }

    /** Many a project has a config.yaml of its own. */
    private static boolean isRun(Path folder) {
        return Files.exists(new RunFolder(folder).config())
                && Stream.of(".lock", "episodes.arrow").map(folder::resolve).anyMatch(Files::exists);
    }

    /** Whether Bellman wrote the file as this kind. */
    public boolean isKindOf(Path file) {
        String start = sample(file, 0);
        return switch (this) {
            case REPORT -> start.contains("<noscript>This report needs JavaScript to draw its charts.</noscript>");
            case GIF -> VIDEO_START.matcher(start).lookingAt();
            case RECORDING ->
                start.startsWith("ARROW1")
                        && Stream.of("episode\0", "life_lost\0", "next_observation\0")
                                .allMatch(start::contains);
            case ONNX ->
                sample(file, Math.max(0, file.toFile().length() - SAMPLE_BYTES)).contains("\n\u000fbellman_version");
            case PORTABLE -> start.startsWith("bellman portable policy\n");
            case POLICY -> isPolicy(file);
        };
    }

    private static boolean isPolicy(Path file) {
        try (StateFile state = StateFile.open(file)) {
            return state.description().has("settings");
        } catch (DamagedFileException _) {
            return false;
        }
    }

    private static String sample(Path file, long offset) {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(offset);
            return new String(in.readNBytes(SAMPLE_BYTES), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ": " + Failures.reason(e), e);
        }
    }
}
