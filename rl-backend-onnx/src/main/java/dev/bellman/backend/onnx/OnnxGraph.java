package dev.bellman.backend.onnx;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.OperatorSetIdProto;
import ai.onnx.proto.OnnxMl.StringStringEntryProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Builds an ONNX model. Values are known by name, and asking twice for the same constant or operation gives one value. */
final class OnnxGraph {
    static final int BOOLEAN = TensorProto.DataType.BOOL.getNumber();

    private static final int OPSET = 17;
    private static final int IR_VERSION = 8;

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("bellman");
    private final Map<Object, String> known = new HashMap<>();
    private final Set<String> freeToOutput = new HashSet<>();
    private final int batch;
    private final IntPredicate growsWithBatch;

    /** A graph of fixed shapes. */
    OnnxGraph() {
        this.batch = 1;
        this.growsWithBatch = _ -> false;
    }

    /** A graph in which the multiples of {@code batch} stand for the same multiples of its first input's rows. */
    OnnxGraph(int batch) {
        this.batch = batch;
        this.growsWithBatch = extent -> extent % batch == 0;
    }

    static int elementType(DataType type) {
        return switch (type) {
            case FLOAT -> TensorProto.DataType.FLOAT.getNumber();
            case INT -> TensorProto.DataType.INT32.getNumber();
            case BYTE -> TensorProto.DataType.UINT8.getNumber();
        };
    }

    static long[] longs(Shape shape) {
        return IntStream.of(shape.dims()).asLongStream().toArray();
    }

    static AttributeProto attribute(String name, long value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.INT)
                .setI(value)
                .build();
    }

    static AttributeProto attribute(String name, String value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.STRING)
                .setS(ByteString.copyFromUtf8(value))
                .build();
    }

    static AttributeProto attributes(String name, int... values) {
        AttributeProto.Builder attribute =
                AttributeProto.newBuilder().setName(name).setType(AttributeProto.AttributeType.INTS);
        IntStream.of(values).forEach(attribute::addInts);
        return attribute.build();
    }

    String input(String name, DataType type, Shape shape) {
        graph.addInput(describe(name, type, shape));
        return name;
    }

    /** Makes {@code value} an output, without a copy where it can, and returns the output's name. */
    String output(String value, DataType type, Shape shape) {
        return freeToOutput.remove(value)
                ? declareOutput(value, type, shape)
                : output("output" + graph.getOutputCount(), value, type, shape);
    }

    String output(String name, String value, DataType type, Shape shape) {
        graph.addNode(
                NodeProto.newBuilder().setOpType("Identity").addInput(value).addOutput(name));
        return declareOutput(name, type, shape);
    }

    String constant(Tensor value) {
        return constant(TensorProto.newBuilder()
                .setDataType(elementType(value.type()))
                .addAllDims(LongStream.of(longs(value.shape())).boxed().toList())
                .setRawData(ByteString.copyFrom(Buffer.segment(value).toArray(ValueLayout.JAVA_BYTE))));
    }

    /** A vector of 64-bit integers, which is how ONNX takes shapes and axes. */
    String integers(long... values) {
        return constant(TensorProto.newBuilder()
                .setDataType(TensorProto.DataType.INT64.getNumber())
                .addDims(values.length)
                .addAllInt64Data(LongStream.of(values).boxed().toList()));
    }

    String add(String operator, String... inputs) {
        return add(operator, List.of(inputs));
    }

    String add(String operator, List<String> inputs, AttributeProto... attributes) {
        NodeProto node = NodeProto.newBuilder()
                .setOpType(operator)
                .addAllInput(inputs)
                .addAllAttribute(List.of(attributes))
                .build();
        return known.computeIfAbsent(node, _ -> {
            String name = operator + graph.getNodeCount();
            graph.addNode(node.toBuilder().addOutput(name));
            freeToOutput.add(name);
            return name;
        });
    }

    String cast(String value, int elementType) {
        return add("Cast", List.of(value), attribute("to", elementType));
    }

    String transpose(String value, int... axes) {
        return add("Transpose", List.of(value), attributes("perm", axes));
    }

    String reshape(String value, Shape shape) {
        long[] extents = IntStream.of(shape.dims())
                .mapToLong(extent -> growsWithBatch.test(extent) ? -1 : extent)
                .toArray();
        return add("Reshape", value, integers(extents));
    }

    /** {@code value} repeated to fill {@code shape}. */
    String expand(String value, Shape shape) {
        if (IntStream.of(shape.dims()).noneMatch(growsWithBatch)) {
            return add("Expand", value, integers(longs(shape)));
        }
        String rows = add("Shape", List.of(graph.getInput(0).getName()), attribute("end", 1));
        List<String> extents = IntStream.of(shape.dims())
                .mapToObj(extent ->
                        growsWithBatch.test(extent) ? add("Mul", rows, integers(extent / batch)) : integers(extent))
                .toList();
        return add("Expand", value, add("Concat", extents, attribute("axis", 0)));
    }

    byte[] model(Map<String, String> metadata) {
        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .setProducerName("Bellman")
                .addOpsetImport(OperatorSetIdProto.newBuilder().setDomain("").setVersion(OPSET))
                .setGraph(graph);
        new TreeMap<>(metadata)
                .forEach((key, value) -> model.addMetadataProps(
                        StringStringEntryProto.newBuilder().setKey(key).setValue(value)));
        return model.build().toByteArray();
    }

    private String constant(TensorProto.Builder tensor) {
        return known.computeIfAbsent(tensor.build(), _ -> {
            String name = "constant" + graph.getInitializerCount();
            graph.addInitializer(tensor.setName(name));
            return name;
        });
    }

    private String declareOutput(String name, DataType type, Shape shape) {
        graph.addOutput(describe(name, type, shape));
        return name;
    }

    private ValueInfoProto describe(String name, DataType type, Shape shape) {
        TensorShapeProto.Builder extents = TensorShapeProto.newBuilder();
        for (int extent : shape.dims()) {
            if (growsWithBatch.test(extent)) {
                extents.addDimBuilder().setDimParam(extent == batch ? "batch" : extent / batch + "*batch");
            } else {
                extents.addDimBuilder().setDimValue(extent);
            }
        }
        return ValueInfoProto.newBuilder()
                .setName(name)
                .setType(TypeProto.newBuilder()
                        .setTensorType(TypeProto.Tensor.newBuilder()
                                .setElemType(elementType(type))
                                .setShape(extents)))
                .build();
    }
}
