package dev.halfulp.internal.cpu.codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.testing.Emulator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random graphs of every operation and type beside the interpreter. They keep far more values alive than there are registers,
 * across rare paths, nested ones and calls, which expressions of the API seldom do.
 */
@EnabledOnOs(
        value = OS.LINUX,
        architectures = {"amd64", "aarch64"})
class LoweringTest {
    private static final int LENGTH = 237;
    private static final List<Type> TYPES = List.of(Type.F32, Type.I32, Type.F64, Type.I64);
    private static final double[] SPECIAL = {
        0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 1, 0x1p-140
    };

    @ParameterizedTest
    @MethodSource(Target.ALL)
    void randomGraphs(Target target) {
        try (MachineEmitter emitter = target.emitter();
                var scratch = new Scratch()) {
            for (int seed = 0; seed < 400; seed += Emulator.IS_BRIEF ? 57 : 1) {
                var random = new Random(seed);
                Routine routine =
                        new Generator(random, TYPES.subList(0, seed % 2 == 0 ? 2 : 4)).routine(5 + seed / 2, 12);
                check(routine, emitter.map(routine, new BitSet()).newInvocation(), random, scratch, seed);
            }
        }
    }

    /** On Arm this is more code than a conditional jump reaches across. */
    @Tag("full")
    @ParameterizedTest
    @MethodSource(Target.ALL)
    void aVeryLongMap(Target target) {
        Routine routine = Routine.of(Type.F64, x -> {
            Node value = x;
            for (int k = 0; k < 700; k++) {
                value = MathFunction.SIN.call(List.of(value.add(x)), Form.EXACT);
            }
            return StoredValues.canonical(value);
        });
        try (MachineEmitter emitter = target.emitter();
                var scratch = new Scratch()) {
            check(routine, emitter.map(routine, new BitSet()).newInvocation(), new Random(1), scratch, 1);
        }
    }

    private static void check(Routine routine, Invocation call, Random random, Scratch scratch, int seed) {
        List<Type> types = routine.arrayTypes();
        try (Arena arena = Arena.ofConfined()) {
            var arrays = new ArrayList<MemorySegment>();
            for (Type type : types) {
                MemorySegment array = arena.allocate((long) LENGTH * type.bytes());
                for (long i = 0; i < LENGTH; i++) {
                    type.write(array, i * type.bytes(), bits(type, random));
                }
                call.point(arrays.size(), array, 0, 0);
                arrays.add(array);
            }
            call.run(1, LENGTH, scratch);
            var interpreter = new Interpreter(routine);
            for (long i = 0; i < LENGTH; i++) {
                long element = i;
                interpreter.evaluate(
                        k -> types.get(k)
                                .read(arrays.get(k), element * types.get(k).bytes()),
                        _ -> 0);
                for (int k = routine.inputs().size(); k < types.size(); k++) {
                    long actual =
                            types.get(k).read(arrays.get(k), i * types.get(k).bytes());
                    assertEquals(
                            interpreter.output(k - routine.inputs().size()),
                            actual,
                            "seed " + seed + ", array " + k + ", element " + i);
                }
            }
        }
    }

    private static long bits(Type type, Random random) {
        if (!type.isFloat()) {
            return type.truncate(random.nextLong() >> random.nextInt(64));
        }
        return type.encode(random.nextInt(8) == 0 ? SPECIAL[random.nextInt(SPECIAL.length)] : random.nextGaussian());
    }

    private static final class Generator {
        private final Random random;
        private final List<Type> types;
        private final Map<Type, List<Node>> values = new EnumMap<>(Type.class);

        Generator(Random random, List<Type> types) {
            this.random = random;
            this.types = types;
            for (Type type : types) {
                values.put(
                        type,
                        new ArrayList<>(List.of(
                                new Node.Input(type, values.size()), new Node.Constant(type, bits(type, random)))));
            }
            values.put(Type.BOOL, new ArrayList<>(List.of(comparison())));
        }

        Routine routine(int size, int outputs) {
            for (int k = 0; k < size; k++) {
                Node node = random.nextInt(5) == 0 ? condition() : value(oneOf(types), 2);
                values.get(node.type()).add(node);
            }
            var results = new ArrayList<Node>();
            for (int k = 0; k < outputs; k++) {
                Node result = values.get(oneOf(types)).getLast();
                for (int term = 0; term < size / 16; term++) {
                    result = result.add(any(result.type()));
                }
                results.add(result.type().isFloat() ? StoredValues.canonical(result) : result);
            }
            return new Routine(types, List.of(), results);
        }

        private Node comparison() {
            Type type = oneOf(types);
            return any(type).apply(oneOf(List.of(Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_OR_EQUAL)), any(type));
        }

        private Node condition() {
            return random.nextBoolean()
                    ? comparison()
                    : any(Type.BOOL).apply(oneOf(List.of(Op.AND, Op.OR, Op.XOR)), any(Type.BOOL));
        }

        private Node value(Type type, int depth) {
            Node a = any(type);
            Node b = any(type);
            return switch (random.nextInt(depth > 0 ? 12 : 9)) {
                case 0 -> any(Type.BOOL).select(a, b);
                case 1 ->
                    random.nextBoolean()
                            ? a.isLess(b).select(a, b)
                            : a.isLess(b).select(b, a);
                case 2 -> converted(type);
                case 3 -> {
                    double[] column =
                            random.doubles(1L << random.nextInt(8), -99, 99).toArray();
                    yield Table.of("t" + random.nextLong(), type, column).lookup(any(Type.I32), 0);
                }
                case 9, 10 -> {
                    Node seldom = random.nextBoolean()
                            ? any(Type.BOOL)
                            : any(Type.I32).and(31).isEqual(7);
                    yield seldom.rare(
                            Node.Rarity.SPECIAL_INPUT, value(type, depth - 1).add(value(type, depth - 1)), a);
                }
                case 11 -> {
                    Node body = new Generator(random, types).value(type, depth - 1);
                    yield new Routine(types, List.of(), List.of(body))
                            .call(types.stream().map(this::any).toArray(Node[]::new));
                }
                default -> type.isFloat() ? ofFloats(a, b) : ofIntegers(a, b);
            };
        }

        private Node converted(Type type) {
            if (type.isFloat()) {
                return any(oneOf(types.stream().filter(from -> from != Type.I64).toList()))
                        .convert(type);
            }
            Node from = any(oneOf(types));
            return (from.type().isFloat() ? StoredValues.canonical(from).bits() : from).convert(type);
        }

        private Node ofFloats(Node a, Node b) {
            Op op = oneOf(List.of(
                    Op.ADD, Op.SUB, Op.MUL, Op.DIV, Op.MIN, Op.MAX, Op.FMA, Op.FMA, Op.NEG, Op.NEG, Op.ABS, Op.SQRT));
            return op == Op.FMA
                    ? a.fma(b, any(a.type()))
                    : op == Op.NEG || op == Op.ABS || op == Op.SQRT ? a.apply(op) : a.apply(op, b);
        }

        private Node ofIntegers(Node a, Node b) {
            int width = 8 * a.type().bytes();
            if (random.nextInt(3) == 0) {
                Node count = random.nextBoolean() ? b.and(width - 1) : a.like(oneOf(List.of(0, 1, 13, width - 1)));
                return a.apply(oneOf(List.of(Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.SHIFT_RIGHT_UNSIGNED)), count);
            }
            return a.apply(oneOf(List.of(Op.ADD, Op.SUB, Op.MUL, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR)), b);
        }

        private Node any(Type type) {
            return oneOf(values.get(type));
        }

        private <T> T oneOf(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
