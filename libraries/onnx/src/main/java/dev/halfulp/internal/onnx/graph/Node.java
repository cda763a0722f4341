package dev.halfulp.internal.onnx.graph;

import ai.onnx.proto.OnnxMl.NodeProto;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.HostTensor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One use of an operator. It notes which attributes have been asked for, so that no other is silently ignored. */
public final class Node {
    public static final String ML = "ai.onnx.ml";
    public static final String MICROSOFT = "com.microsoft";

    /** The opset of nodes that come from no ONNX file. */
    private static final long OWN_OPSET = 21;

    public final String name;

    /** Empty for the default domain. */
    public final String domain;

    public final String operator;

    /** The version of the domain that the model imports. */
    public final long opset;

    /** An empty name stands for an optional input or output that is left out. The inputs end with what the subgraphs capture. */
    public final List<String> inputs;

    /** The number of inputs that the file lists for the node, without those that its subgraphs capture. */
    public final int statedInputs;

    /** The subgraphs, by the names of their attributes. */
    public final Map<String, Subgraph> subgraphs;

    public final List<String> outputs;

    /** Numbers and strings are tensors here: scalars, or vectors for lists. A graph or a type is null. */
    private final Map<String, HostTensor> attributes;

    private final Set<String> unread;
    private final Set<String> refused = new TreeSet<>();

    private Forest forest;
    private Node tokenizer;

    Node(
            NodeProto proto,
            String domain,
            long opset,
            Map<String, HostTensor> attributes,
            Map<String, Subgraph> subgraphs) {
        this.name = proto.getName();
        this.domain = domain;
        this.operator = proto.getOpType();
        this.opset = opset;
        this.inputs = Stream.concat(
                        proto.getInputList().stream(),
                        subgraphs.values().stream().flatMap(graph -> graph.captured().stream()))
                .toList();
        this.statedInputs = proto.getInputCount();
        this.subgraphs = subgraphs;
        this.outputs = List.copyOf(proto.getOutputList());
        this.attributes = attributes;
        this.unread = new TreeSet<>(attributes.keySet());
    }

    /** Makes a node that comes from no ONNX file. */
    public static Node of(
            String domain, String operator, Map<String, HostTensor> attributes, List<String> inputs, String output) {
        NodeProto.Builder proto =
                NodeProto.newBuilder().setOpType(operator).addAllInput(inputs).addOutput(output);
        return new Node(proto.build(), domain, OWN_OPSET, attributes, Map.of());
    }

    /** A node that gives the f64 totals of a forest that has been read already. */
    public static Node trees(Forest forest, String input, String output) {
        Node node = of(ML, "TreeEnsemble", Map.of(), List.of(input), output);
        node.forest = forest;
        return node;
    }

    /** Present in a node from {@link #trees}. */
    public Optional<Forest> forest() {
        return Optional.ofNullable(forest);
    }

    /** This node fused with the Tokenizer before it, whose input it then takes. */
    Node after(Node first) {
        NodeProto.Builder proto = NodeProto.newBuilder()
                .setName(name)
                .setOpType(operator)
                .addAllInput(first.inputs)
                .addAllOutput(outputs);
        var node = new Node(proto.build(), domain, opset, attributes, Map.of());
        node.tokenizer = first;
        return node;
    }

    /** Present in a node from {@link #after}. */
    public Optional<Node> tokenizer() {
        return Optional.ofNullable(tokenizer);
    }

    /** The first of some attributes that is present and not empty. They are alternative spellings of one attribute. */
    public Optional<HostTensor> find(String... names) {
        HostTensor found = null;
        for (String each : names) {
            HostTensor value = attributes.get(each);
            if (value != null) {
                unread.remove(each);
                found = found == null || found.length() == 0 ? value : found;
            }
        }
        return Optional.ofNullable(found);
    }

    /** The first of some attributes that is present and not empty, without marking it as read. */
    Optional<HostTensor> peek(String... names) {
        return Stream.of(names)
                .map(attributes::get)
                .filter(value -> value != null && value.length() > 0)
                .findFirst();
    }

    public HostTensor tensor(String... names) {
        return find(names)
                .orElseThrow(
                        () -> new IllegalArgumentException("it lacks the attribute " + String.join(" or ", names)));
    }

    public Subgraph subgraph(String attribute) {
        if (!subgraphs.containsKey(attribute)) {
            throw new IllegalArgumentException("it lacks the graph " + attribute);
        }
        unread.remove(attribute);
        return subgraphs.get(attribute);
    }

    /** Accepts attributes that change no result. */
    public void ignore(String... names) {
        unread.removeAll(List.of(names));
    }

    public long integer(String attribute) {
        return single(attribute, tensor(attribute)).longs()[0];
    }

    public long integer(String attribute, long otherwise) {
        return find(attribute).isPresent() ? integer(attribute) : otherwise;
    }

    public boolean flag(String attribute, boolean otherwise) {
        return integer(attribute, otherwise ? 1 : 0) != 0;
    }

    public double number(String attribute, float otherwise) {
        return find(attribute)
                .map(value -> single(attribute, value).doubles()[0])
                .orElse((double) otherwise);
    }

    /** One of some words, of which the first is the default. Any other is refused. */
    public String choice(String attribute, String... supported) {
        String word = find(attribute)
                .map(value -> single(attribute, value).strings()[0])
                .orElse(supported[0]);
        if (List.of(supported).contains(word)) {
            return word;
        }
        refuse(attribute + " = " + word);
        return supported[0];
    }

    private static HostTensor single(String attribute, HostTensor value) {
        if (value.length() != 1) {
            throw new IllegalArgumentException("its attribute " + attribute + " must be one value, not " + value);
        }
        return value;
    }

    /** The type that an optional attribute names. A type that is not supported is refused. */
    public DataType type(String attribute, DataType otherwise) {
        return find(attribute).isPresent() ? type(attribute) : otherwise;
    }

    /** The type that an attribute names. The node is refused if it is absent, or the type is not supported. */
    public DataType type(String attribute) {
        long code = integer(attribute, 0);
        return TensorReader.type(code).orElseGet(() -> {
            refuse(attribute + " = " + TensorReader.typeName(code));
            return DataType.F32;
        });
    }

    /** Notes something about this node that is not supported. */
    public void refuse(String what) {
        refused.add(operator + " with " + what);
    }

    /** What has been refused, and the attributes that nothing has asked for. */
    public List<String> unsupported() {
        return Stream.concat(refused.stream(), unread.stream().map(each -> operator + " with the attribute " + each))
                .toList();
    }

    @Override
    public String toString() {
        return "the " + operator + " node "
                + (name.isEmpty() && !outputs.isEmpty() ? "that makes '" + outputs.getFirst() : "'" + name) + "'";
    }
}
