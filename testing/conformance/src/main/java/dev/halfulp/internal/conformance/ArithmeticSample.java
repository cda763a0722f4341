package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * A map whose machine code is searched for a compiler's rewrites. Between them, the samples hold every operation in every
 * type, with its operands and its result stored in every type.
 */
public record ArithmeticSample(Group group, DType stored, Kernel kernel) {
    /** Operations that may become the same kinds of instruction. */
    public enum Group {
        /** Nothing here may become a fused or an approximate instruction. */
        PLAIN,
        FMA,
        DIVISION,
        SQUARE_ROOT,
        FUNCTIONS
    }

    public static List<ArithmeticSample> ofOperations() {
        return of(List.of(Group.PLAIN, Group.FMA, Group.DIVISION, Group.SQUARE_ROOT));
    }

    /** These take far longer to compile. */
    public static List<ArithmeticSample> ofFunctions() {
        return of(List.of(Group.FUNCTIONS));
    }

    private static List<ArithmeticSample> of(List<Group> groups) {
        var samples = new ArrayList<ArithmeticSample>();
        for (Group group : groups) {
            for (DType stored : DType.values()) {
                samples.add(new ArithmeticSample(
                        group,
                        stored,
                        group == Group.FUNCTIONS ? functions(Internals.type(stored)) : operations(group, stored)));
            }
        }
        return samples;
    }

    /** Operations are compiled both in pairs and singly. Functions are long, and are compiled for one element. */
    public Program program(Dialect dialect) {
        return KernelPrograms.program(
                kernel,
                new Variant(group != Group.FUNCTIONS, Variant.plain(kernel).pointers()),
                dialect);
    }

    private static Kernel operations(Group group, DType stored) {
        return Tracer.kernelsOf(device -> {
                    var outputs = new LinkedHashMap<Buffer, Expr>();
                    for (DType computed : DType.values()) {
                        List<Expr> operands = Stream.generate(
                                        () -> device.allocate(stored, 1).cast(computed))
                                .limit(3)
                                .toList();
                        for (Expr value : values(group, operands.get(0), operands.get(1), operands.get(2))) {
                            outputs.put(device.allocate(stored, 1), value.cast(stored));
                        }
                    }
                    Buffer.assignAll(outputs);
                })
                .getFirst();
    }

    /** No two share an operation, since compilers rewrite only a value that has a single use. */
    private static List<Expr> values(Group group, Expr a, Expr b, Expr c) {
        return switch (group) {
            case PLAIN ->
                List.of(
                        a.add(b),
                        a.sub(b),
                        a.mul(b),
                        b.mul(c).add(a),
                        a.mul(c).neg(),
                        a.abs(),
                        a.min(b),
                        a.max(c),
                        a.lessThan(b).where(a, b));
            case FMA -> List.of(a.fma(b, c));
            case DIVISION -> List.of(a.div(b));
            case SQUARE_ROOT -> List.of(a.sqrt());
            case FUNCTIONS -> throw new IllegalArgumentException("functions are not traced");
        };
    }

    private static Kernel functions(Type type) {
        List<Node> arguments = List.of(new Node.Input(type, 0), new Node.Input(type, 1));
        var outputs = new ArrayList<Node>();
        for (MathFunction function : MathFunction.values()) {
            for (Form form :
                    type == Type.F32 && function.hasFastForm() ? List.of(Form.values()) : List.of(Form.EXACT)) {
                outputs.add(function.call(arguments.subList(0, function.arity()), form));
            }
        }
        return new Kernel(Kernel.Kind.MAP, new Routine(List.of(type, type), List.of(), outputs));
    }

    @Override
    public String toString() {
        return group + " on " + stored;
    }
}
