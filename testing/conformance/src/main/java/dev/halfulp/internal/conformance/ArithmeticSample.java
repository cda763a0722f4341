package dev.halfulp.internal.conformance;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.simt.Dialect;
import dev.halfulp.internal.simt.Program;
import dev.halfulp.internal.simt.Schedules;
import dev.halfulp.internal.simt.Variant;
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

    public static List<ArithmeticSample> all() {
        var samples = new ArrayList<ArithmeticSample>();
        for (Group group : Group.values()) {
            for (DType stored : DType.values()) {
                samples.add(new ArithmeticSample(group, stored, trace(group, stored)));
            }
        }
        return samples;
    }

    /** Operations are compiled both in pairs and singly. Functions are long, and are compiled for one element. */
    public Program program(Dialect dialect) {
        return Schedules.program(
                kernel,
                new Variant(group != Group.FUNCTIONS, Variant.plain(kernel).pointers()),
                dialect);
    }

    private static Kernel trace(Group group, DType stored) {
        return Tracer.kernelsOf(device -> {
                    var outputs = new LinkedHashMap<Buffer, Expr>();
                    for (DType computed : group == Group.FUNCTIONS ? List.of(stored) : List.of(DType.values())) {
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
            case FUNCTIONS -> functions(a, b);
        };
    }

    private static List<Expr> functions(Expr a, Expr b) {
        var values = new ArrayList<>(List.of(a.pow(b), a.atan2(b), b.gelu()));
        for (Accuracy form : Accuracy.values()) {
            values.addAll(List.of(a.log(form), a.log2(form), a.log10(form), a.log1p(form)));
            values.addAll(List.of(a.exp(form), a.exp2(form), a.expm1(form), a.sigmoid(form)));
            values.addAll(List.of(a.sin(form), a.cos(form), a.tanh(form), a.erf(form)));
        }
        return values;
    }

    @Override
    public String toString() {
        return group + " on " + stored;
    }
}
