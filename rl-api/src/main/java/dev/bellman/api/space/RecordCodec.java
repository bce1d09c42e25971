package dev.bellman.api.space;

import dev.bellman.api.InvalidInputException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;

/** A group of fields as a record, through method handles that are looked up once. */
final class RecordCodec implements Codec {
    private final Class<?> type;
    private final String[] names;
    private final Codec[] codecs;

    /** From an {@code Object} to a {@code double} for a number, which is then not boxed, and otherwise to an {@code Object}. */
    private final MethodHandle[] accessors;

    private final MethodHandle constructor;

    RecordCodec(Field.Group group, String path, Class<?> type, RecordLayout layout) {
        RecordComponent[] components = type.getRecordComponents();
        this.type = type;
        names = Stream.of(components).map(RecordComponent::getName).toArray(String[]::new);
        codecs = new Codec[names.length];
        accessors = new MethodHandle[names.length];
        try {
            for (int i = 0; i < names.length; i++) {
                RecordComponent component = components[i];
                codecs[i] = Codec.of(
                        group.fields().get(i),
                        RecordLayout.join(path, names[i]),
                        component.getType(),
                        RecordFields.elementType(component),
                        layout);
                Class<?> result =
                        codecs[i] instanceof NumberCodec && component.getType().isPrimitive()
                                ? double.class
                                : Object.class;
                accessors[i] = MethodHandles.lookup()
                        .unreflect(open(component.getAccessor()))
                        .asType(MethodType.methodType(result, Object.class));
            }
            Class<?>[] types =
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
            constructor = MethodHandles.lookup()
                    .unreflectConstructor(open(type.getDeclaredConstructor(types)))
                    .asSpreader(Object[].class, types.length)
                    .asType(MethodType.methodType(Object.class, Object[].class));
        } catch (ReflectiveOperationException e) {
            throw new InvalidInputException(
                    "Cannot use the record " + type.getName() + ": make it public, in an exported package", e);
        }
    }

    @Override
    public void write(Object value, float[] row, int base) {
        Object record = type.cast(value);
        try {
            for (int i = 0; i < codecs.length; i++) {
                if (accessors[i].type().returnType() == Object.class) {
                    Codec.write(codecs[i], names[i], (Object) accessors[i].invokeExact(record), row, base);
                    continue;
                }
                double number = (double) accessors[i].invokeExact(record);
                if (!Float.isFinite((float) number)) {
                    throw new Misfit("is " + number).inside(names[i]);
                }
                row[base + ((NumberCodec) codecs[i]).offset()] = (float) number;
            }
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    @Override
    public Object read(float[] row, int base) {
        Object[] values = new Object[codecs.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = codecs[i].read(row, base);
        }
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    private static <T extends java.lang.reflect.AccessibleObject> T open(T member) {
        member.trySetAccessible();
        return member;
    }

    private static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException runtime ? runtime : new IllegalStateException(thrown);
    }
}
