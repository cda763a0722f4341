package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.TypeProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Parses a model's file, and checks that its graph is whole. */
public final class ModelFile {
    /** The most that protobuf parses, and that an array holds. */
    private static final long MAX_BYTES = Integer.MAX_VALUE - 8;

    /** The newest version of each domain whose operators are known to mean what they do here. */
    private static final Map<String, Long> NEWEST = Map.of("", 27L, Node.ML, 5L);

    private final Set<String> unsupported = new TreeSet<>();
    private final Map<String, Long> opsets = new HashMap<>();
    private final TensorReader tensors;

    private ModelFile(Path folder, Arena arena) {
        tensors = new TensorReader(folder, arena, unsupported);
    }

    /** The graph can be used for as long as the arena is open, into which its external weights are read. It must be a shared one. */
    public static Graph read(Path file, Arena arena) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IllegalArgumentException(
                    "an ONNX file is at most 2 GiB, and keeps larger weights in other files");
        }
        try {
            return new ModelFile(file.toAbsolutePath().getParent().toRealPath(), arena).parse(Files.readAllBytes(file));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    public static Graph read(byte[] contents) {
        return new ModelFile(null, null).parse(contents);
    }

    private Graph parse(byte[] contents) {
        ModelProto model;
        try {
            // The weights are then copied once, into their arrays.
            CodedInputStream input = UnsafeByteOperations.unsafeWrap(contents).newCodedInput();
            input.enableAliasing(true);
            model = ModelProto.parseFrom(input);
        } catch (IOException e) {
            throw new IllegalArgumentException("this is not an ONNX model, or it is cut short", e);
        }
        if (model.getGraph().getOutputCount() == 0) {
            throw new IllegalArgumentException(
                    "this is not an ONNX model, or it is cut short: it has no graph with outputs");
        }
        model.getOpsetImportList().forEach(opset -> opsets.put(domain(opset.getDomain()), opset.getVersion()));
        return graph(model);
    }

    private static String domain(String name) {
        return name.equals("ai.onnx") ? "" : name;
    }

    private Graph graph(ModelProto model) {
        GraphProto graph = model.getGraph();
        var weights = new HashMap<String, HostTensor>();
        var bulk = new HashMap<String, RawTensor>();
        var given = new LinkedHashSet<String>();
        for (TensorProto tensor : graph.getInitializerList()) {
            if (!given.add(tensor.getName())) {
                throw NodeOrder.definedTwice(tensor.getName());
            }
            tensors.readBulk(tensor)
                    .ifPresentOrElse(
                            raw -> bulk.put(tensor.getName(), raw),
                            () -> weights.put(tensor.getName(), tensors.read(tensor)));
        }
        graph.getSparseInitializerList().forEach(sparse -> {
            unsupported.add("sparse tensors");
            given.add(sparse.getValues().getName());
            weights.put(sparse.getValues().getName(), HostTensor.blank(DataType.F32));
        });
        List<Port> inputs = graph.getInputList().stream()
                .filter(input -> !given.contains(input.getName()))
                .map(this::port)
                .toList();
        List<Node> nodes = graph.getNodeList().stream().map(this::node).toList();
        List<Port> outputs = graph.getOutputList().stream()
                .map(output -> output(output, nodes))
                .toList();
        List<String> names =
                Stream.concat(given.stream(), inputs.stream().map(Port::name)).toList();
        List<Node> sorted = TokenizerFusion.join(NodeOrder.sort(nodes, names, outputs));
        return new Graph(
                inputs,
                outputs,
                weights,
                bulk,
                sorted,
                unsupported,
                ModelTraits.of(model, inputs, outputs, sorted, weights, List.copyOf(tensors.files)));
    }

    /** A sequence of maps from labels to probabilities stays the matrix that it is made from, and one of tensors becomes one tensor. */
    private Port output(ValueInfoProto info, List<Node> nodes) {
        TypeProto element = info.getType().getSequenceType().getElemType();
        if (element.hasTensorType()) {
            return new Port(
                    info.getName(), tensors.noteType(element.getTensorType().getElemType()), null);
        } else if (!element.hasMapType()) {
            return port(info);
        }
        long classes = nodes.stream()
                .filter(node -> node.operator.equals("ZipMap") && node.outputs.contains(info.getName()))
                .flatMap(node -> node.find("classlabels_int64s", "classlabels_strings").stream())
                .mapToLong(HostTensor::length)
                .findFirst()
                .orElse(-1);
        TypeProto values = element.getMapType().getValueType();
        return new Port(info.getName(), tensors.noteType(values.getTensorType().getElemType()), List.of(-1L, classes));
    }

    private Port port(ValueInfoProto info) {
        if (!info.getType().hasTensorType()) {
            unsupported.add("'" + info.getName() + "', which is not declared as a tensor");
            return new Port(info.getName(), DataType.F32, null);
        }
        TypeProto.Tensor tensor = info.getType().getTensorType();
        List<Long> shape = tensor.getShape().getDimList().stream()
                .map(size -> size.hasDimValue() ? Math.max(size.getDimValue(), -1) : -1)
                .toList();
        return new Port(info.getName(), tensors.noteType(tensor.getElemType()), tensor.hasShape() ? shape : null);
    }

    private Node node(NodeProto proto) {
        String domain = domain(proto.getDomain());
        long opset = opsets.getOrDefault(domain, 0L);
        if (NEWEST.containsKey(domain)) {
            String name = domain.isEmpty() ? "ai.onnx" : domain;
            if (opset < 1) {
                throw new IllegalArgumentException("the model uses " + proto.getOpType() + " but names no version of "
                        + name + "; it may be cut short");
            } else if (opset > NEWEST.get(domain)) {
                unsupported.add("version " + opset + " of " + name);
            }
        }
        var attributes = new HashMap<String, HostTensor>();
        proto.getAttributeList().forEach(attribute -> attributes.put(attribute.getName(), value(attribute)));
        var subgraphs = new TreeMap<String, Subgraph>();
        proto.getAttributeList().stream()
                .filter(AttributeProto::hasG)
                .forEach(attribute -> subgraphs.put(attribute.getName(), subgraph(attribute.getG())));
        return new Node(proto, domain, opset, attributes, subgraphs);
    }

    private Subgraph subgraph(GraphProto graph) {
        var weights = new HashMap<String, HostTensor>();
        for (TensorProto tensor : graph.getInitializerList()) {
            if (weights.put(tensor.getName(), tensors.read(tensor)) != null) {
                throw NodeOrder.definedTwice(tensor.getName());
            }
        }
        if (graph.getSparseInitializerCount() > 0) {
            unsupported.add("sparse tensors");
        }
        return Subgraph.of(
                graph.getInputList().stream()
                        .map(ValueInfoProto::getName)
                        .filter(name -> !weights.containsKey(name))
                        .toList(),
                graph.getOutputList().stream()
                        .map(info -> info.getType().getTensorType().getElemType() == 0
                                ? new Port(info.getName(), DataType.F32, null)
                                : port(info))
                        .toList(),
                weights,
                graph.getNodeList().stream().map(this::node).toList());
    }

    private HostTensor value(AttributeProto attribute) {
        return switch (attribute.getType()) {
            case FLOAT -> new HostTensor(DataType.F32, new long[0], new float[] {attribute.getF()});
            case INT -> new HostTensor(DataType.INT64, new long[0], new long[] {attribute.getI()});
            case STRING ->
                new HostTensor(DataType.STRING, new long[0], new String[] {
                    attribute.getS().toStringUtf8()
                });
            case FLOATS -> HostTensor.vector(DataType.F32, TensorReader.floats(attribute.getFloatsList()));
            case INTS -> HostTensor.vector(DataType.INT64, TensorReader.longs(attribute.getIntsList()));
            case STRINGS -> HostTensor.vector(DataType.STRING, TensorReader.strings(attribute.getStringsList()));
            case TENSOR -> tensors.read(attribute.getT());
            default -> null;
        };
    }
}
