package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.Abi;
import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler.Arithmetic;
import dev.halfulp.internal.cpu.codegen.Assembler.Jump;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Procedure;
import dev.halfulp.internal.cpu.codegen.Register;
import java.util.ArrayList;
import java.util.List;

/** The AAPCS64 calling convention. Linux, Windows and macOS all follow it for a function that takes one pointer. */
final class ArmAbi extends Abi {
    static final Register FRAME = new ArmRegister(0);
    static final Register CONSTANTS = new ArmRegister(1);
    static final Register TEMPORARY = new ArmRegister(2);
    static final Register INDEX = new ArmRegister(3);
    static final Register OVERRUN = new ArmRegister(4);

    /** FPCR with no bit set rounds to nearest, keeps subnormals, traps on nothing, and converts f16 as IEEE 754 says. */
    static final int STANDARD_CONTROL = 0;

    /** x5 to x14, and then x19 to x28, which a function must preserve. The assembler has x15 to x17. */
    private static final List<Register> SPARES = new ArrayList<>();

    private static final int FIRST_PRESERVED = 10;

    /** A function must also preserve the low 8 bytes of v8 to v15. */
    private static final int FIRST_PRESERVED_VECTOR = 8;

    private static final int PRESERVED_VECTORS = 8;

    static {
        for (int k = 0; k < 2 * FIRST_PRESERVED; k++) {
            SPARES.add(new ArmRegister(k < FIRST_PRESERVED ? 5 + k : 9 + k));
        }
    }

    static final ArmAbi INSTANCE = new ArmAbi();

    private ArmAbi() {
        super(FRAME, CONSTANTS, TEMPORARY, INDEX, OVERRUN, SPARES);
    }

    static Register spare(int number) {
        return SPARES.get(number);
    }

    /** Saves the caller's state on the stack: one word for FPCR, and then one for each preserved vector register. */
    @Override
    protected Address enter(Procedure procedure) {
        var code = (ArmAssembler) procedure.code;
        for (int k = FIRST_PRESERVED; k < procedure.spares(); k++) {
            code.push(spare(k));
        }
        code.loadAddressOfConstants(CONSTANTS);
        Address saved = procedure.newSlots(Math.ceilDiv((1 + PRESERVED_VECTORS) * Long.BYTES, code.vectorBytes));
        transferVectors(code, false, saved);
        code.readControl(TEMPORARY);
        code.store(saved, TEMPORARY);
        code.move(INDEX, STANDARD_CONTROL);
        setControlUnlessStandard(code, INDEX);
        return saved;
    }

    @Override
    protected void leave(Procedure procedure, Address saved) {
        var code = (ArmAssembler) procedure.code;
        code.load(TEMPORARY, saved);
        setControlUnlessStandard(code, TEMPORARY);
        transferVectors(code, true, saved);
        for (int k = procedure.spares() - 1; k >= FIRST_PRESERVED; k--) {
            code.pop(spare(k));
        }
        code.ret();
    }

    /**
     * Writes FPCR unless the caller's value, in the temporary register, is already standard. A write stalls the
     * processor.
     */
    private static void setControlUnlessStandard(ArmAssembler code, Register value) {
        var standard = new Label();
        code.apply(Arithmetic.CMP, TEMPORARY, STANDARD_CONTROL);
        code.jump(Jump.JE, standard);
        code.writeControl(value);
        code.bind(standard);
    }

    private static void transferVectors(ArmAssembler code, boolean loads, Address saved) {
        for (int k = 0; k < PRESERVED_VECTORS; k++) {
            code.transfer(loads, Long.BYTES, FIRST_PRESERVED_VECTOR + k, saved.plus((1 + k) * Long.BYTES));
        }
    }
}
