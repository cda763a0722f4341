package dev.halfulp.internal.cpu.codegen.x86;

import static dev.halfulp.internal.cpu.codegen.x86.X86Register.*;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import dev.halfulp.internal.cpu.codegen.os.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A function for Windows, under a caller that plays Windows and records what is left of its registers. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class WindowsAbiTest {
    private static final List<Register> PRESERVED = List.of(RBX, RBP, RSI, RDI, R12, R13, R14, R15);

    /** Where in the frame the vectors start, are recorded, and the general registers are recorded. */
    private static final int BEFORE = 2048;

    private static final int AFTER = 2560;
    private static final int GENERAL = 3072;

    @Test
    void aFunctionFindsItsFrameAndKeepsWhatWindowsReliesOn() {
        assertNotNull(Processor.widest());
        var code = new X86Assembler(InstructionSet.AVX2, X86Abi.WINDOWS, null);
        var entry = new Label();
        caller(code, entry);
        code.bind(entry);
        var procedure = new Procedure(code, 0, 0, X86Abi.WINDOWS.spares.size());
        X86Abi.WINDOWS.spares.forEach(spare -> code.move(spare, -1));
        IntStream.range(0, code.registers).forEach(code::clearVector);
        code.store(procedure.rows, procedure.spare(0));
        MemorySegment function = Native.map(procedure.finish());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment frame = arena.allocate(4096, 64);
            frame.asSlice(BEFORE, AFTER - BEFORE).fill((byte) 7);
            Native.call(function, frame.address(), 0, 0, 0, 0);
            assertTrue(procedure.frameBytes() <= BEFORE);
            assertEquals(-1, frame.get(JAVA_LONG, 0));
            for (int vector = 6; vector < 16; vector++) {
                assertEquals(-1, frame.asSlice(BEFORE, 16).mismatch(frame.asSlice(AFTER + 32L * vector, 16)));
            }
            for (int k = 0; k < PRESERVED.size(); k++) {
                assertEquals(100 + k, frame.get(JAVA_LONG, GENERAL + 8L * k));
            }
        } finally {
            Native.unmap(function);
        }
    }

    private static void caller(X86Assembler code, Label entry) {
        PRESERVED.forEach(code::push);
        code.move(RCX, RDI);
        code.push(RCX);
        IntStream.range(0, 16).forEach(vector -> code.loadVector(vector, new Address(RCX, BEFORE)));
        IntStream.range(0, PRESERVED.size()).forEach(k -> code.move(PRESERVED.get(k), 100 + k));
        code.jump(Jump.CALL, entry);
        code.pop(RCX);
        IntStream.range(0, 16).forEach(vector -> code.storeVector(new Address(RCX, AFTER + 32 * vector), vector));
        IntStream.range(0, PRESERVED.size())
                .forEach(k -> code.store(new Address(RCX, GENERAL + 8 * k), PRESERVED.get(k)));
        PRESERVED.reversed().forEach(code::pop);
        code.ret();
    }
}
