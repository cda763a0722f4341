package dev.halfulp.internal.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A pure function of one element from each input, and of the scalars.
 *
 * @param inputs the type of each {@link Node.Input} slot
 * @param scalars the type of each {@link Node.Scalar} slot
 */
public record Routine(List<Type> inputs, List<Type> scalars, List<Node> outputs) {
    /** A function of one argument. */
    public static Routine of(Type argument, UnaryOperator<Node> body) {
        return new Routine(List.of(argument), List.of(), List.of(body.apply(new Node.Input(argument, 0))));
    }

    /** The type of each input, then of each output. */
    public List<Type> arrayTypes() {
        var types = new ArrayList<>(inputs);
        for (Node output : outputs) {
            types.add(output.type());
        }
        return types;
    }

    public Node call(Node... arguments) {
        return new Node.Call(this, List.of(arguments));
    }

    public Routine withOutputs(List<Node> replacement) {
        return new Routine(inputs, scalars, replacement);
    }

    /** Rebuilds the graph from the leaves up, as {@link Graphs#rewrite} does. */
    public Routine rewrite(UnaryOperator<Node> rule) {
        return withOutputs(Graphs.rewrite(outputs, rule));
    }

    /** An equivalent routine with no {@link Node.Call} left in it. */
    public Routine inlined() {
        return rewrite(node -> node instanceof Node.Call call
                ? call.function().inlined().bind(call.operands(), List.of()).getFirst()
                : node);
    }

    /** An equivalent routine with each call replaced by its body. Calls within those bodies, to slow paths, remain. */
    public Routine inlinedOnce() {
        return rewrite(node -> node instanceof Node.Call call
                ? call.function().bind(call.operands(), List.of()).getFirst()
                : node);
    }

    /** The outputs, with the given nodes in place of the inputs and scalars. */
    public List<Node> bind(List<? extends Node> inputValues, List<? extends Node> scalarValues) {
        return Graphs.rewrite(outputs, node -> switch (node) {
            case Node.Input input -> inputValues.get(input.slot());
            case Node.Scalar scalar -> scalarValues.get(scalar.slot());
            default -> node;
        });
    }

    /** A text that two routines share only if they compute the same thing in the same way. */
    public String fingerprint() {
        var text = new StringBuilder().append(inputs).append(scalars);
        var numbers = new IdentityHashMap<Node, Integer>();
        for (Node node : Graphs.inOrder(outputs)) {
            numbers.put(node, numbers.size());
            text.append(';').append(node.type()).append(' ');
            switch (node) {
                case Node.Constant constant -> text.append('#').append(constant.pattern());
                case Node.Input input -> text.append('i').append(input.slot());
                case Node.Scalar scalar -> text.append('s').append(scalar.slot());
                case Node.Variable variable -> text.append('v').append(variable.id());
                case Node.Apply apply -> text.append(apply.op());
                case Node.Lookup lookup ->
                    text.append(lookup.table().name()).append('.').append(lookup.column());
                case Node.Rare rare -> text.append(rare.rarity());
                case Node.Foreign foreign -> text.append(foreign.function());
                case Node.Call call ->
                    text.append('(').append(call.function().fingerprint()).append(')');
            }
            for (Node operand : node.operands()) {
                text.append(' ').append(numbers.get(operand));
            }
        }
        for (Node output : outputs) {
            text.append('=').append(numbers.get(output));
        }
        return text.toString();
    }

    /** A function of some arguments of one type. */
    public static Routine of(Type type, int arity, Function<List<Node>, Node> body) {
        List<Node> arguments = IntStream.range(0, arity)
                .<Node>mapToObj(slot -> new Node.Input(type, slot))
                .toList();
        return new Routine(Collections.nCopies(arity, type), List.of(), List.of(body.apply(arguments)));
    }
}
