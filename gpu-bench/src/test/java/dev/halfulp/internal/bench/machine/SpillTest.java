package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Accuracy;
import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Matrix;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.product.CodeProgram;
import dev.halfulp.internal.gpu.product.FactorReader;
import dev.halfulp.internal.gpu.product.GroupTile;
import dev.halfulp.internal.gpu.product.ProductProgram;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.search.BoundSchedule;
import dev.halfulp.internal.gpu.search.PairSchedule;
import dev.halfulp.internal.gpu.search.QueryCodeSchedule;
import dev.halfulp.internal.gpu.search.RowScore;
import dev.halfulp.internal.gpu.search.ScoreSchedule;
import dev.halfulp.internal.gpu.search.SelectSchedule;
import dev.halfulp.internal.gpu.search.SurvivorSchedule;
import dev.halfulp.internal.gpu.search.ThresholdSchedule;
import dev.halfulp.internal.gpu.trees.WalkProgram;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kernels as a device would get them, beyond the samples that the back ends' own tests compile. */
class SpillTest {
    @ParameterizedTest
    @EnumSource(Architecture.class)
    void searches(Architecture target) {
        Dialect dialect = target.dialect();
        var cosines = new RowScore(Type.F32, false, true, 1);
        var longest = new RowScore(Type.F16, true, false, 15);
        requireNoSpills(
                target,
                Stream.of(
                        new ScoreSchedule(cosines, GroupTile.ofLanes(Type.F32, dialect, 768)).program(dialect),
                        new ScoreSchedule(
                                        new RowScore(Type.F32, false, true, 2),
                                        GroupTile.ofLanes(Type.F32, dialect, 1536))
                                .program(dialect),
                        new CodeProgram(Type.F32, new FactorReader.Layout(false, false), false).program(dialect),
                        new ScoreSchedule(longest, GroupTile.ofLanes(Type.F32, dialect, 1 << 24)).program(dialect),
                        new ScoreSchedule(new RowScore(Type.F16, false, false, 1), null).program(dialect),
                        SelectSchedule.RANKS.program(dialect),
                        SelectSchedule.CANDIDATES.program(dialect),
                        new QueryCodeSchedule(false).program(dialect),
                        BoundSchedule.of(1).program(dialect),
                        BoundSchedule.of(64).program(dialect),
                        ThresholdSchedule.program(dialect),
                        new SurvivorSchedule(cosines).program(dialect),
                        new PairSchedule(longest).program(dialect)));
    }

    @ParameterizedTest
    @EnumSource(Architecture.class)
    void productsAndTrees(Architecture target) {
        List<Tracer.Launch> products = Tracer.launchesOf(device -> {
            for (DType dtype : DType.values()) {
                for (int rows : dtype == DType.F32 ? new int[] {4096, 100, 8} : new int[] {4096}) {
                    Matrix a = device.allocate(dtype, rows * 1024L).asMatrix(rows, 1024);
                    Matrix b = device.allocate(dtype, 1024 * 1024).asMatrix(1024, 1024);
                    device.allocate(dtype, rows * 1024L)
                            .assign(a.matmul(b).add(a).max(0));
                }
            }
        });
        List<Program> programs = products.stream()
                .map(each ->
                        ProductProgram.program(each.contraction(), each.factors(), each.arguments(), target.dialect()))
                .toList();
        requireNoSpills(
                target,
                Stream.concat(
                        programs.stream(),
                        Stream.of(WalkProgram.Leaves.values())
                                .map(leaves -> new WalkProgram.Key(Type.F32, Forest.Aggregate.SUM, leaves, true, true))
                                .map(key -> WalkProgram.build(key, target.dialect()))));
    }

    @ParameterizedTest
    @EnumSource(Architecture.class)
    void scoringRowsOfSeveralBlocks(Architecture target) {
        requireNoSpills(
                target,
                Stream.of(
                        ProductLoops.scoring(Type.F32, false, 1536, target),
                        ProductLoops.scoring(Type.F32, true, 1536, target),
                        ProductLoops.scoring(Type.F16, false, 1536, target),
                        ProductLoops.scoring(Type.F16, true, 4096, target)));
    }

    @Tag("full")
    @ParameterizedTest
    @EnumSource(Architecture.class)
    void everyFunctionInEveryType(Architecture target) {
        List<Kernel> kernels = Tracer.kernelsOf(device -> {
            for (DType dtype : DType.values()) {
                List<Buffer> arguments = List.of(device.allocate(dtype, 1), device.allocate(dtype, 1));
                Stream.of(MathFunction.values())
                        .forEach(function -> arguments
                                .getFirst()
                                .assign(PublicFunctions.apply(
                                        function, arguments.subList(0, function.arity()), Accuracy.EXACT)));
            }
        });
        requireNoSpills(
                target,
                kernels.stream()
                        .map(kernel -> KernelPrograms.program(kernel, Variant.plain(kernel), target.dialect())));
    }

    private static void requireNoSpills(Architecture target, Stream<Program> programs) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM, Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        List<Integer> stacks = programs.toList().parallelStream()
                .map(program -> target.compile(program).stackBytes())
                .toList();
        assertEquals(Collections.nCopies(stacks.size(), 0), stacks);
    }
}
