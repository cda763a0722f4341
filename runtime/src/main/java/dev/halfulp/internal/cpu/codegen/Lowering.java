package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.HalfArithmetic;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Turns a graph into the instructions of a block, for several vectors at once so that their chains of operations overlap.
 *
 * <p>A vector has as many lanes as a register has for f32. Those of a 64-bit type take two registers, those of f16 or bytes the start of one,
 * and those of a condition as many as the values that were compared.
 */
final class Lowering {
    final Operations operations;
    final Shuffles shuffles;
    private final Block block;
    private final int vectors;
    private final Elements elements;
    private int rareDepth;

    /** Takes where the inputs come from, or null if there will only be functions with arguments. */
    Lowering(Block block, int vectors, Elements elements) {
        this.block = block;
        this.vectors = vectors;
        this.elements = elements;
        operations = block.operations();
        shuffles = block.shuffles();
    }

    /** The registers that one vector of a type takes. */
    static int registers(Type type) {
        return type.bytes() == Long.BYTES ? 2 : 1;
    }

    /** Rewrites a routine so that it has no operation on f16 but conversions, as {@link #lower} needs it. */
    static Routine prepare(Routine routine) {
        for (Node node : Graphs.inOrder(routine.outputs())) {
            if (node.type() == Type.F16) {
                return routine.rewrite(HalfArithmetic::lower).rewrite(Lowering::canonicalBeforeNarrowing);
            }
        }
        return routine;
    }

    /** The canonical NaN of f32 narrows to that of f16, and f32 has the instructions to find it. */
    @SuppressWarnings("ReferenceEquality")
    private static Node canonicalBeforeNarrowing(Node node) {
        return node instanceof Node.Call call
                        && call.function() == StoredValues.CANONICAL_HALF
                        && call.operands().getFirst() instanceof Node.Apply narrowed
                        && narrowed.op() == Op.CONVERT
                ? StoredValues.canonical(narrowed.operands().getFirst()).convert(Type.F16)
                : node;
    }

    /** The registers of each output of a loop's routine. */
    Value[][] lower(Routine routine) {
        return new Scope(null).lower(routine.outputs());
    }

    Value[] inline(Routine function, Value[][] arguments) {
        return new Scope(arguments).lower(function.outputs())[0];
    }

    /** One routine's values. As a function, it gives the operands that a node needs first. */
    private final class Scope implements Function<Node, List<Node>> {
        private final Value[][] arguments;
        private final IdentityHashMap<Node, Value[]> known = new IdentityHashMap<>();

        /** The first branch on each condition. */
        private final IdentityHashMap<Node, Step.Branch> tested = new IdentityHashMap<>();

        /** The nodes in {@link #known}, in order, so that those of a rare path can be forgotten after it. */
        private final List<Node> order = new ArrayList<>();

        Scope(Value[][] arguments) {
            this.arguments = arguments;
        }

        @Override
        public List<Node> apply(Node node) {
            if (known.containsKey(node)) {
                return List.of();
            }
            // The addend comes first, or a chain of fma would load all its factors before it used any.
            boolean isLink = arguments == null && node instanceof Node.Apply apply && apply.op() == Op.FMA;
            return isLink ? node.operands().reversed() : node.commonOperands();
        }

        Value[][] lower(List<Node> roots) {
            List<Node> nodes = Graphs.inOrder(roots, this);
            for (Node node : arguments != null ? CriticalPath.order(nodes) : nodes) {
                if (!known.containsKey(node)) {
                    known.put(node, lower(node));
                    order.add(node);
                }
            }
            return valuesOf(roots);
        }

        private Value[][] valuesOf(List<Node> nodes) {
            var values = new Value[nodes.size()][];
            for (int k = 0; k < values.length; k++) {
                values[k] = known.get(nodes.get(k));
            }
            return values;
        }

