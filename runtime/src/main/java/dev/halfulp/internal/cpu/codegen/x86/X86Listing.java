package dev.halfulp.internal.cpu.codegen.x86;

import dev.halfulp.internal.cpu.codegen.Address;
import dev.halfulp.internal.cpu.codegen.Assembler;
import dev.halfulp.internal.cpu.codegen.Label;
import dev.halfulp.internal.cpu.codegen.Listing;
import dev.halfulp.internal.cpu.codegen.Section;
import java.util.List;
import java.util.StringJoiner;

/** Assembly in Intel's syntax. */
final class X86Listing extends Listing {
    X86Listing() {
        super("#");
    }

    @Override
    protected String label(int address) {
        return ".L%04x".formatted(address);
    }

    /** Each operand is a register, a number, a label, a text or null. */
    void general(Section section, Object mnemonic, Object first, Object second) {
        String words = mnemonic.toString();
        Label target = null;
        if (first instanceof Label label) {
            words += " %s";
            target = label;
        } else if (second instanceof Label label) {
            words += " " + first + ", [rip + %s]";
            target = label;
        } else if (first != null) {
            words += " " + first + (second == null ? "" : ", " + second);
        }
        add(section, words, target);
    }

    void vector(
            Section section,
            InstructionSet set,
            Opcode opcode,
            int bytes,
            int[] registers,
            Address memory,
            int immediate,
            int mask,
            boolean zeroing) {
        Form form = opcode.form;
        List<Form.Kind> kinds = List.of(form.target, form.first, form.second);
        // This had an EVEX encoding first, so assemblers choose that unless they are told.
        String encoding = opcode.name().startsWith("VPDP") && !set.hasMasks() ? "{vex} " : "";
        var operands = new StringJoiner(", ", encoding + opcode.name().split("_", -1)[0] + " ", "");
        for (int k = 0; k < kinds.size(); k++) {
            Form.Kind kind = kinds.get(k);
            int size = kind.bytes(bytes, opcode.elementBytes);
            boolean isMask = kind == Form.Kind.MASK || (kind == Form.Kind.CONDITION && set.hasMasks());
            String operand = memory != null && k == (form.stores ? 0 : 2)
                    ? memory(memory, size)
                    : (isMask ? "k" : size == 64 ? "zmm" : size == 32 ? "ymm" : "xmm") + registers[k];
            if (kind != Form.Kind.NONE) {
                operands.add(k == 0 && mask != 0 ? operand + " {k" + mask + "}" + (zeroing ? " {z}" : "") : operand);
            }
        }
        if (immediate != Assembler.NONE) {
            operands.add((form != Form.BLEND ? "" : bytes == 32 ? "ymm" : "xmm") + immediate);
        }
        add(section, operands.toString(), null);
    }

    /** An operand of some bytes, or of none if only its address is taken. */
    static String memory(Address address, int bytes) {
        String size = switch (bytes) {
            case 1 -> "byte ptr ";
            case 2 -> "word ptr ";
            case 4 -> "dword ptr ";
            case 8 -> "qword ptr ";
            case 16 -> "xmmword ptr ";
            case 32 -> "ymmword ptr ";
            case 64 -> "zmmword ptr ";
            default -> "";
        };
        int displacement = address.displacement();
        return size + "[" + address.base()
                + (address.index() == null ? "" : " + " + address.scale() + "*" + address.index())
                + (displacement == 0 ? "" : (displacement < 0 ? " - " : " + ") + Math.abs(displacement)) + "]";
    }
}
