package dev.halfulp.internal.gpu.map;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Memory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One launch of a kernel's program: its words, its pointers, and the variant that suits them. */
public final class KernelLaunch {
    /** The most elements that a thread takes at once. They must all lie in one row. */
    private static final int WIDEST_PACK = 8;

    public final long[] words;
    public final List<Memory> memories = new ArrayList<>();

    private final Kernel kernel;
    private final Dialect dialect;
    private final List<Integer> pointers = new ArrayList<>();
    private final boolean packed;

    /** Readies a launch on a count of elements from a start on. */
    public KernelLaunch(Kernel kernel, Arguments arguments, long start, long count, Dialect dialect) {
        this.kernel = kernel;
        this.dialect = dialect;
        List<Type> types = kernel.arrayTypes();
        words = new long[KernelOperands.wordCount(kernel)];
        words[0] = count;

        boolean aligned = !kernel.isTwoDimensional() || arguments.columns() % WIDEST_PACK == 0;
        for (int array = 0; array < types.size(); array++) {
            Access access = kernel.access(array);
            words[1 + array] = arguments.offset(array) + (access == Access.DENSE ? start : 0);
            long bytes = types.get(array).bytes();
            if (access == Access.DENSE || access == Access.PER_COLUMN || access == Access.RUNS) {
                aligned &= words[1 + array] * bytes % ProgramBuilder.ACCESS_BYTES == 0;
            }
            for (int axis = 0; access == Access.RUNS && axis < kernel.rank() - 1; axis++) {
                aligned &= arguments.layout(array).strides[axis] * bytes % ProgramBuilder.ACCESS_BYTES == 0;
            }
            addArray(arguments.memory(array));
        }
        for (int slot = 0; slot < kernel.routine().scalars().size(); slot++) {
            words[1 + types.size() + slot] = arguments.scalar(slot);
        }
        if (kernel.isTwoDimensional()) {
            set(KernelOperands.Extra.COLUMNS, arguments.columns());
            set(KernelOperands.Extra.FIRST, start / arguments.columns());
            set(KernelOperands.Extra.COUNT, start % arguments.columns());
            LayoutWords.write(kernel, arguments, words, KernelOperands.firstLayoutWord(kernel));
        }
        packed = aligned && !kernel.scatters();
    }

    /** Adds an array after those so far. */
    public void addArray(Memory memory) {
        if (!dialect.fixedArguments() || !memories.contains(memory)) {
            memories.add(memory);
        }
        pointers.add(memories.lastIndexOf(memory));
    }

    void set(KernelOperands.Extra extra, long value) {
        words[KernelOperands.wordOf(kernel, extra)] = value;
    }

    /** The launch's words, followed by some that belong to the schedule. */
    public long[] wordsAnd(long... own) {
        long[] all = Arrays.copyOf(words, words.length + own.length);
        System.arraycopy(own, 0, all, words.length, own.length);
        return all;
    }

    public Variant variant() {
        return new Variant(packed, List.copyOf(pointers));
    }
}
