package dev.bellman.api.space;

import java.util.LinkedHashMap;
import java.util.Map;

/** A group of fields as a map by name. */
final class MapCodec implements Codec {
    private final Map<String, Codec> codecs = new LinkedHashMap<>();

    MapCodec(Field.Group group, String path, RecordLayout layout) {
        for (Field field : group.fields()) {
            codecs.put(
                    field.name(),
                    Codec.of(field, RecordLayout.join(path, field.name()), Object.class, Object.class, layout));
        }
    }

    @Override
    public void write(Object value, float[] row, int base) {
        Map<?, ?> map = (Map<?, ?>) value;
        codecs.forEach((name, codec) -> Codec.write(codec, name, map.get(name), row, base));
    }

    @Override
    public Object read(float[] row, int base) {
        Map<String, Object> map = new LinkedHashMap<>();
        codecs.forEach((name, codec) -> map.put(name, codec.read(row, base)));
        return map;
    }
}
