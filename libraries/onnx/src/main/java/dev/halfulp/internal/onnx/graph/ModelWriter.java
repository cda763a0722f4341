package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.OperatorSetIdProto;
import ai.onnx.proto.OnnxMl.TensorShapeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.ByteString;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes models. It checks nothing, so it can write faulty ones too. */
public final class ModelWriter {
    private static final int IR_VERSION = 10;
    static final int OPSET = 21;
    private static final int ML_OPSET = 3;

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("graph");
    private final String prefix;

    public ModelWriter() {
        this("");
    }

    /** The names that it makes up begin with a prefix, so that its nodes can join those of another graph. */
    public ModelWriter(String prefix) {
        this.prefix = prefix;
    }

    /** Adds an input, and gives its name. A size of -1 is free. */
    public String input(String name, DataType type, long... shape) {
        ValueInfoProto.Builder info = declare(name, type);
        TensorShapeProto.Builder sizes =
                info.getTypeBuilder().getTensorTypeBuilder().getShapeBuilder();
        for (long size : shape) {
            sizes.addDim(
                    size < 0
                            ? TensorShapeProto.Dimension.newBuilder()
                            : TensorShapeProto.Dimension.newBuilder().setDimValue(size));
        }
        graph.addInput(info);
        return name;
    }

    public void output(String name, DataType type) {
        graph.addOutput(declare(name, type));
    }

    private static ValueInfoProto.Builder declare(String name, DataType type) {
        ValueInfoProto.Builder info = ValueInfoProto.newBuilder().setName(name);
        info.getTypeBuilder().getTensorTypeBuilder().setElemType(code(type));
        return info;
    }

    /** ONNX's number for a type. */
    public static int code(DataType type) {
        return IntStream.iterate(0, code -> code + 1)
                .filter(code -> TensorReader.type(code).equals(Optional.of(type)))
                .findFirst()
                .orElseThrow();
    }

    /** Adds a constant, and gives its name. */
    public String weights(float[] values, long... shape) {
        var bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return constant(DataType.F32, bytes, shape);
    }

    /** Adds a constant vector of int64 values, and gives its name. */
    public String integers(long... values) {
        var bytes = ByteBuffer.allocate(values.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(values);
        return constant(DataType.INT64, bytes, values.length);
    }

    /** Adds a constant of INT8 or UINT8, and gives its name. */
    public String bytes(DataType type, long[] values, long... shape) {
        var bytes = (byte[]) HostTensor.ofLongs(type, shape, values).array();
        return constant(type, ByteBuffer.wrap(bytes), shape);
    }

    private String constant(DataType type, ByteBuffer bytes, long... shape) {
        String name = prefix + "constant" + graph.getInitializerCount();
        graph.addInitializerBuilder()
                .setName(name)
                .setDataType(code(type))
                .addAllDims(Arrays.stream(shape).boxed().toList())
                .setRawData(ByteString.copyFrom(bytes));
        return name;
    }

    public String node(String operator, String... inputs) {
        return node(operator, Map.of(), inputs);
    }

    /**
     * Adds a node, and gives the name of its one output. The operator may have a domain before it, as in {@code
     * ai.onnx.ml.Scaler}. Each attribute is an Integer, a Float, a String, the writer of a subgraph, or an array of longs, floats or strings.
     */
    public String node(String operator, Map<String, Object> attributes, String... inputs) {
        String output = prefix + "node" + graph.getNodeCount();
        int dot = operator.lastIndexOf('.');
        NodeProto.Builder node = graph.addNodeBuilder()
                .setDomain(operator.substring(0, Math.max(dot, 0)))
                .setOpType(operator.substring(dot + 1))
                .addAllInput(List.of(inputs))
                .addOutput(output);
        attributes.forEach((name, value) -> node.addAttribute(attribute(value).setName(name)));
        return output;
    }

    private static AttributeProto.Builder attribute(Object value) {
        AttributeProto.Builder attribute = AttributeProto.newBuilder();
        return switch (value) {
            case Integer integer ->
                attribute.setType(AttributeProto.AttributeType.INT).setI(integer);
            case ModelWriter body ->
                attribute.setType(AttributeProto.AttributeType.GRAPH).setG(body.graph);
            case Float number ->
                attribute.setType(AttributeProto.AttributeType.FLOAT).setF(number);
            case String word ->
                attribute.setType(AttributeProto.AttributeType.STRING).setS(ByteString.copyFromUtf8(word));
            case long[] longs ->
                attribute
                        .setType(AttributeProto.AttributeType.INTS)
                        .addAllInts(Arrays.stream(longs).boxed().toList());
            case float[] floats ->
                attribute
                        .setType(AttributeProto.AttributeType.FLOATS)
                        .addAllFloats(IntStream.range(0, floats.length)
                                .mapToObj(k -> floats[k])
                                .toList());
            case String[] words ->
                attribute
                        .setType(AttributeProto.AttributeType.STRINGS)
                        .addAllStrings(Arrays.stream(words)
                                .map(ByteString::copyFromUtf8)
                                .toList());
            default -> throw new IllegalArgumentException("an attribute cannot be " + value);
        };
    }

    public byte[] toBytes() {
        return ModelProto.newBuilder()
                .setIrVersion(IR_VERSION)
                .addOpsetImport(OperatorSetIdProto.newBuilder().setVersion(OPSET))
                .addOpsetImport(
                        OperatorSetIdProto.newBuilder().setDomain(Node.ML).setVersion(ML_OPSET))
                .setGraph(graph)
                .build()
                .toByteArray();
    }
}
