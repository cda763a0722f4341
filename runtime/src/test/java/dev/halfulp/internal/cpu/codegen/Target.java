package dev.halfulp.internal.cpu.codegen;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.halfulp.internal.cpu.codegen.aarch64.ArmEmitter;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmLevel;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.Processor;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A kind of machine code that tests run. */
public record Target(String name, boolean isSupported, Supplier<MachineEmitter> emitters) {
    /** {@link #ofThisProcessor}, for a parameterized test. */
    public static final String ALL = "dev.halfulp.internal.cpu.codegen.Target#ofThisProcessor";

    /** On x86-64 both sets, whether or not they are supported. On Arm the highest level, since only products of bytes differ. */
    public static List<Target> ofThisProcessor() {
        if (ArmLevel.isArm()) {
            return List.of(new Target(ArmLevel.highest().name(), true, () -> new ArmEmitter(ArmLevel.highest(), null)));
        }
        return Stream.of(InstructionSet.values())
                .map(set -> new Target(set.name(), set.compareTo(Processor.widest()) <= 0, () -> new X86Emitter(set)))
                .toList();
    }

    /** Skips a test, by the name of the target, on a processor that lacks it. */
    public MachineEmitter emitter() {
        assumeTrue(isSupported, "this processor has no " + name);
        return emitters.get();
    }

    @Override
    public String toString() {
        return name;
    }
}
