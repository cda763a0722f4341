package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.opencl.OpenClEmitter;
import dev.halfulp.internal.ptx.PtxEmitter;
import dev.halfulp.internal.ptx.PtxTarget;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductLoopsTest {
    @Test
    void theLoopsAreMostlyArithmeticOnSm90() {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        Architecture target = Architecture.SM_90;
        ProductLoops.Loop product = ProductLoops.loop(ProductLoops.product(4096, target), target);
        assertTrue(product.share() >= 0.85 && product.registers() <= 168, product.toString());
        ProductLoops.Loop scoring = ProductLoops.loop(ProductLoops.scoring(768, target), target);
        assertTrue(scoring.share() >= 0.75, scoring.toString());
    }

    /** The PTX that a card gets, which is that of sm_80 for every later one. */
    @ParameterizedTest
    @CsvSource({"75, sm_75", "80, sm_80", "80, sm_90"})
    void fixed16HasAtMostOneOtherInstructionForEachOnTheTensorCores(int ptx, String card) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        var target = new PtxTarget(ptx);
        Program program = ProductLoops.ofIntegers(Type.F32, 4096, target.dialect());
        ProductLoops.Loop loop = ProductLoops.loop(program, MachineCode.ofPtx(PtxEmitter.emit(program, target), card));
        assertTrue(loop.share() >= 0.5 && loop.stackBytes() == 0, loop.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "gfx90a, v_mfma_i32_16x16x16i8",
        "gfx942, v_mfma_i32_16x16x32_i8",
        "gfx1100, v_wmma_i32_16x16x16_iu8",
        "gfx1030, v_dot4"
    })
    void fixed16UsesWhatEachOfAmdsCardsHas(String card, String instruction) {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
        String source = OpenClEmitter.emit(ProductLoops.ofIntegers(Type.F32, 4096, Dialect.ofAmd(card)));
        MachineCode code = MachineCode.ofOpenCl(source, OpenClEmitter.EXACT_DIVIDE_OPTIONS, card);
        assertTrue(code.listing().contains(instruction));
        assertEquals(0, code.stackBytes());
    }
}
