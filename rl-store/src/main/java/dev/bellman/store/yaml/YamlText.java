package dev.bellman.store.yaml;

import dev.bellman.api.InvalidInputException;
import dev.bellman.store.Failures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
    public static final int MAX_BYTES = 16 << 20;
    static final int MAX_DEPTH = 20;
    static final int MAX_VALUES = 200_000;

    /** Text that is pasted from a web page often has these in place of spaces. */
    public static final char NO_BREAK_SPACE = '\u00a0';

    /** The start of a number with a thousands separator, where what follows the comma could hardly be a number itself. */
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2},0\\d\\d");

    private final Origin source;
    private final boolean numbered;
    private int values;

    private YamlText(Origin source, boolean numbered) {
        this.source = source;
        this.numbered = numbered;
    }

    public static Value read(Path file) {
        Origin source = new Origin(file.toString(), file.toAbsolutePath().resolveSibling(""));
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new InvalidInputException(
                        file + " is larger than " + (MAX_BYTES >> 20) + " MiB, the limit for settings");
            }
            return new YamlText(source, true)
                    .compose(new UnicodeReader(new ByteArrayInputStream(bytes)).readAllAsString());
        } catch (CharacterCodingException e) {
            throw new InvalidInputException("Cannot read " + file + ": it is not UTF-8 text", e);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot read " + file + ": " + Failures.reason(e), e);
        }
    }

    public static Value parse(String text, Origin origin) {
        return new YamlText(origin, false).compose(text);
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

    private Value compose(String text) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_BYTES);
        options.setNestingDepthLimit(MAX_DEPTH);
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            return root == null ? new Value.Absent(source) : convert(root, 0);
        } catch (MarkedYAMLException e) {
            String context = e.getContext() == null ? "" : e.getContext().replace("\n", "") + ", ";
            throw new InvalidInputException(
                    at(e.getProblemMark().getLine()) + ": not valid YAML: " + context + e.getProblem() + hint(text), e);
        } catch (YAMLException e) {
            throw new InvalidInputException("Cannot read " + source + ": " + e.getMessage(), e);
        }
    }

    private static String hint(String text) {
        int at = text.indexOf(NO_BREAK_SPACE);
        return at < 0
                ? ""
                : ". Line " + text.substring(0, at + 1).lines().count()
                        + " has a no-break space, which YAML does not take for a space.";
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
            case SequenceNode list -> new Value.Items(items(list.getValue(), depth), origin);
            default -> new Value.Fields(fields((MappingNode) node, depth), origin);
        };
    }

    private List<Value> items(List<Node> nodes, int depth) {
        for (int i = 1; i < nodes.size(); i++) {
            if (nodes.get(i - 1) instanceof ScalarNode first
                    && nodes.get(i) instanceof ScalarNode second
                    && second.getStartMark().getIndex() == first.getEndMark().getIndex() + 1) {
                String pair = first.getValue() + "," + second.getValue();
                if (GROUPED.matcher(pair).matches()) {
                    throw new InvalidInputException(at(first.getStartMark().getLine()) + ": in a list, " + pair
                            + " is two numbers. For one, write " + pair.replace(',', '_')
                            + "; for two, put a space after the comma.");
                }
            }
        }
        return nodes.stream().map(item -> convert(item, depth + 1)).toList();
    }

    /** SnakeYAML can follow merge keys itself, but never returns from a mapping that merges itself. */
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
        Value merged = fields.remove("<<");
        if (merged != null) {
            for (Value other : merged instanceof Value.Items list ? list.items() : List.of(merged)) {
                if (!(other instanceof Value.Fields inherited)) {
                    throw new InvalidInputException(other.origin() + ": << takes a mapping, or a list of mappings");
                }
                inherited.fields().forEach(fields::putIfAbsent);
            }
        }
        return fields;
    }

    private Origin at(int lineIndex) {
        return numbered ? new Origin(source + ", line " + (lineIndex + 1), source.folder()) : source;
    }
}