        @SuppressWarnings("IfChainToSwitch") // A switch on patterns takes milliseconds to link.
        private Value[] lower(Node node) {
            if (node instanceof Node.Apply apply) {
                return operate(apply, valuesOf(apply.operands()));
            } else if (node instanceof Node.Constant constant) {
                return everywhere(
                        node.type(),
                        node.type() == Type.BOOL
                                ? truth(constant.pattern() != 0)
                                : block.constant(node.type(), constant.pattern()));
            } else if (node instanceof Node.Input input) {
                return arguments != null ? arguments[input.slot()] : elements.load(input.slot(), input.type());
            } else if (node instanceof Node.Scalar scalar) {
                return everywhere(node.type(), block.at(block.procedure.broadcastScalar(scalar.slot())));
            } else if (node instanceof Node.Lookup lookup) {
                return shuffles.lookup(lookup.table(), lookup.column(), known.get(lookup.row()));
            } else if (node instanceof Node.Rare rare) {
                boolean slow = rare.rarity() == Node.Rarity.HARD_TO_ROUND || rare.exception() instanceof Node.Rare;
                return slow && vectors > 1 && arguments != null ? branchForEachVector(rare) : branch(rare);
            } else if (node instanceof Node.Call call) {
                return rareDepth == 0
                        ? inline(call.function(), valuesOf(call.operands()))
                        : block.procedure.subroutine(call.function()).call(block, valuesOf(call.operands()), vectors);
            }
            throw new IllegalArgumentException(
                    "the CPU cannot run a " + node.getClass().getSimpleName());
        }

        @SuppressWarnings("IfChainToSwitch")
        private Value[] operate(Node.Apply node, Value[][] operands) {
            Op op = node.op();
            Node first = node.operands().getFirst();
            Node last = node.operands().getLast();
            Value[] a = operands[0];
            if (op == Op.BITCAST) {
                return node.type() == Type.F16 || first.type() == Type.F16 ? shuffles.bitcastHalves(node.type(), a) : a;
            } else if (op == Op.CONVERT) {
                Value[] widened = arguments == null && first instanceof Node.Input input && input.type() == Type.F16
                        ? elements.loadWidened(input.slot())
                        : null;
                return widened != null ? widened : shuffles.convert(first.type(), node.type(), a);
            } else if (op == Op.SELECT) {
                return select(first, node.type(), operands[1], operands[2]);
            } else if (op == Op.FMA) {
                return fma(node, operands);
            }
            Value[] b = operands[operands.length - 1];
            if (a.length != b.length) {
                a = shuffles.resize(a, vectors);
                b = shuffles.resize(b, vectors);
            }
            boolean shifts = op == Op.SHIFT_LEFT || op == Op.SHIFT_RIGHT || op == Op.SHIFT_RIGHT_UNSIGNED;
            var results = new Value[a.length];
            for (int k = 0; k < results.length; k++) {
                results[k] = shifts && last instanceof Node.Constant count
                        ? operations.shift(op, first.type(), a[k], (int) count.pattern())
                        : operations.apply(op, first.type(), a[k], b[k]);
            }
            return results;
        }

        /** The instruction can negate the product or the addend for nothing. */
        private Value[] fma(Node.Apply node, Value[][] operands) {
            int negated = -1;
            for (int k = 0; k < operands.length && negated < 0; k++) {
                if (node.operands().get(k) instanceof Node.Apply apply && apply.op() == Op.NEG) {
                    operands[k] = known.get(apply.operands().getFirst());
                    negated = k;
                }
            }
            var results = new Value[operands[0].length];
            for (int k = 0; k < results.length; k++) {
                results[k] = operations.fma(
                        node.type(),
                        operands[0][k],
                        operands[1][k],
                        operands[2][k],
                        negated == 0 || negated == 1,
                        negated == 2);
            }
            return results;
        }

