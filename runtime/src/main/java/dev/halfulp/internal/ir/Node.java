package dev.halfulp.internal.ir;

import java.util.ArrayList;
import java.util.List;

/** A value in a kernel. The default methods build further nodes; a {@link Number} operand takes this node's type. */
public sealed interface Node {
    Type type();

    default List<Node> operands() {
        return List.of();
    }

    /** The operands that every element needs. */
    default List<Node> commonOperands() {
        return this instanceof Rare rare ? List.of(rare.condition(), rare.usual()) : operands();
    }

    /** A value fixed in the code of the kernel, as raw bits. */
    record Constant(Type type, long pattern) implements Node {}

    /** The current element of one of a routine's input arrays. */
    record Input(Type type, int slot) implements Node {}

    /** A kernel argument that is the same for all elements. */
    record Scalar(Type type, int slot) implements Node {}

    /** A mutable register of the schedule around the arithmetic. */
    record Variable(Type type, int id) implements Node {}

    /** A primitive operation. */
    record Apply(Op op, Type type, List<Node> operands) implements Node {}

    /** A table entry. The row is an i32, taken modulo the number of rows. */
    record Lookup(Table table, int column, Node row) implements Node {
        @Override
        public Type type() {
            return table.type();
        }

        @Override
        public List<Node> operands() {
            return List.of(row);
        }
    }

    /**
     * A select whose condition seldom holds. Back ends keep whatever only {@code exception} needs off the common path,
     * but may also compute it for every element.
     */
    record Rare(Rarity rarity, Node condition, Node exception, Node usual) implements Node {
        @Override
        public Type type() {
            return usual.type();
        }

        @Override
        public List<Node> operands() {
            return List.of(condition, exception, usual);
        }
    }

    /** A function that stays whole until a back end has planned its loops. */
    record Call(Routine function, List<Node> operands) implements Node {
        @Override
        public Type type() {
            return function.outputs().getFirst().type();
        }
    }

    /** A call of a {@link ForeignFunction}. Only benchmarks make these, and only GPU back ends run them. */
    record Foreign(ForeignFunction function, List<Node> operands) implements Node {
        @Override
        public Type type() {
            return operands.getFirst().type();
        }
    }

    /** Why a {@link Rare} condition holds. */
    enum Rarity {
        /** A special or subnormal input. Data may be full of them, so the exception must be fast in SIMD too. */
        SPECIAL_INPUT,
        /** A failed rounding test. The exception may run an element at a time. */
        HARD_TO_ROUND,
        /** The two sides share no work, so a target with branches runs only one. */
        OWN_PATH
    }

    static Node constant(Type type, Number value) {
        return new Constant(type, type.isFloat() ? type.encode(value.doubleValue()) : type.truncate(value.longValue()));
    }

    /** A constant of this node's type. */
    default Node like(Number value) {
        return constant(type(), value);
    }

    /** Applies an operation whose operands, of which this is the first, all have one type. */
    default Node apply(Op op, Node... others) {
        var operands = new ArrayList<Node>(List.of(this));
        for (Node other : others) {
            operands.add(sameType(this, other));
        }
        Type result = switch (op) {
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL -> Type.BOOL;
            default -> type();
        };
        return new Apply(op, result, List.copyOf(operands));
    }

    default Node add(Node other) {
        return apply(Op.ADD, other);
    }

    default Node add(Number other) {
        return add(like(other));
    }

    default Node sub(Node other) {
        return apply(Op.SUB, other);
    }

    default Node sub(Number other) {
        return sub(like(other));
    }

    default Node mul(Node other) {
        return apply(Op.MUL, other);
    }

    default Node mul(Number other) {
        return mul(like(other));
    }

    default Node div(Node other) {
        return apply(Op.DIV, other);
    }

    default Node fma(Node factor, Node addend) {
        return apply(Op.FMA, factor, addend);
    }

    default Node fma(Number factor, Node addend) {
        return fma(like(factor), addend);
    }

    default Node neg() {
        return apply(Op.NEG);
    }

    default Node abs() {
        return apply(Op.ABS);
    }

    default Node max(Node other) {
        return apply(Op.MAX, other);
    }

    default Node and(Node other) {
        return apply(Op.AND, other);
    }

    default Node and(Number other) {
        return and(like(other));
    }

    default Node or(Node other) {
        return apply(Op.OR, other);
    }

    default Node xor(Node other) {
        return apply(Op.XOR, other);
    }

    default Node shiftLeft(int count) {
        return apply(Op.SHIFT_LEFT, like(count));
    }

    default Node shiftRight(int count) {
        return apply(Op.SHIFT_RIGHT, like(count));
    }

    default Node shiftRightUnsigned(int count) {
        return apply(Op.SHIFT_RIGHT_UNSIGNED, like(count));
    }

    default Node isEqual(Node other) {
        return apply(Op.EQUAL, other);
    }

    default Node isEqual(Number other) {
        return isEqual(like(other));
    }

    default Node differs(Node other) {
        return apply(Op.NOT_EQUAL, other);
    }

    default Node isNaN() {
        return differs(this);
    }

    default Node isLess(Node other) {
        return apply(Op.LESS, other);
    }

    default Node isLess(Number other) {
        return isLess(like(other));
    }

    default Node isAtMost(Node other) {
        return apply(Op.LESS_OR_EQUAL, other);
    }

    default Node isGreater(Number other) {
        return like(other).isLess(this);
    }

    /** Chooses by this condition. */
    default Node select(Node ifTrue, Node ifFalse) {
        return new Apply(Op.SELECT, ifTrue.type(), List.of(this, ifTrue, sameType(ifTrue, ifFalse)));
    }

    /** Chooses by this condition, which seldom holds. */
    default Node rare(Rarity rarity, Node exception, Node usual) {
        return new Rare(rarity, this, exception, sameType(exception, usual));
    }

    default Node convert(Type target) {
        return target == type() ? this : new Apply(Op.CONVERT, target, List.of(this));
    }

    default Node bitcast(Type target) {
        if (target.bitsType() != type().bitsType()) {
            throw new IllegalArgumentException("cannot read " + type() + " as " + target);
        }
        return target == type() ? this : new Apply(Op.BITCAST, target, List.of(this));
    }

    /** This float's bits as an integer. */
    default Node bits() {
        return bitcast(type().bitsType());
    }

    private static Node sameType(Node first, Node second) {
        if (first.type() != second.type()) {
            throw new IllegalArgumentException("operands are " + first.type() + " and " + second.type());
        }
        return second;
    }
}
