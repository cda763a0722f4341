package dev.halfulp.internal.bench.machine;

import dev.halfulp.DType;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.gpu.map.BlockTree;
import dev.halfulp.internal.gpu.product.GroupTile;
import dev.halfulp.internal.gpu.product.ProductProgram;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.search.RowScore;
import dev.halfulp.internal.gpu.search.ScoreSchedule;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.toolchain.ControlFlow;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.ToolException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How much of the tiled loop's machine code is arithmetic. */
final class ProductLoops {
    private static final Predicate<String> FMA =
            Pattern.compile("FFMA .*|v_(pk_)?fmac?_f32.*").asMatchPredicate();

    private static final Predicate<String> MATRIX =
            Pattern.compile("IMMA.*|v_(mfma|wmma)_i32.*").asMatchPredicate();

    /** @param share the fraction of the loop's instructions that are fmas, or matrix instructions in a product of integers */
    record Loop(double share, int registers, int stackBytes) {}

    private ProductLoops() {}

    static Section section() {
        var section = Section.of(
                "static_products",
                "Machine code of products",
                "The share of f32 fmas, or for integers of matrix instructions, in the inner loop. On sm_90 scoring rows of 768 has no loop, so its whole kernel"
                        + " counts, with the fold and the ranking.",
                "work",
                "target",
                "percent arithmetic",
                "registers",
                "spilled bytes",
                "note");
        for (Architecture target : Architecture.values()) {
            add(section, "matmul 4096 x 4096 x 4096", target, product(4096, target));
            add(section, "matmul 1024 x 1024 x 1024", target, product(1024, target));
            add(section, "scoring rows of 768", target, scoring(768, target));
            add(section, "scoring rows of 1536", target, scoring(1536, target));
            add(section, "fixed16 4096 x 4096 x 4096", target, ofIntegers(Type.F32, 4096, target.dialect()));
            add(section, "bytes 4096 x 4096 x 4096", target, ofIntegers(Type.I8, 4096, target.dialect()));
        }
        return section;
    }

    private static void add(Section section, String work, Architecture target, Program program) {
        try {
            Loop loop = loop(program, target);
            section.add(work, target.title(), 100 * loop.share(), loop.registers(), loop.stackBytes(), Section.ABSENT);
        } catch (ToolException e) {
            section.addNote(e.getMessage().replaceAll("\\s+", " "), work, target.title());
        }
    }

    static Loop loop(Program program, Architecture target) {
        return loop(program, target.compile(program));
    }

    static Loop loop(Program program, MachineCode code) {
        Predicate<String> work = code.listing().matches("(?s).*(IMMA|v_mfma_i32|v_wmma_i32).*") ? MATRIX : FMA;
        List<String> body = new ControlFlow(code, program.name()).loopAround(work);
        return new Loop((double) body.stream().filter(work).count() / body.size(), code.registers(), code.stackBytes());
    }

    static Program product(int size, Architecture target) {
        Tracer.Launch launch = Tracer.launchesOf(device -> {
                    Matrix a = device.allocate(DType.F32, (long) size * size).asMatrix(size, size);
                    device.allocate(DType.F32, (long) size * size).assign(a.matmul(a));
                })
                .getFirst();
        return ProductProgram.program(launch.contraction(), launch.factors(), launch.arguments(), target.dialect());
    }

    /** A square product of bytes, or in fixed16, that stores its sums. */
    static Program ofIntegers(Type type, int size, Dialect dialect) {
        Contraction.Order order = type.isByte() ? Contraction.Order.BYTES : Contraction.Order.FIXED16;
        var store = new Kernel(Kernel.Kind.MAP, Routine.of(order.sumType(type), sum -> sum));
        var factor = new Factors.Factor(null, 0, size, 1, 0);
        var epilogue = new Arguments((long) size * size, new Memory[2], new long[2], new long[0]);
        return ProductProgram.program(
                new Contraction(type, order, store, 0),
                new Factors(factor, factor, 1, size, size, size),
                epilogue,
                dialect);
    }

    static Program scoring(int dimension, Architecture target) {
        return scoring(Type.F32, false, dimension, target);
    }

    static Program scoring(Type storage, boolean distances, int dimension, Architecture target) {
        GroupTile tile = GroupTile.ofLanes(Type.F32, target.dialect(), dimension);
        return new ScoreSchedule(new RowScore(storage, distances, false, BlockTree.levels(dimension)), tile)
                .program(target.dialect());
    }
}
