package dev.bellman.core.settings;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.failure.Failures;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns YAML into values that remember their lines, and plain data into YAML. */
public final class YamlText {
    static final int MAX_BYTES = 16 << 20;
    static final int MAX_DEPTH = 20;
    static final int MAX_VALUES = 200_000;

    private final Origin source;
    private final boolean numbered;
    private int values;

    private YamlText(Origin source, boolean numbered) {
        this.source = source;
        this.numbered = numbered;
    }

    public static Value read(Path file) {
        Origin source = new Origin(file.toString(), file.toAbsolutePath().resolveSibling(""));
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            if (Files.size(file) > MAX_BYTES) {
                throw new InvalidInputException(
                        file + " is larger than " + (MAX_BYTES >> 20) + " MiB, the limit for settings");
            }
            return new YamlText(source, true).compose(reader);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ": " + Failures.reason(e), e);
        }
    }

    public static Value parse(String text, Origin origin) {
        return new YamlText(origin, false).compose(new StringReader(text));
    }

    /** Writes strings, numbers, booleans, nulls, lists and maps. */
    public static String write(Object plain) {
        DumperOptions options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setDereferenceAliases(true);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        options.setSplitLines(false);
        return new Yaml(options).dump(plain);
    }

    private Value compose(Reader reader) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        try {
            Node root = new Yaml(options).compose(reader);
            return root == null ? new Value.Absent(source) : convert(root, 0);
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext().replace("\n", "") + ", ";
            throw new InvalidInputException(
                    at(e.getProblemMark().getLine()) + ": not valid YAML: " + context + e.getProblem(), e);
        } catch (YAMLException e) {
            String reason =
                    switch (e.getCause()) {
                        case CharacterCodingException _ -> "it is not UTF-8 text";
                        case IOException cause -> Failures.reason(cause);
                        case null, default -> String.valueOf(e.getMessage());
                    };
            throw new InvalidInputException("Cannot read " + source + ": " + reason, e);
        }
    }

    private Value convert(Node node, int depth) {
        Origin origin = at(node.getStartMark().getLine());
        // Aliases can make a short file deep or huge.
        if (depth > MAX_DEPTH || ++values > MAX_VALUES) {
            throw new InvalidInputException(
                    origin + ": settings may nest " + MAX_DEPTH + " deep and hold " + MAX_VALUES + " values at most");
        }
        return switch (node) {
            case ScalarNode scalar ->
                scalar.getTag().equals(Tag.NULL) ? new Value.Absent(origin) : new Value.Text(scalar.getValue(), origin);
            case SequenceNode list ->
                new Value.Items(
                        list.getValue().stream()
                                .map(item -> convert(item, depth + 1))
                                .toList(),
                        origin);
            default -> new Value.Fields(fields((MappingNode) node, depth), origin);
        };
    }

    private Map<String, Value> fields(MappingNode mapping, int depth) {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (NodeTuple field : mapping.getValue()) {
            Origin origin = at(field.getKeyNode().getStartMark().getLine());
            if (!(field.getKeyNode() instanceof ScalarNode key)) {
                throw new InvalidInputException(origin + ": a key must be a plain name");
            }
            if (fields.put(key.getValue(), convert(field.getValueNode(), depth + 1)) != null) {
                throw new InvalidInputException(origin + ": the key '" + key.getValue() + "' is given twice");
            }
        }
        return fields;
    }

    private Origin at(int lineIndex) {
        return numbered ? new Origin(source + ", line " + (lineIndex + 1), source.folder()) : source;
    }
}
