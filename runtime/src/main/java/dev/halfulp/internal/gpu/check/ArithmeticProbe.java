package dev.halfulp.internal.gpu.check;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.reference.ReferenceBackend;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;

/** Checks that a device's compiler and hardware keep the contract, whatever they claim. */
public final class ArithmeticProbe {
    /**
     * Operand pairs that expose a flushed subnormal, a fused product, a dropped NaN or an inexact quotient. The last
     * four, as f16, expose a quotient made from a reciprocal, a lost sign of zero, and an fma that is not rounded to
     * f32 first.
     */
    private static final float[][] OPERANDS = {
        {0x1p-126f, 0.5f},
        {1 + 0x1p-12f, 1 + 0x1p-12f},
        {Float.NaN, 1},
        {0x1.3b9ac9p3f, 0x1.fffffep0f},
        {0x1p-149f, 3},
        {7, 0x1.8p126f},
        {-0f, 0},
        {0x1p24f, 1},
        {0x1.a78p-6f, 0x1.cp12f},
        {91 * 0x1p-24f, 14},
        {-1, 0},
        {0x1.000002p-11f, 1}
    };

    /** Each check has arrays of its own, since compilers rewrite only a value that has a single use. */
    private static final List<Check> CHECKS = List.of(
            new Check("a * b", Node::mul),
            new Check("a * b - 1", (a, b) -> a.mul(b).sub(1)),
            new Check("a + b - a", (a, b) -> a.add(b).sub(a)),
            new Check("a / b", Node::div),
            new Check("sqrt(a)", (a, _) -> a.apply(Op.SQRT)),
            new Check("fma(a, b, -1)", (a, b) -> a.fma(b, a.like(-1))),
            new Check("f16(a) / f16(b)", (a, b) -> a.convert(Type.F16).div(b.convert(Type.F16))),
            new Check("f16(a * b)", (a, b) -> a.mul(b).convert(Type.F16)),
            new Check("f16(fma(a, b, 1))", (a, b) -> a.fma(b, a.like(1)).convert(Type.F16)));

    private record Check(String text, BinaryOperator<Node> value) {}

    private ArithmeticProbe() {}

    /** Gives the device back if it passes, and otherwise closes it and throws with the reason. */
    public static Backend require(Backend device) {
        try {
            Kernel kernel = kernel();
            int wrong = Arrays.mismatch(run(device, kernel), run(new ReferenceBackend(), kernel));
            if (wrong >= 0) {
                float[] pair = OPERANDS[wrong % OPERANDS.length];
                throw new DeviceException("its arithmetic is not IEEE 754: "
                        + CHECKS.get(wrong / OPERANDS.length).text() + " is wrong for a = " + pair[0] + ", b = "
                        + pair[1]);
            }
            return device;
        } catch (RuntimeException e) {
            device.close();
            throw e;
        }
    }

    /** A map with two inputs and one output for each check. */
    public static Kernel kernel() {
        var outputs = new ArrayList<Node>();
        for (Check check : CHECKS) {
            int slot = 2 * outputs.size();
            Node value = check.value().apply(new Node.Input(Type.F32, slot), new Node.Input(Type.F32, slot + 1));
            outputs.add(StoredValues.canonical(value.convert(Type.F32)));
        }
        return new Kernel(
                Kernel.Kind.MAP, new Routine(Collections.nCopies(2 * CHECKS.size(), Type.F32), List.of(), outputs));
    }

    /** Gives the bits of the outputs. All arrays lie in one allocation, one after the other. */
    static int[] run(Backend device, Kernel kernel) {
        int length = OPERANDS.length;
        int arrays = kernel.arrayTypes().size();
        int firstOutput = 2 * CHECKS.size() * length;
        var bits = new int[arrays * length];
        Arrays.setAll(bits, i -> i < firstOutput ? Float.floatToRawIntBits(OPERANDS[i % length][i / length % 2]) : 0);
        try (Memory memory = device.allocate((long) bits.length * Float.BYTES)) {
            memory.write(0, MemorySegment.ofArray(bits));
            Memory[] memories = Collections.nCopies(arrays, memory).toArray(new Memory[0]);
            long[] offsets =
                    LongStream.range(0, arrays).map(array -> array * length).toArray();
            device.compile(kernel).run(new Arguments(length, memories, offsets, new long[0]));
            memory.read(0, MemorySegment.ofArray(bits));
        }
        return Arrays.copyOfRange(bits, firstOutput, bits.length);
    }
}
