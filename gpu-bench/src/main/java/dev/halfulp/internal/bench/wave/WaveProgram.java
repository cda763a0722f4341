package dev.halfulp.internal.bench.wave;

import static dev.halfulp.internal.gpu.program.ProgramBuilder.integer;

import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * The harness that every contender is inlined into. Each thread copies its inputs to private arrays, and goes over them
 * between two readings of the clock. It does so twice with the same instructions, and only the second pass counts.
 *
 * <p>Its pointers are the inputs, thread by thread within each call and call by call within each argument, and a pair of
 * i64 for each thread: its cycles, and a mix of its results. Its words are {@link #words}.
 */
public final class WaveProgram {
    public static final String NAME = "halfulp_wave";

    /** A narrow clock is read around this many calls at a time, which leaves each 8,192 cycles before it wraps. */
    private static final int STRETCH = 128;

    private WaveProgram() {}

    /** The counts are words, and not constants, so that no compiler can take the loops apart. */
    static long[] words(Wave wave, int calls, int repeats) {
        int stretch = wave.clockBits() > 0 && wave.clockBits() < Long.SIZE ? Math.min(calls, STRETCH) : calls;
        return new long[] {stretch, (long) calls / stretch * repeats, calls - 1, passes(wave)};
    }

    /** A launch starts with cold caches, which would count against a function that has tables. */
    static int passes(Wave wave) {
        return wave.clockBits() > 0 ? 2 : 1;
    }

    /** The loop with no call in it. */
    static Routine baseline(int arity) {
        return Routine.of(
                Type.F32,
                arity,
                arguments -> arguments.stream()
                        .map(Node::bits)
                        .reduce(Node::xor)
                        .orElseThrow()
                        .bitcast(Type.F32));
    }

    /** The harness for a number of calls that is a power of two. */
    public static Program of(Routine function, int calls, Wave wave, Dialect dialect) {
        var code = new ProgramBuilder(dialect, wave.threads(), 2, 4);
        Node thread = code.query(Statement.Builtin.THREAD);
        Node stretch = code.word(0, Type.I32);
        Node stretches = code.word(1, Type.I32);
        Node lastCall = code.word(2, Type.I32);
        Node passes = code.word(3, Type.I32);
        var arrays = new ArrayList<Region>();
        for (Type type : function.inputs()) {
            Node first = thread.add(arrays.size() * calls * wave.threads());
            // A compiler would lift the call on an array of one out of the loop, and ahead of the clock.
            arrays.add(code.region(Region.Space.PRIVATE, type, Math.max(calls, 2)));
            code.rolledLoop(
                    lastCall.add(1),
                    call -> code.store(
                            arrays.getLast(),
                            call,
                            code.load(Region.global(0, type), first.add(call.mul(wave.threads())), 1)));
        }
        Node.Variable cycles = code.variable(Node.constant(Type.I64, 0));
        Node.Variable mix = code.variable(integer(0));
        code.rolledLoop(passes, _ -> {
            code.set(cycles, Node.constant(Type.I64, 0));
            code.rolledLoop(stretches, round -> {
                Node first = code.compute(round.mul(stretch).and(lastCall));
                timed(
                        code,
                        wave,
                        cycles,
                        () -> code.rolledLoop(stretch, call -> {
                            List<Node.Variable> arguments = arrays.stream()
                                    .map(array ->
                                            code.load(array, first.add(call), 1).getFirst())
                                    .toList();
                            code.set(
                                    mix,
                                    mix.add(function.call(arguments.toArray(new Node[0]))
                                            .bits()));
                        }));
            });
        });
        code.store(Region.global(1, Type.I64), thread.mul(2), List.of(cycles, mix.convert(Type.I64)));
        return code.build(NAME);
    }

    private static void timed(ProgramBuilder code, Wave wave, Node.Variable cycles, Runnable body) {
        if (wave.clockBits() == 0) {
            body.run();
            return;
        }
        Node start = code.query(Statement.Builtin.CLOCK);
        body.run();
        Node elapsed = code.query(Statement.Builtin.CLOCK).sub(start);
        code.set(cycles, cycles.add(elapsed.and(-1L >>> (Long.SIZE - wave.clockBits()))));
    }
}
