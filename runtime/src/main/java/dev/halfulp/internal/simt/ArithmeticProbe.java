package dev.halfulp.internal.simt;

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
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Checks that a device's compiler and hardware keep the contract, whatever they claim. */
public final class ArithmeticProbe {
    /** Operands for which a flushed subnormal, a fused product, a dropped NaN or a sloppy quotient shows. */
    private static final float[] A = {0x1p-126f, 1 + 0x1p-12f, Float.NaN, 0x1.3b9ac9p3f, 0x1p-149f, 7, -0f, 0x1p24f};

    private static final float[] B = {0.5f, 1 + 0x1p-12f, 1, 0x1.fffffep0f, 3, 0x1.8p126f, 0, 1};

    private ArithmeticProbe() {}

    /** Gives the device back if it passes, and otherwise closes it and throws with the reason. */
    public static Backend require(Backend device) {
        try {
            Node a = new Node.Input(Type.F32, 0);
            Node b = new Node.Input(Type.F32, 1);
            var checks = new LinkedHashMap<String, Node>();
            checks.put("a * b", a.mul(b));
            checks.put("a * b - 1", a.mul(b).sub(1));
            checks.put("a + b - a", a.add(b).sub(a));
            checks.put("a / b", a.div(b));
            checks.put("sqrt(a)", a.apply(Op.SQRT));
            checks.put("fma(a, b, -1)", a.fma(b, a.like(-1)));
            compare(device, checks);
            return device;
        } catch (RuntimeException e) {
            device.close();
            throw e;
        }
    }

    private static void compare(Backend device, Map<String, Node> checks) {
        List<Node> outputs =
                checks.values().stream().map(StoredValues::canonical).toList();
        var kernel = new Kernel(Kernel.Kind.MAP, new Routine(List.of(Type.F32, Type.F32), List.of(), outputs));
        int wrong = Arrays.mismatch(run(device, kernel), run(new ReferenceBackend(), kernel));
        if (wrong >= 0) {
            String check = List.copyOf(checks.keySet()).get(wrong / A.length - 2);
            throw new DeviceException("its arithmetic is not IEEE 754: " + check + " is wrong for a = "
                    + A[wrong % A.length] + ", b = " + B[wrong % A.length]);
        }
    }

    /** All arrays lie in one allocation, one after the other. */
    private static int[] run(Backend device, Kernel kernel) {
        int arrays = kernel.arrayTypes().size();
        var bits = new int[arrays * A.length];
        try (Memory memory = device.allocate((long) bits.length * Float.BYTES)) {
            memory.write(0, MemorySegment.ofArray(A));
            memory.write((long) A.length * Float.BYTES, MemorySegment.ofArray(B));
            Memory[] memories = Collections.nCopies(arrays, memory).toArray(new Memory[0]);
            long[] offsets =
                    LongStream.range(0, arrays).map(array -> array * A.length).toArray();
            device.compile(kernel).run(new Arguments(A.length, memories, offsets, new long[0]));
            memory.read(0, MemorySegment.ofArray(bits));
        }
        return bits;
    }
}
