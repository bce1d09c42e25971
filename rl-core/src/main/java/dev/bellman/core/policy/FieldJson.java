package dev.bellman.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.space.Field;
import dev.bellman.api.tensor.Shape;
import dev.bellman.store.Json;
import java.util.List;

/** A record's fields as a policy file describes them. No class is named, so a policy loads with any record of the same fields. */
final class FieldJson {
    private FieldJson() {}

    static JsonNode write(List<Field> fields) {
        return Json.tree(fields.stream().map(FieldJson::write).toList());
    }

    static List<Field> read(JsonNode fields) {
        return fields.valueStream().map(FieldJson::field).toList();
    }

    private static JsonNode write(Field field) {
        ObjectNode json = Json.object().put("name", field.name());
        return switch (field) {
            case Field.Numbers numbers ->
                json.put("type", numbers.whole() ? "whole" : "real")
                        .put("min", Double.toString(numbers.min()))
                        .put("max", Double.toString(numbers.max()))
                        .set("shape", Json.tree(numbers.shape().dims()));
            case Field.Category category -> json.put("type", "category").set("labels", Json.tree(category.labels()));
            case Field.Index index -> json.put("type", "pick").put("list", index.list());
            case Field.Image image ->
                json.put("type", "image").set("shape", Json.tree(image.shape().dims()));
            case Field.Group group -> json.put("type", "group").set("fields", write(group.fields()));
            case Field.Items items ->
                json.put("type", "list").put("max", items.max()).set("element", write(items.element()));
        };
    }

    private static Field field(JsonNode json) {
        String name = json.path("name").asText();
        String type = json.path("type").asText();
        Shape shape = Shape.of(
                json.path("shape").valueStream().mapToInt(JsonNode::asInt).toArray());
        return switch (type) {
            case "category" ->
                new Field.Category(
                        name,
                        json.path("labels").valueStream().map(JsonNode::asText).toList());
            case "pick" -> new Field.Index(name, json.path("list").asText());
            case "image" -> new Field.Image(name, shape);
            case "group" -> new Field.Group(name, read(json.path("fields")));
            case "list" -> new Field.Items(name, json.path("max").asInt(), field(json.path("element")));
            default ->
                new Field.Numbers(
                        name,
                        shape,
                        type.equals("whole"),
                        Double.parseDouble(json.path("min").asText()),
                        Double.parseDouble(json.path("max").asText()));
        };
    }
}
