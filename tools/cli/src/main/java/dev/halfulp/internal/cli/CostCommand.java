package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.google.gson.JsonObject;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.cost.CostModel;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.report.JsonReport;
import java.util.List;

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

    Instruction instruction;

    @Parameter(
            names = "--target",
            required = true,
            placeholder = "T",
            description = "generic, gfx900, gfx90a, gfx942 or gfx1100.")
    AmdTarget target;

    @Parameter(names = "--dtype", placeholder = "f16|f32|f64", description = "Default: f32.")
    DType dtype = DType.F32;

    @Parameter(names = "--width", placeholder = "N", description = "The elements of the vector. Default: 1.")
    int width = 1;

    @Parameter(names = "--kind", placeholder = "throughput|size", description = "Default: throughput.")
    CostModel.Kind kind = CostModel.Kind.THROUGHPUT;

    @Parameter(names = "--json", description = "Prints JSON.")
    boolean json;

    @Override
    public Usage usage() {
        return new Usage(
                "Prints what an operation on a vector costs on an AMD GPU, in the units of LLVM's cost model.",
                List.of("cost fmul --target gfx90a --dtype f16 --width 17"));
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.one(
                "fadd|fmul|fma",
                "The operation.",
                word -> instruction = Arguments.constant(Instruction.class, "the operation", word)));
    }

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
