package dev.halfulp.internal.conformance;

import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One number that pins a function's result for all 2^32 floats: with i the input's bits and r the result's, the sum of
 * r * (2i + 1) modulo 2^64. Any single wrong result changes it.
 */
public final class Digests {
    /** The digests of the correctly rounded functions of one argument. */
    public static final Map<MathFunction, Long> CORRECT = Stream.of(MathFunction.values())
            .filter(function -> function.arity() == 1)
            .collect(Collectors.toUnmodifiableMap(
                    function -> function,
                    function -> Descriptor.of(function).digest().orElseThrow()));

    /** Short launches keep clear of a display driver's watchdog. */
    private static final int GROUPS = 1 << 10;

    private static final int INPUTS_PER_THREAD = 1 << 8;

    /** On the host, this many inputs and their results stay in the cache. */
    private static final int CHUNK = 1 << 15;

    private Digests() {}

    /** The digest of a function's exact form. A GPU adds it up itself. */
    public static long of(Backend device, MathFunction function) {
        return of(device, function, 1L << 32);
    }

    /** The digest over only the first {@code inputs} bit patterns, which must be a power of two from 2^20 on. */
    public static long of(Backend device, MathFunction function, long inputs) {
        Routine routine = function.routine(Type.F32, Form.EXACT);
        return device instanceof GpuBackend gpu ? onDevice(gpu, routine, inputs) : onHost(device, routine, inputs);
    }

    private static long onDevice(GpuBackend device, Routine function, long inputs) {
        var partials = new long[GROUPS * WorkGroups.SIZE];
        try (Memory sums = device.allocate((long) partials.length * Long.BYTES)) {
            sums.clear((long) partials.length * Long.BYTES);
            long steps = Math.min(INPUTS_PER_THREAD, inputs / partials.length);
            String key = "digest " + function.fingerprint();
            for (long start = 0; start < inputs; start += partials.length * steps) {
                device.launch(
                        key, () -> program(function, device.driver().dialect()), GROUPS, List.of(sums), start, steps);
            }
            sums.read(0, MemorySegment.ofArray(partials));
        }
        return Arrays.stream(partials).sum();
    }

    /** Each thread adds the terms of some inputs to a sum of its own. The words are the launch's first input and a thread's count. */
    public static Program program(Routine function, Dialect dialect) {
        var code = new ProgramBuilder(dialect, WorkGroups.SIZE, 1, 2);
        Region sums = Region.global(0, Type.I64);
        Node thread = code.globalThread();
        Node first = code.compute(code.word(0, Type.I32).add(thread));
        Node.Variable sum = code.load(sums, thread, 1).getFirst();
        code.rolledLoop(code.word(1, Type.I32), step -> {
            Node input = code.compute(first.add(step.mul(GROUPS * WorkGroups.SIZE)));
            Node result = function.call(input.bitcast(Type.F32));
            code.set(
                    sum,
                    sum.add(unsigned(result.bits())
                            .mul(unsigned(input).shiftLeft(1).add(1))));
        });
        code.store(sums, thread, List.of(sum));
        return code.build("halfulp_digest");
    }

    private static Node unsigned(Node bits) {
        return bits.convert(Type.I64).and(0xffffffffL);
    }

    private static long onHost(Backend device, Routine function, long inputs) {
        Executable map = device.compile(new Kernel(Kernel.Kind.MAP, Routine.of(Type.F32, function::call)));
        var bits = new int[CHUNK];
        long digest = 0;
        try (Memory x = device.allocate(4L * CHUNK);
                Memory y = device.allocate(4L * CHUNK)) {
            for (long start = 0; start < inputs; start += CHUNK) {
                int first = (int) start;
                for (int i = 0; i < CHUNK; i++) {
                    bits[i] = first + i;
                }
                x.write(0, MemorySegment.ofArray(bits));
                map.run(new Arguments(CHUNK, new Memory[] {x, y}, new long[2], new long[0]));
                y.read(0, MemorySegment.ofArray(bits));
                digest += terms(bits, start);
            }
        }
        return digest;
    }

    /** The sum of the running totals from the last result down is that of r * (i + 1), so the loop need not multiply. */
    private static long terms(int[] results, long start) {
        long total = 0;
        long weighted = 0;
        for (int i = results.length - 1; i >= 0; i--) {
            total += Integer.toUnsignedLong(results[i]);
            weighted += total;
        }
        return 2 * weighted + (2 * start - 1) * total;
    }
}
