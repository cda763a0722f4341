package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.cpu.Scheduler;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmEmitter;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmLevel;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formula.Evaluator;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.product.ProductProgram;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.opencl.OpenClEmitter;
import dev.halfulp.internal.ptx.CudaSource;
import dev.halfulp.internal.ptx.PtxEmitter;
import dev.halfulp.internal.ptx.PtxTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

final class EmitCommand implements Subcommand {
    /** The kernel of a product depends on the size of its factors. This is enough for the largest tile. */
    private static final long SIDE_OF_A_FACTOR = 2048;

    /** What comes before the elements of a TornadoVM array, in a JVM with compressed class pointers. */
    private static final int TORNADO_HEADER_BYTES = 16;

    @ParametersDelegate
    final FormulaArguments arguments = new FormulaArguments();

    @Parameter(
            names = "--target",
            required = true,
            placeholder = "T",
            description = "ptx:sm_NN, cuda:sm_NN, opencl, opencl:gfxNNN, x86:avx2, x86:avx512 or aarch64.")
    String target;

    @Override
    public Usage usage() {
        return new Usage(
                "Prints the kernels of an expression. It needs no device, and takes a name for a matrix unless it is given a number.",
                List.of(
                        "emit 'log(x)' --target ptx:sm_90",
                        "emit 'log(x)' --target x86:avx2",
                        "emit 'maximum(a @ b, 0)' --target x86:avx512",
                        "emit 'sum(x*w)' w=2 --target opencl:gfx90a"));
    }

    @Override
    public List<Operand> operands() {
        return arguments.operands();
    }

    @Override
    public int run(Console console) {
        FormulaArguments.Parsed parsed = arguments.parse();
        Function<Tracer.Launch, String> emitter = emitter();
        DType dtype = Objects.requireNonNullElse(arguments.dtype, DType.F32);
        long side = parsed.formula().hasProduct() ? SIDE_OF_A_FACTOR : 2;
        NdArray zeros = NdArray.allocate(List.of(side, side), dtype);
        var arrays = new HashMap<String, NdArray>();
        for (String name : parsed.formula().names()) {
            if (!parsed.numbers().containsKey(name)) {
                arrays.put(name, new NdArray(zeros.shape(), dtype, zeros.data()));
            }
        }
        List<Tracer.Launch> launches = Tracer.launchesOf(
                device -> new Evaluator(device, dtype, arguments.accuracy, arrays, parsed.numbers(), console::remark)
                        .in(arguments.precision.value)
                        .compute(parsed.formula()));
        console.print(launches.stream().map(emitter).distinct().collect(Collectors.joining("\n")));
        return ExitStatus.DONE;
    }

    private Function<Tracer.Launch, String> emitter() {
        if (target.startsWith("ptx:")) {
            PtxTarget architecture = PtxTarget.parse(target.substring("ptx:".length()));
            return launch -> PtxEmitter.emit(program(launch, architecture.dialect()), architecture);
        } else if (target.startsWith("cuda:")) {
            Dialect dialect = PtxTarget.parse(target.substring("cuda:".length()))
                    .dialect()
                    .withFixedArguments();
            return launch -> CudaSource.emit(program(launch, dialect), TORNADO_HEADER_BYTES);
        } else if (target.matches("opencl(:gfx[0-9]{2,3}[0-9a-f])?")) {
            Dialect dialect = Dialect.ofAmd(target.replace("opencl:", ""));
            return launch -> OpenClEmitter.emit(program(launch, dialect));
        } else if (target.matches("x86:avx(2|512)|aarch64")) {
            return this::assembly;
        }
        throw new IllegalArgumentException("unknown target " + FormatException.quote(target)
                + "; use ptx:sm_90, cuda:sm_90, opencl, opencl:gfx90a, x86:avx2, x86:avx512 or aarch64");
    }

    private static Program program(Tracer.Launch launch, Dialect dialect) {
        return launch.contraction() == null
                ? KernelPrograms.program(launch.kernel(), Variant.plain(launch.kernel()), dialect)
                : ProductProgram.program(launch.contraction(), launch.factors(), launch.arguments(), dialect);
    }

    private String assembly(Tracer.Launch launch) {
        var loops = new StringJoiner("\n");
        InstructionSet set = target.equals("x86:avx2") ? InstructionSet.AVX2 : InstructionSet.AVX512;
        Emitter emitter = target.equals("aarch64")
                ? new ArmEmitter(ArmLevel.BYTE_MATRICES, loops::add)
                : new X86Emitter(set, loops::add);
        try (var scheduler = new Scheduler(emitter, 1)) {
            if (launch.contraction() == null) {
                scheduler.emit(launch.kernel());
            } else {
                scheduler.emit(launch.contraction());
            }
        }
        return loops.toString();
    }
}
