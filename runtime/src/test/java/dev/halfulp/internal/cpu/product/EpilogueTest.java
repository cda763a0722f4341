package dev.halfulp.internal.cpu.product;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.ir.Contraction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class EpilogueTest {
    @Test
    void aPlainProductIsStoredByItsMicroKernel() {
        assertTrue(isNeedless(product -> product));
        assertFalse(isNeedless(product -> product.add(1f)));
    }

    private static boolean isNeedless(UnaryOperator<Expr> finish) {
        Contraction contraction = Tracer.launchesOf(device -> {
                    try (Buffer a = device.allocate(DType.F32, 64);
                            Buffer c = device.allocate(DType.F32, 64)) {
                        c.assign(finish.apply(a.asMatrix(8, 8).matmul(a.asMatrix(8, 8))));
                    }
                })
                .getLast()
                .contraction();
        return Epilogue.isNeedless(contraction, new X86Emitter(InstructionSet.AVX2));
    }
}
