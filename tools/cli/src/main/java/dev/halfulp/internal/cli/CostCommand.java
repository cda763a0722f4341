package dev.halfulp.internal.cli;

import com.google.gson.JsonObject;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.cost.CostModel;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.report.JsonReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Prints what an operation on a vector costs on an AMD GPU, in the units of LLVM's cost model.",
        footer = "%nExample:%n  halfulp cost fmul --target gfx90a --dtype f16 --width 17")
final class CostCommand implements Subcommand {
    private static final int MAX_WIDTH = 1024;

    enum Instruction {
        FADD(Op.ADD),
        FMUL(Op.MUL),
        FMA(Op.FMA);

        final Op op;

        Instruction(Op op) {
            this.op = op;
        }
    }

    @Parameters(paramLabel = "fadd|fmul|fma", description = "The operation.")
    Instruction instruction;

    @Option(
            names = "--target",
            required = true,
            paramLabel = "T",
            description = "generic, gfx900, gfx90a, gfx942 or gfx1100.")
    AmdTarget target;

    @Option(names = "--dtype", paramLabel = "f16|f32|f64", description = "Default: f32.")
    DType dtype = DType.F32;

    @Option(names = "--width", paramLabel = "N", description = "The elements of the vector. Default: 1.")
    int width = 1;

    @Option(names = "--kind", paramLabel = "throughput|size", description = "Default: throughput.")
    CostModel.Kind kind = CostModel.Kind.THROUGHPUT;

    @Option(names = "--json", description = "Prints JSON.")
    boolean json;

    @Override
    public int run(Console console) {
        if (width < 1 || width > MAX_WIDTH) {
            throw new IllegalArgumentException("--width takes 1 to " + MAX_WIDTH + ", not " + width);
        }
        long cost = new CostModel(target, kind).cost(instruction.op, Internals.type(dtype), width);
        JsonObject document = JsonReport.document();
        document.addProperty("cost", cost);
        console.print(json ? JsonReport.print(document) : cost + "\n");
        return ExitStatus.DONE;
    }
}
