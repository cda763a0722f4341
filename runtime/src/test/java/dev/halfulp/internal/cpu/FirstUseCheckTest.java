package dev.halfulp.internal.cpu;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.Target;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.cpu.loop.Invocation;
import dev.halfulp.internal.cpu.loop.Loop;
import dev.halfulp.internal.cpu.loop.Scratch;
import dev.halfulp.internal.cpu.loop.Tile;
import java.lang.reflect.Proxy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FirstUseCheckTest {
    @ParameterizedTest
    @MethodSource(Target.ALL)
    void machineCodePasses(Target target) {
        try (Emitter emitter = target.emitter()) {
            assertDoesNotThrow(() -> FirstUseCheck.run(emitter));
        }
    }

    @ParameterizedTest
    @CsvSource({"map,a map", "fold,a sum", "tile,a product"})
    void aWrongLoopIsNamed(String method, String name) {
        var right = new BytecodeEmitter();
        Loop idle = () -> new Invocation(Tile.ARRAYS, Tile.SCALARS) {
            @Override
            public void run(long rows, long length, Scratch scratch) {}
        };
        var wrong = (Emitter) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Emitter.class},
                (_, called, arguments) -> called.getName().equals(method) ? idle : called.invoke(right, arguments));
        String message = assertThrows(DeviceException.class, () -> FirstUseCheck.run(wrong))
                .getMessage();
        assertTrue(message.startsWith("machine code has failed its check: " + name), message);
    }
}
