package dev.halfulp.internal.bench.machine;

import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.opencl.OpenClEmitter;
import dev.halfulp.internal.ptx.PtxEmitter;
import dev.halfulp.internal.ptx.PtxTarget;
import dev.halfulp.internal.toolchain.MachineCode;
import java.util.Locale;

/** A card to compile for. */
public enum Architecture {
    SM_90,
    GFX90A;

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Dialect dialect() {
        return this == SM_90 ? Dialect.PTX : Dialect.ofAmd(title());
    }

    public Contender vendor(MathFunction function) {
        return this == SM_90 ? Contenders.libdevice(function) : Contenders.builtIn(function, true);
    }

    /** NVIDIA's assembler is given the PTX that the card's driver would be. */
    public MachineCode compile(Program program) {
        return this == SM_90
                ? MachineCode.ofPtx(PtxEmitter.emit(program, PtxTarget.forCard(90)), title())
                : MachineCode.ofOpenCl(OpenClEmitter.emit(program), OpenClEmitter.EXACT_DIVIDE_OPTIONS, title());
    }
}
