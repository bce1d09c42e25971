package dev.bellman.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.store.Json;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A space as a policy file describes it. Bounds are text, since JSON has no infinity. */
public final class SpaceJson {
    private SpaceJson() {}

    public static JsonNode write(Space<?> space) {
        ObjectNode json = Json.object().set("shape", Json.tree(space.shape().dims()));
        return switch (space) {
            case Discrete(int count) -> json.put("type", "discrete").put("count", count);
            case RecordSpace<?> record -> json.put("type", "record").set("fields", FieldJson.write(record.fields()));
            case Bytes _ -> json.put("type", "bytes");
            case Box box ->
                json.put("type", "box")
                        .<ObjectNode>set("low", bounds(box, box::low))
                        .set("high", bounds(box, box::high));
        };
    }

    public static Space<?> read(JsonNode json) {
        Shape shape = Shape.of(
                json.path("shape").valueStream().mapToInt(JsonNode::asInt).toArray());
        return switch (json.path("type").asText()) {
            case "discrete" -> new Discrete(json.path("count").asInt());
            case "record" -> Space.of(FieldJson.read(json.path("fields")));
            case "bytes" -> new Bytes(shape);
            default -> new Box(shape, bounds(json.path("low"), shape), bounds(json.path("high"), shape));
        };
    }

    /** One bound stands for all if they are equal. */
    private static JsonNode bounds(Box box, IntFunction<Float> bound) {
        List<Float> all = IntStream.range(0, box.shape().size()).mapToObj(bound).toList();
        return Json.tree(all.stream()
                .limit(all.stream().allMatch(all.getFirst()::equals) ? 1 : all.size())
                .map(String::valueOf)
                .toList());
    }

    private static float[] bounds(JsonNode json, Shape shape) {
        float[] bounds = new float[shape.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = Float.parseFloat(json.path(i % json.size()).asText());
        }
        return bounds;
    }
}
