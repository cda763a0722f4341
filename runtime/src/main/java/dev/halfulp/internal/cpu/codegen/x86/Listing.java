package dev.halfulp.internal.cpu.codegen.x86;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/** Machine code as assembly in Intel's syntax, with the address and the bytes of each instruction in a comment. */
final class Listing {
    private static final HexFormat BYTES = HexFormat.ofDelimiter(" ");
    private static final int CONSTANTS_IN_A_LINE = 8;

    /** An instruction. If it refers to a label, its text has a {@code %s} for that. */
    private record Line(Section section, int offset, String text, Label target) {
        int address() {
            return section.start + offset;
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private Section section;

    /** Says that the next instruction starts at the end of a section. */
    Listing at(Section current) {
        section = current;
        return this;
    }

    /** Each operand is a register, a number, a label, a text or null. */
    void general(Object mnemonic, Object first, Object second) {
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
        add(words, target);
    }

    void vector(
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
        String encoding = opcode == Opcode.VPDPBUSD && !set.hasMasks() ? "{vex} " : "";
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
        add(operands.toString(), null);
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

    private void add(String words, Label target) {
        lines.add(new Line(section, section.length(), words.toLowerCase(Locale.ROOT), target));
    }

    /** Takes the finished code, with where its instructions end and its constants start. */
    void finish(byte[] code, int end, int constants) {
        lines.sort(Comparator.comparingInt(Line::address));
        Set<Integer> targets = new HashSet<>();
        lines.stream()
                .filter(line -> line.target() != null)
                .forEach(line -> targets.add(line.target().address()));
        for (int k = 0; k < lines.size(); k++) {
            Line line = lines.get(k);
            int next = k + 1 < lines.size() ? lines.get(k + 1).address() : end;
            text.append(targets.contains(line.address()) ? name(line.address()) + ":\n" : "");
            String words = line.target() == null
                    ? line.text()
                    : line.text().replace("%s", name(line.target().address()));
            text.append("    %-63s # %04x: %s\n"
                    .formatted(words, line.address(), BYTES.formatHex(code, line.address(), next)));
        }
        text.append("    .balign 64\n").append(name(constants)).append(":\n");
        for (int at = constants; at < code.length; at += Integer.BYTES) {
            int column = (at - constants) / Integer.BYTES % CONSTANTS_IN_A_LINE;
            text.append(column == 0 ? "    .long " : ", ");
            text.append("0x%02x%02x%02x%02x".formatted(code[at + 3], code[at + 2], code[at + 1], code[at]));
            text.append(column == CONSTANTS_IN_A_LINE - 1 ? "\n" : "");
        }
    }

    private static String name(int address) {
        return ".L%04x".formatted(address);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
