package dev.halfulp.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A small check of machine code against the reference interpreter, which a process makes once before it trusts that code. It takes a
 * map with every way to move data between lanes, a rare path and a call, and then a sum and a product. Its lengths leave tails.
 */
final class FirstUseCheck {
    private static final int LENGTH = 43;

    /** Values at which a flushed subnormal, a lost sign or a dropped NaN shows. */
    private static final float[] SPECIAL = {0x1p-126f, 0x1p-149f, -0f, Float.NaN, 65520, 0x1.002p0f};

    private static boolean passed;

    private FirstUseCheck() {}

    /** Closes the emitter and throws, with the reason, unless it passes or an earlier one has. */
    static synchronized void require(Emitter emitter) {
        if (!passed) {
            // The expected values are computed in Java, on a thread whose rounding native code may have changed.
            emitter.withStandardArithmetic(() -> run(emitter));
            passed = true;
        }
    }

    static void run(Emitter emitter) {
        try (Arena arena = Arena.ofConfined();
                var scratch = new Scratch()) {
            var values = new float[LENGTH];
            for (int i = 0; i < LENGTH; i++) {
                values[i] = i < SPECIAL.length ? SPECIAL[i] : (i - 20) / 7f;
            }
            MemorySegment input = arena.allocateFrom(JAVA_FLOAT, values);
            MemorySegment output = arena.allocate(JAVA_FLOAT, 2L * LENGTH);
            map(emitter, input, output, scratch);
            sum(emitter, input.asSlice((long) SPECIAL.length * Float.BYTES), output, scratch);
            product(emitter, input.asSlice((long) SPECIAL.length * Float.BYTES), output, scratch);
        } catch (DeviceException e) {
            emitter.close();
            throw e;
        }
    }

    private static void map(Emitter emitter, MemorySegment input, MemorySegment output, Scratch scratch) {
        Node x = new Node.Input(Type.F32, 0);
        Node wide = new Node.Input(Type.F64, 0);
        var cube =
                new Routine(List.of(Type.F64), List.of(), List.of(wide.mul(wide).fma(wide, wide)));
        Node entry = Table.of("first_use", Type.F32, new double[] {2, 3, 5, 7})
                .lookup(x.bits().shiftRight(21), 0);
        Node usual = x.div(entry).fma(x.like(0.5), x.convert(Type.F16).convert(Type.F32));
        Node result = x.isGreater(2)
                .rare(Node.Rarity.SPECIAL_INPUT, cube.call(x.convert(Type.F64)).convert(Type.F32), usual);
        var routine = new Routine(List.of(Type.F32), List.of(), List.of(result));
        run(emitter.map(routine, new BitSet()), LENGTH, scratch, input, output);
        var interpreter = new Interpreter(routine);
        for (long at = 0; at < input.byteSize(); at += Float.BYTES) {
            long bits = Type.F32.read(input, at);
            interpreter.evaluate(_ -> bits, _ -> 0);
            expect("a map", Type.F32.decode(interpreter.output(0)), output.get(JAVA_FLOAT, at));
        }
    }

    /** With no more terms than lanes, a sum is the fold of the lanes. */
    private static void sum(Emitter emitter, MemorySegment input, MemorySegment output, Scratch scratch) {
        float[] terms = input.toArray(JAVA_FLOAT);
        var routine = new Routine(List.of(Type.F32), List.of(), List.of(new Node.Input(Type.F32, 0)));
        run(emitter.fold(routine, new BitSet()), terms.length, scratch, input, output);
        float[] lanes = Arrays.copyOf(terms, Summation.LANES);
        for (int half = Summation.LANES / 2; half > 0; half /= 2) {
            for (int lane = 0; lane < half; lane++) {
                lanes[lane] += lanes[lane + half];
            }
        }
        expect("a sum", lanes[0], Type.F64.decode(Type.F64.read(output, 0)));
    }

    /** One row by a panel of one vector, as deep as the input allows. */
    private static void product(Emitter emitter, MemorySegment input, MemorySegment output, Scratch scratch) {
        float[] values = input.toArray(JAVA_FLOAT);
        int lanes = emitter.vectorBytes() / Float.BYTES;
        int depth = values.length / lanes;
        run(
                emitter.tile(new Tile(Type.F32, 1, 1, Tile.Order.CHAIN)),
                depth,
                scratch,
                input,
                input,
                output,
                input,
                output);
        for (int lane = 0; lane < lanes; lane++) {
            float chain = 0;
            for (int k = 0; k < depth; k++) {
                chain = Math.fma(values[k], values[k * lanes + lane], chain);
            }
            expect("a product", chain + 0, output.getAtIndex(JAVA_FLOAT, lane));
        }
    }

    private static void run(Loop loop, int length, Scratch scratch, MemorySegment... arrays) {
        try (loop) {
            Invocation call = loop.newInvocation();
            for (int array = 0; array < arrays.length; array++) {
                call.point(array, arrays[array], 0, 0);
            }
            if (arrays.length == Tile.ARRAYS) {
                call.setScalar(Tile.TILES, 1);
            }
            call.run(1, length, scratch);
        }
    }

    private static void expect(String what, double expected, double actual) {
        if (Double.compare(expected, actual) != 0) {
            throw new DeviceException(
                    "machine code has failed its check: " + what + " gave " + actual + " for " + expected);
        }
    }
}
