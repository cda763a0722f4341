package dev.halfulp.internal.bench.machine;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import org.junit.jupiter.api.Test;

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
}
