package dev.halfulp.internal.tensor.plan;

import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.tensor.graph.Definition;
import dev.halfulp.internal.tensor.graph.Order;
import dev.halfulp.internal.tensor.graph.Term;
import dev.halfulp.internal.tensor.memory.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One assignment, reduction or scatter of an expression, taken apart into its buffers, its numbers, and a signature that finds the plan of
 * any earlier call of the same form. This is done for every call, so it is kept cheap.
 */
@SuppressWarnings("EnumOrdinal") // The signature never leaves the process.
final class Call {
    /** What {@link #sameTarget} gives for a leaf that shares no element with a target, and for one that shares only some. */
    static final int APART = -1;

    static final int OVERLAPS = -2;

    private static final int MAX_DEPTH = 1024;
    private static final int MAX_OPERATIONS = 1024;
    private static final int MAX_FUNCTIONS = 128;
    private static final int MAX_BUFFERS = 64;

    /** The words of a signature for the definitions that are not elementwise. */
    private static final int STORED = -1;

    private static final int SCALAR = -2;
    private static final int REDUCED = -3;
    private static final int SCATTERED = -4;
    private static final int MULTIPLIED = -5;
    private static final int VIEW = -6;
    private static final int GATHERED = -7;
    private static final int JOINED = -8;

    private static final int RANGE = -9;
    private static final int KNOWN = -10;

    final List<Term> roots;

    /** That of the elements which the last kernel goes over. */
    final long[] shape;

    final List<Term> leaves = new ArrayList<>(4);
    final List<Term> scalars = new ArrayList<>(4);

    /** The leaves', and then the targets. */
    final Storage[] buffers;

    final long[] numbers;

    /** Whether it is one kernel over arrays of one length. Its plan then serves any length. */
    boolean isFlat = true;

    private long[] words = new long[24];
    private int length;
    private long hash;

    Call(List<Term> roots, long[] shape, List<Storage> targets) {
        this.roots = roots;
        this.shape = shape;
        for (int k = 0; k < roots.size(); k++) {
            if (roots.get(k).depth
                    > MAX_DEPTH
                            + (targets.isEmpty() || roots.get(k).definition instanceof Definition.Scattered
                                    ? Term.KERNEL_DEPTH
                                    : 0)) {
                throw tooLarge(MAX_OPERATIONS + " operations in a kernel, and " + MAX_DEPTH
                        + " levels, of which a reduction or a product makes " + Term.KERNEL_DEPTH);
            }
        }
        var order = new Order(roots);
        for (int index = 0; index < order.size(); index++) {
            describe(order.get(index), order);
        }
        buffers = new Storage[leaves.size() + targets.size()];
        for (int slot = 0; slot < buffers.length; slot++) {
            buffers[slot] = slot < leaves.size()
                    ? ((Definition.Stored) leaves.get(slot).definition).storage()
                    : targets.get(slot - leaves.size());
        }
        numbers = new long[scalars.size()];
        for (int slot = 0; slot < numbers.length; slot++) {
            numbers[slot] = ((Definition.Scalar) scalars.get(slot).definition).bits();
        }
        for (int k = 0; k < roots.size(); k++) {
            write(order.indexOf(roots.get(k)));
        }
        for (int slot = 0; slot < leaves.size(); slot++) {
            int target = sameTarget(slot);
            isFlat &= target != OVERLAPS;
            write(target);
        }
        write((long) order.size() << Integer.SIZE | roots.size());
        for (int index = 0; !isFlat && index <= order.size(); index++) {
            write(index < order.size() ? order.get(index).shape : shape);
        }
    }

