package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a kernel computes, without its buffers and numbers, in a form that is quick to compare.
 *
 * <p>The code lists each value once, operands first, as a word and a type. The word is {@link #NUMBER} for the next scalar and
 * {@link #READ} for the next input. Any other stands for an operation or for the total of a row, and is followed by a count and by the
 * position of each operand in the list. Each {@link #RESULT} is followed by a position alone.
 */
@SuppressWarnings("EnumOrdinal") // The code never leaves the process.
final class Formula {
    private static final int READ = -1;
    private static final int NUMBER = -2;
    private static final int RESULT = -3;
    private static final int ROW_SUM = -4;
    private static final int ROW_MAX = -5;

    private static final Operator[] OPERATORS = Operator.values();

    private final int[] code;

    private Formula(int[] code) {
        this.code = code;
    }

    /** A number for each operation. */
    static int code(Definition.Elementwise operation) {
        return operation.operator() == Operator.FUNCTION
                ? OPERATORS.length
                        + 2 * operation.function().ordinal()
                        + operation.form().ordinal()
                : operation.operator().ordinal();
    }

    private static Definition.Elementwise operation(int code) {
        int function = code - OPERATORS.length;
        return function < 0
                ? new Definition.Elementwise(OPERATORS[code], null, null, null)
                : new Definition.Elementwise(
                        Operator.FUNCTION, MathFunction.values()[function / 2], Form.values()[function % 2], null);
    }

    /** Takes a group apart into its formula, the terms that it reads and its numbers. */
    static final class Writer {
        /** In the order of the kernel's inputs. A gather comes after its positions, and a product stands for its sums. */
        final List<Term> reads = new ArrayList<>();

        final List<Term> scalars = new ArrayList<>();
        final Formula formula;

        private final Map<Term, Integer> positions = new HashMap<>();
        private int[] words = new int[32];
        private int length;
        private int values;

        Writer(Group group) {
            Term first = group.roots.getFirst();
            boolean storesRoots = !(first.definition instanceof Definition.Reduced
                    || first.definition instanceof Definition.Scattered);
            for (Term member : new ArrayList<>(group.members).reversed()) {
                if (storesRoots || !member.equals(first)) {
                    add(member);
                }
            }
            boolean scatters = first.definition instanceof Definition.Scattered;
            for (Term result : storesRoots
                    ? group.roots
                    : List.of(first.operands).subList(0, scatters ? 1 : first.operands.length)) {
                int position = positionOf(result);
                write(RESULT);
                write(position);
            }
            if (scatters) {
                read(first.operands[1]);
            }
            if (reads.isEmpty() && (!storesRoots || group.rowTotals > 0)) {
                // A reduction learns what it goes over from its arrays, so it is given one that it does not use.
                read(Term.scalar(DataType.INT32, 0));
            }
            formula = new Formula(Arrays.copyOf(words, length));
        }

        private void add(Term member) {
            if (member.definition instanceof Definition.Gathered
                    || member.definition instanceof Definition.Multiplied) {
                if (member.definition instanceof Definition.Gathered) {
                    read(member.operands[1]);
                }
                positions.put(member, read(member));
                return;
            }
            var operands = new int[member.operands.length];
            for (int k = 0; k < operands.length; k++) {
                operands[k] = positionOf(member.operands[k]);
            }
            int word = member.definition instanceof Definition.Reduced total
                    ? (total.kind() == Kernel.Kind.SUM ? ROW_SUM : ROW_MAX)
                    : code((Definition.Elementwise) member.definition);
            positions.put(member, value(word, member));
            write(operands.length);
            for (int operand : operands) {
                write(operand);
            }
        }

        private int positionOf(Term term) {
            if (!positions.containsKey(term)) {
                if (Planner.isScalar(term)) {
                    scalars.add(term.source());
                }
                positions.put(term, Planner.isScalar(term) ? value(NUMBER, term) : read(term));
            }
            return positions.get(term);
        }

        private int read(Term term) {
            reads.add(term);
            return value(READ, term);
        }

        private int value(int word, Term term) {
            write(word);
            write(term.type.ordinal());
            return values++;
        }

        private void write(int word) {
            if (length == words.length) {
                words = Arrays.copyOf(words, 2 * length);
            }
            words[length++] = word;
        }
    }

    /**
     * The IR of the results.
     *
     * @param sums the input that is given a product's sums, or -1. Those have been computed, so a NaN among them is stored as canonical
     * @param stages is given the terms of each total of a row
     */
    Routine routine(Kernel.Kind kind, int sums, List<List<Node>> stages) {
        var inputs = new ArrayList<Type>();
        var scalars = new ArrayList<Type>();
        var outputs = new ArrayList<Node>();
        var values = new ArrayList<Node>();
        // An operation that is written twice is computed once.
        var firstPositions = new HashMap<List<Integer>, Integer>();
        var representatives = new ArrayList<Integer>();
        for (int at = 0; at < code.length; ) {
            int word = code[at++];
            if (word == RESULT) {
                Node result = values.get(code[at++]);
                boolean isSum = result instanceof Node.Input input && input.slot() == sums;
                outputs.add(isSum && result.type().isFloat() ? StoredValues.canonical(result) : finished(kind, result));
                continue;
            }
            DataType type = DataType.values()[code[at++]];
            representatives.add(values.size());
            if (word == READ || word == NUMBER) {
                values.add(
                        word == READ
                                ? new Node.Input(type.storage(), inputs.size())
                                : new Node.Scalar(type.storage(), scalars.size()));
                (word == READ ? inputs : scalars).add(type.storage());
                continue;
            }
            var signature = new ArrayList<>(List.of(word, type.ordinal()));
            var operands = new ArrayList<Node>();
            for (int count = code[at++]; count > 0; count--) {
                signature.add(representatives.get(code[at]));
                Node operand = values.get(code[at++]);
                operands.add(word == ROW_SUM ? finished(Kernel.Kind.SUM, operand) : operand);
            }
            Integer earlier = firstPositions.putIfAbsent(signature, values.size());
            if (earlier != null) {
                representatives.set(values.size(), earlier);
                values.add(values.get(earlier));
            } else if (word >= 0) {
                values.add(Operator.lower(operation(word), type, operands));
            } else {
                values.add(new Node.Variable(type.storage(), stages.size()));
                stages.add(operands);
            }
        }
        return new Routine(inputs, scalars, outputs);
    }

    /** What a kind of kernel is given for an element. */
    private static Node finished(Kernel.Kind kind, Node value) {
        return kind == Kernel.Kind.SUM ? value.convert(value.type().arithmetic()) : Operator.stored(value);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Formula formula && Arrays.equals(code, formula.code);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(code);
    }
}
