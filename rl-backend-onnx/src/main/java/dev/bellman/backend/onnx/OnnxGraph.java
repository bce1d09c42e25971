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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Builds an ONNX model. Values are known by name, and asking twice for the same constant or operation gives one value.
 * Transposes cancel where they can, and what no output needs is left out.
 */
final class OnnxGraph {
    /** A value that has the elements of {@code source}, which has {@code shape}, in the same order. */
    record Elements(String source, Shape shape) {}

    private record Transposed(String source, List<Integer> axes) {}

    static final int BOOLEAN = TensorProto.DataType.BOOL.getNumber();

    private static final int OPSET = 17;
    private static final int IR_VERSION = 8;
    private static final String RUNTIME_DOMAIN = "com.microsoft";

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("bellman");
    private final Map<Object, String> known = new HashMap<>();
    private final Set<String> freeToOutput = new HashSet<>();
    private final Map<String, Elements> reshapes = new HashMap<>();
    private final Map<String, Transposed> transposes = new HashMap<>();
    private final Set<String> used = new HashSet<>();
    private final boolean exported;
    private final int batch;
    private final IntPredicate growsWithBatch;

    /** A graph of fixed shapes, for this backend to run. */
    OnnxGraph() {
        this.exported = false;
        this.batch = 1;
        this.growsWithBatch = _ -> false;
    }

    /** A graph to export, in which the multiples of {@code batch} stand for the same multiples of its first input's rows. */
    OnnxGraph(int batch) {
        this.exported = true;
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

    static AttributeProto attribute(String name, int value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.INT)
                .setI(value)
                .build();
    }

    static AttributeProto attribute(String name, float value) {
        return AttributeProto.newBuilder()
                .setName(name)
                .setType(AttributeProto.AttributeType.FLOAT)
                .setF(value)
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

    /** Whether other runtimes will run it, so that it keeps to the plainest operators. */
    boolean isExported() {
        return exported;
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
        return add("", operator, inputs, attributes);
    }

    /** An operator that only ONNX Runtime has. */
    String addRuntimeOperator(String operator, List<String> inputs, AttributeProto... attributes) {
        return add(RUNTIME_DOMAIN, operator, inputs, attributes);
    }

    /** Works on the sources of operands that are transposed alike, so that their transposes may yet cancel. */
    String elementWise(String operator, List<String> inputs, Predicate<String> isScalar, AttributeProto... attributes) {
        List<String> tensors = inputs.stream().filter(isScalar.negate()).toList();
        Transposed first = tensors.isEmpty() ? null : transposes.get(tensors.getFirst());
        if (first == null
                || used.containsAll(tensors)
                || !tensors.stream().allMatch(name -> isTransposed(name, first.axes()))) {
            return add(operator, inputs, attributes);
        }
        List<String> sources = inputs.stream()
                .map(name -> transposes.containsKey(name) ? transposes.get(name).source() : name)
                .toList();
        return transpose(add(operator, sources, attributes), first.axes());
    }

    String cast(String value, int elementType) {
        return elementWise("Cast", List.of(value), _ -> false, attribute("to", elementType));
    }

    String transpose(String value, List<Integer> axes) {
        Transposed inner = transposes.get(value);
        if (inner != null) {
            return transpose(
                    inner.source(), axes.stream().map(inner.axes()::get).toList());
        }
        if (IntStream.range(0, axes.size()).allMatch(axis -> axes.get(axis) == axis)) {
            return value;
        }
        String name = add(
                "Transpose",
                List.of(value),
                attributes("perm", axes.stream().mapToInt(Integer::intValue).toArray()));
        transposes.put(name, new Transposed(value, axes));
        return name;
    }

    String reshape(String value, Shape from, Shape to) {
        Elements elements = elements(value, from);
        if (elements.shape().equals(to)) {
            return elements.source();
        }
        long[] extents = IntStream.of(to.dims())
                .mapToLong(extent -> growsWithBatch.test(extent) ? -1 : extent)
                .toArray();
        String name = add("Reshape", elements.source(), integers(extents));
        reshapes.put(name, elements);
        return name;
    }

    /** The value before any reshaping. As an output it needs no copy. */
    Elements elements(String value, Shape shape) {
        return reshapes.getOrDefault(value, new Elements(value, shape));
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
                .setGraph(pruned());
        if (!exported) {
            model.addOpsetImport(
                    OperatorSetIdProto.newBuilder().setDomain(RUNTIME_DOMAIN).setVersion(1));
        }
        new TreeMap<>(metadata)
                .forEach((key, value) -> model.addMetadataProps(
                        StringStringEntryProto.newBuilder().setKey(key).setValue(value)));
        return model.build().toByteArray();
    }

    private String add(String domain, String operator, List<String> inputs, AttributeProto... attributes) {
        NodeProto node = NodeProto.newBuilder()
                .setDomain(domain)
                .setOpType(operator)
                .addAllInput(inputs)
                .addAllAttribute(List.of(attributes))
                .build();
        used.addAll(inputs);
        return known.computeIfAbsent(node, _ -> {
            String name = operator + graph.getNodeCount();
            graph.addNode(node.toBuilder().addOutput(name));
            freeToOutput.add(name);
            return name;
        });
    }

    private boolean isTransposed(String value, List<Integer> axes) {
        return transposes.containsKey(value) && transposes.get(value).axes().equals(axes);
    }

    private GraphProto.Builder pruned() {
        Set<String> needed = new HashSet<>();
        graph.getOutputList().forEach(output -> needed.add(output.getName()));
        List<NodeProto> nodes = new ArrayList<>();
        for (NodeProto node : graph.getNodeList().reversed()) {
            if (needed.contains(node.getOutput(0))) {
                needed.addAll(node.getInputList());
                nodes.add(node);
            }
        }
        return graph.clone()
                .clearNode()
                .addAllNode(nodes.reversed())
                .clearInitializer()
                .addAllInitializer(graph.getInitializerList().stream()
                        .filter(constant -> needed.contains(constant.getName()))
                        .toList());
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
