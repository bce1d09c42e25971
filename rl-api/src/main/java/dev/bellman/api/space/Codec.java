package dev.bellman.api.space;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves one field's value between its Java form and a row. Codecs are made once for a space, and look nothing up as they work. */
interface Codec {
    /** {@code base} is where the row, or the list's element, starts. */
    void write(Object value, float[] row, int base);

    Object read(float[] row, int base);

    /** A value that cannot lie in a row. Each enclosing codec adds its part to the path. */
    final class Misfit extends IllegalArgumentException {
        private String path = "";

        Misfit(String problem) {
            super(problem);
        }

        Misfit inside(String outer) {
            path = outer + (outer.isEmpty() || path.isEmpty() || path.startsWith("[") ? "" : ".") + path;
            return this;
        }

        @Override
        public String getMessage() {
            return (path.isEmpty() ? "it" : path) + " " + super.getMessage();
        }
    }

    /** The codec of a field at {@code path}, for values of {@code type}: a record component's, or {@code Object} in a map. */
    static Codec of(Field field, String path, Class<?> type, Class<?> elementType, RecordLayout layout) {
        if (field instanceof Field.Group group) {
            return type.isRecord() ? new RecordCodec(group, path, type, layout) : new MapCodec(group, path, layout);
        } else if (field instanceof Field.Items items) {
            RecordLayout.ListLayout list = layout.list(path).orElseThrow();
            return new ListCodec(list, of(items.element(), path, elementType, Object.class, list.element()));
        }
        int offset = layout.offset(path);
        if (field instanceof Field.Category category) {
            List<?> values = type.isEnum() ? List.of(type.getEnumConstants()) : category.labels();
            return new CategoryCodec(offset, category.isFlag() && !type.isEnum() ? List.of(false, true) : values);
        } else if (field instanceof Field.Image image) {
            return new ArrayCodec(offset, image.shape().size(), byte.class, 0, 255);
        } else if (field instanceof Field.Numbers numbers && numbers.shape().rank() > 0) {
            return new ArrayCodec(
                    offset,
                    numbers.shape().size(),
                    type.isArray() ? type.getComponentType() : float.class,
                    numbers.min(),
                    numbers.max());
        }
        Class<?> declared = MethodType.methodType(type).unwrap().returnType();
        if (field instanceof Field.Numbers numbers) {
            Class<?> inMap = numbers.whole() ? int.class : float.class;
            return new NumberCodec(offset, type == Object.class ? inMap : declared, numbers.min(), numbers.max());
        }
        return new NumberCodec(offset, int.class, 0, Integer.MAX_VALUE);
    }

    /** Writes a part of a larger value, and names it if it does not fit. */
    static void write(Codec codec, String name, @Nullable Object value, float[] row, int base) {
        try {
            if (value == null) {
                throw new Misfit("is null");
            }
            codec.write(value, row, base);
        } catch (Misfit e) {
            throw e.inside(name);
        } catch (ClassCastException e) {
            throw new Misfit("has the wrong type, "
                            + Objects.requireNonNull(value).getClass().getSimpleName())
                    .inside(name);
        }
    }

    static float finite(double value) {
        if (!Float.isFinite((float) value)) {
            throw new Misfit("is " + value);
        }
        return (float) value;
    }

    /** A number as the boxed form of a primitive type. A double at a bound is that bound, whose nearest float may lie outside. */
    static Object box(float value, Class<?> type, double min, double max) {
        if (type == float.class) {
            return value;
        } else if (type == int.class) {
            return (int) value;
        } else if (type == double.class) {
            return value == (float) min ? min : value == (float) max ? max : (double) value;
        } else if (type == long.class) {
            return (long) value;
        } else if (type == short.class) {
            return (short) value;
        } else if (type == byte.class) {
            return (byte) (int) value;
        }
        return value != 0;
    }

    /** A single number. */
    record NumberCodec(int offset, Class<?> type, double min, double max) implements Codec {
        @Override
        public void write(Object value, float[] row, int base) {
            row[base + offset] = finite(((Number) value).doubleValue());
        }

        @Override
        public Object read(float[] row, int base) {
            return box(row[base + offset], type, min, max);
        }
    }

    /** One of some values, as its index. */
    record CategoryCodec(int offset, List<?> values) implements Codec {
        @Override
        @SuppressWarnings("EnumOrdinal") // The values are the enum's constants, in order.
        public void write(Object value, float[] row, int base) {
            int index = value instanceof Enum<?> constant && values.get(0) instanceof Enum
                    ? constant.ordinal()
                    : values.indexOf(value);
            if (index < 0) {
                throw new Misfit("is " + value + ", which is none of " + values);
            }
            row[base + offset] = index;
        }

        @Override
        public Object read(float[] row, int base) {
            return values.get((int) row[base + offset]);
        }
    }

    /** An array of a primitive type. Bytes are unsigned, unless their range starts below 0. */
    record ArrayCodec(int offset, int size, Class<?> type, double min, double max) implements Codec {
        @Override
        public void write(Object value, float[] row, int base) {
            if (!value.getClass().isArray()
                    || !value.getClass().getComponentType().isPrimitive()) {
                throw new ClassCastException();
            }
            if (Array.getLength(value) != size) {
                throw new Misfit("has " + Array.getLength(value) + " elements, not " + size);
            }
            for (int i = 0; i < size; i++) {
                double element = element(value, i);
                if (!Float.isFinite((float) element)) {
                    throw new Misfit("is " + element).inside("[" + i + "]");
                }
                row[base + offset + i] = (float) element;
            }
        }

        @Override
        public Object read(float[] row, int base) {
            if (type == float.class) {
                return Arrays.copyOfRange(row, base + offset, base + offset + size);
            }
            Object array = Array.newInstance(type, size);
            for (int i = 0; i < size; i++) {
                Array.set(array, i, box(row[base + offset + i], type, min, max));
            }
            return array;
        }

        private double element(Object array, int i) {
            if (array instanceof float[] floats) {
                return floats[i];
            } else if (array instanceof byte[] bytes) {
                return min < 0 && Double.isFinite(min) ? bytes[i] : Byte.toUnsignedInt(bytes[i]);
            } else if (array instanceof double[] doubles) {
                return doubles[i];
            } else if (array instanceof int[] ints) {
                return ints[i];
            } else if (array instanceof boolean[] flags) {
                return flags[i] ? 1 : 0;
            }
            return array instanceof long[] longs ? (double) longs[i] : ((short[]) array)[i];
        }
    }

    /** A list's length, and its elements. */
    record ListCodec(RecordLayout.ListLayout list, Codec element) implements Codec {
        @Override
        public void write(Object value, float[] row, int base) {
            List<?> items = (List<?>) value;
            if (items.size() > list.max()) {
                throw new Misfit("has " + items.size() + " elements, and its @Size allows " + list.max());
            }
            row[base + list.countOffset()] = items.size();
            int index = 0;
            for (Object item : items) {
                try {
                    Codec.write(element, "", item, row, start(base, index));
                } catch (Misfit e) {
                    throw e.inside("[" + index + "]");
                }
                index++;
            }
            Arrays.fill(row, start(base, index), base + list.end(), 0);
        }

        @Override
        public Object read(float[] row, int base) {
            return IntStream.range(0, (int) row[base + list.countOffset()])
                    .mapToObj(index -> element.read(row, start(base, index)))
                    .toList();
        }

        private int start(int base, int index) {
            return base + list.offset() + index * list.element().width();
        }
    }
}