        /** A choice between the two floats that were compared is one instruction. */
        private Value[] select(Node condition, Type type, Value[] ifTrue, Value[] ifFalse) {
            Value[][] compared = condition instanceof Node.Apply less
                            && less.op() == Op.LESS
                            && less.operands().getFirst().type() == type
                            && type.isFloat()
                    ? valuesOf(less.operands())
                    : new Value[2][];
            boolean lesser = Arrays.equals(compared[0], ifTrue) && Arrays.equals(compared[1], ifFalse);
            boolean greater = Arrays.equals(compared[1], ifTrue) && Arrays.equals(compared[0], ifFalse);
            Value[] holds = shuffles.resize(known.get(condition), ifTrue.length);
            var results = new Value[ifTrue.length];
            for (int k = 0; k < results.length; k++) {
                if (lesser) {
                    results[k] = operations.lesser(type, ifTrue[k], ifFalse[k]);
                } else if (greater) {
                    results[k] = operations.greater(type, ifTrue[k], ifFalse[k]);
                } else {
                    results[k] = operations.select(type, holds[k], ifTrue[k], ifFalse[k]);
                }
            }
            return results;
        }

        /**
         * A function's slow path is long, and two vectors seldom need it at once. So the common path tests all the vectors together, and
         * behind that test each has a branch of its own.
         */
        private Value[] branchForEachVector(Node.Rare rare) {
            var any = new Step.Branch(tests(known.get(rare.condition())), null, known.get(rare.usual()));
            List<Step> outer = block.enter(any);
            var single = new Lowering(block, 1, null);
            single.rareDepth = rareDepth;
            int registers = known.get(rare.usual()).length / vectors;
            var results = new Value[vectors * registers];
            for (int vector = 0; vector < vectors; vector++) {
                Scope scope = single.new Scope(new Value[arguments.length][]);
                for (int k = 0; k < arguments.length; k++) {
                    scope.arguments[k] = ofVector(arguments[k], vector);
                }
                for (Node node : order) {
                    scope.known.put(node, ofVector(known.get(node), vector));
                }
                System.arraycopy(scope.branch(rare), 0, results, vector * registers, registers);
            }
            any.merged = results;
            block.leave(outer);
            return any.results;
        }

        private Value[] ofVector(Value[] values, int vector) {
            int registers = values.length / vectors;
            return Arrays.copyOfRange(values, vector * registers, (vector + 1) * registers);
        }

        /** If any lane is rare, the exception is computed for all, and chosen in those. */
        private Value[] branch(Node.Rare rare) {
            Step.Branch earlier = tested.get(rare.condition());
            Value[] usual = known.get(rare.usual());
            var branch = new Step.Branch(
                    earlier == null ? tests(known.get(rare.condition())) : new Value[0], earlier, usual);
            if (earlier != null && earlier.flag == null) {
                earlier.flag = block.procedure.newSlot();
            } else if (earlier == null && rareDepth == 0) {
                tested.put(rare.condition(), branch);
            }
            List<Step> outer = block.enter(branch);
            int before = order.size();
            rareDepth++;
            branch.merged = select(rare.condition(), rare.type(), lower(List.of(rare.exception()))[0], usual);
            rareDepth--;
            while (order.size() > before) {
                known.remove(order.removeLast());
            }
            block.leave(outer);
            return branch.results;
        }
    }

    /** A condition's registers, joined until one instruction can test them: two masks, or one vector. */
    private Value[] tests(Value[] condition) {
        Value[] tests = condition;
        while (tests.length > (block.code.hasMasks ? 2 : 1)) {
            var joined = new Value[(tests.length + 1) / 2];
            for (int k = 0; k < joined.length; k++) {
                joined[k] = 2 * k + 1 < tests.length
                        ? operations.apply(Op.OR, Type.BOOL, tests[2 * k], tests[2 * k + 1])
                        : tests[2 * k];
            }
            tests = joined;
        }
        return tests.length == 1 ? new Value[] {operations.testable(tests[0])} : tests;
    }

    /** A condition that holds in every lane, or in none. */
    private Value truth(boolean holds) {
        Value zero = block.constant(Type.I32, 0);
        return operations.apply(holds ? Op.EQUAL : Op.LESS, Type.I32, zero, zero);
    }

    private Value[] everywhere(Type type, Value value) {
        var parts = new Value[vectors * registers(type)];
        Arrays.fill(parts, value);
        return parts;
    }
}