    @SuppressWarnings(
            "IfChainToSwitch") // A switch on types is linked at its first use, which a short job would notice.
    private void describe(Term term, Order order) {
        Definition definition = term.definition;
        if (definition instanceof Definition.Elementwise operation) {
            write(Formula.code(operation), term);
        } else if (definition instanceof Definition.Stored) {
            write(STORED, term);
            leaves.add(term);
            isFlat &= Arrays.equals(term.shape, shape);
        } else if (definition instanceof Definition.Scalar) {
            write(SCALAR, term);
            scalars.add(term);
            isFlat &= term.rank() == 0;
        } else if (definition instanceof Definition.Reduced reduced) {
            write(REDUCED, term);
            write((long) reduced.axis() << Integer.SIZE | reduced.kind().ordinal());
            isFlat &= reduced.axis() == Definition.Reduced.ALL;
        } else {
            isFlat = false;
            describeRarer(term);
        }
        for (Term operand : term.operands) {
            write(order.indexOf(operand));
        }
    }

    @SuppressWarnings(
            "IfChainToSwitch") // A switch on types is linked at its first use, which a short job would notice.
    private void describeRarer(Term term) {
        Definition definition = term.definition;
        if (definition instanceof Definition.View view) {
            write(VIEW, term);
            write(view.layout());
        } else if (definition instanceof Definition.Gathered gathered) {
            write(GATHERED, term);
            write(gathered.layout());
            write(gathered.reach());
        } else if (definition instanceof Definition.Multiplied product) {
            write(MULTIPLIED, term);
            write(product.order().ordinal());
        } else if (definition instanceof Definition.Scattered scattered) {
            write(SCATTERED, term);
            write(scattered.kind().ordinal());
        } else if (definition instanceof Definition.Joined joined) {
            write(JOINED, term);
            write(joined.axis());
        } else if (definition instanceof Definition.Range) {
            write(RANGE, term);
        } else if (definition instanceof Definition.Known known) {
            // Only what has been folded from a short range is known.
            write(KNOWN, term);
            for (int index = 0; index < term.length; index++) {
                write(known.tensor().bits(index));
            }
        } else {
            throw new IllegalStateException(definition + " is not part of an expression");
        }
    }

    private void write(int word, Term term) {
        write((long) word << Integer.SIZE | term.operands.length << Byte.SIZE | term.type.ordinal());
    }

    private void write(Layout layout) {
        write(layout.offset);
        write(layout.strides);
        for (int axis = 0; axis < layout.rank(); axis++) {
            write(layout.start(axis));
            write(layout.end(axis));
        }
    }

    private void write(long[] values) {
        write(values.length);
        for (long value : values) {
            write(value);
        }
    }

    private void write(long word) {
        if (length == words.length) {
            words = Arrays.copyOf(words, 2 * length);
        }
        words[length++] = word;
        hash = 31 * hash + word;
    }

    /** Which target is the very same range as a leaf; or else {@link #APART} or {@link #OVERLAPS}. */
    int sameTarget(int leaf) {
        Storage buffer = buffers[leaf];
        for (int slot = leaves.size(); slot < buffers.length; slot++) {
            if (buffer.overlaps(buffers[slot])) {
                boolean isSame = buffer.offset == buffers[slot].offset && buffer.length() == buffers[slot].length();
                return isSame ? slot - leaves.size() : OVERLAPS;
            }
        }
        return APART;
    }

    Signature signature() {
        return new Signature(words, length, hash);
    }

    /** What two calls share only if one plan serves both. */
    static final class Signature {
        private final long[] words;
        private final int length;
        private final int hash;

        private Signature(long[] words, int length, long hash) {
            this.words = words;
            this.length = length;
            this.hash = Long.hashCode(hash);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Signature that && Arrays.equals(words, 0, length, that.words, 0, that.length);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    static void requireWithinLimits(Group kernel, int buffers) {
        if (kernel.operations > MAX_OPERATIONS) {
            throw tooLarge(MAX_OPERATIONS + " operations");
        } else if (kernel.functions > MAX_FUNCTIONS) {
            throw tooLarge(MAX_FUNCTIONS + " functions such as log");
        } else if (buffers > MAX_BUFFERS) {
            throw tooLarge(MAX_BUFFERS + " buffers");
        }
    }

    private static IllegalArgumentException tooLarge(String limit) {
        return new IllegalArgumentException("an expression may have at most " + limit + "; compute it in parts");
    }
}
