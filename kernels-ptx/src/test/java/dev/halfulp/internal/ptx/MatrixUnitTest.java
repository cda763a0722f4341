package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.conformance.Case;
import dev.halfulp.internal.conformance.Scale;
import dev.halfulp.internal.conformance.Suite;
import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.simulator.SimulatedDriver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Products of integers with each generation's instructions, on the interpreter. None of this is a GPU run. */
class MatrixUnitTest {
    private final SimulatedDriver library = new SimulatedDriver();

    /** The PTX of each product that has been compiled. */
    private final List<String> products = new ArrayList<>();

    @ParameterizedTest
    @CsvSource({"50, mul.lo", "61, dp4a", "75, mma.sync.aligned.m8n8k16", "90, mma.sync.aligned.m16n8k32"})
    void eachGenerationGivesTheBitsOfTheReference(int sm, String instruction) {
        multiply(sm, program -> program);
        assertTrue(products.stream().allMatch(ptx -> ptx.contains(instruction)));
    }

    @Test
    void aUnitThatMultipliesWronglyIsLeftOut() {
        multiply(
                90,
                program -> products.size() > 1
                        ? program
                        : new Program(
                                program.name(),
                                program.groupSize(),
                                program.prefersRegisters(),
                                program.pointers(),
                                program.words(),
                                program.variables(),
                                program.regions(),
                                program.tables(),
                                program.foreign(),
                                List.of()));
        assertTrue(products.removeFirst().contains("mma.sync"));
        assertTrue(products.stream().allMatch(ptx -> ptx.contains("dp4a") && !ptx.contains("mma.sync")));
    }

    private void multiply(int sm, UnaryOperator<Program> miscompile) {
        PtxTarget target = PtxTarget.forCard(sm);
        Driver real = ((GpuBackend) new CudaProvider(() -> library).open(0, 1)).driver();
        InvocationHandler card = (_, method, arguments) -> {
            if (arguments != null
                    && arguments[0] instanceof Program program
                    && program.name().equals("halfulp_product")) {
                products.add(PtxEmitter.emit(program, target));
                return real.compile(miscompile.apply(program));
            }
            return method.getName().equals("dialect") ? target.dialect() : method.invoke(real, arguments);
        };
        var driver =
                (Driver) Proxy.newProxyInstance(Driver.class.getClassLoader(), new Class<?>[] {Driver.class}, card);
        try (Device device = Internals.device(new GpuBackend(driver))) {
            for (Case each : Suite.cases(Scale.TINY)) {
                if (each.name().matches("(fixed16 )?product of (F32|U8) and .*")) {
                    each.run(device);
                }
            }
        }
        assertFalse(products.isEmpty());
        assertEquals(List.of(), library.complaints());
    }
}
