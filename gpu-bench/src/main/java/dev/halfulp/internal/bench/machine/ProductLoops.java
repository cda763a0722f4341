package dev.halfulp.internal.bench.machine;

import dev.halfulp.DType;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.gpu.product.GroupTile;
import dev.halfulp.internal.gpu.product.ProductProgram;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.search.RowScore;
import dev.halfulp.internal.gpu.search.ScoreSchedule;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.report.Section;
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

    /** @param share the fraction of the loop's instructions that are fmas */
    record Loop(double share, int registers, int stackBytes) {}

    private ProductLoops() {}

    static Section section() {
        var section = Section.of(
                "static_products",
                "Machine code of products",
                "The share of f32 fmas among the instructions of the inner loop. On sm_90 scoring has no loop, so its whole kernel"
                        + " counts, with the fold and the ranking.",
                "work",
                "target",
                "percent fma",
                "registers",
                "spilled bytes",
                "note");
        for (Architecture target : Architecture.values()) {
            add(section, "matmul 4096 x 4096 x 4096", target, product(4096, target));
            add(section, "matmul 1024 x 1024 x 1024", target, product(1024, target));
            add(section, "scoring rows of 768", target, scoring(768, target));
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
        MachineCode code = target.compile(program);
        List<String> body = new ControlFlow(code, program.name()).loopAround(FMA);
        return new Loop((double) body.stream().filter(FMA).count() / body.size(), code.registers(), code.stackBytes());
    }

    static Program product(int size, Architecture target) {
        Tracer.Launch launch = Tracer.launchesOf(device -> {
                    Matrix a = device.allocate(DType.F32, (long) size * size).asMatrix(size, size);
                    device.allocate(DType.F32, (long) size * size).assign(a.matmul(a));
                })
                .getFirst();
        return ProductProgram.program(launch.contraction(), launch.factors(), launch.arguments(), target.dialect());
    }

    static Program scoring(int dimension, Architecture target) {
        GroupTile tile = GroupTile.ofLanes(Type.F32, target.dialect(), dimension);
        return new ScoreSchedule(new RowScore(Type.F32, false, false, 1), tile).program(target.dialect());
    }
}
