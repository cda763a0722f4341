package dev.halfulp.internal.cpu.codegen;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Machine code as assembly, with the address and the bytes of each instruction in a comment. */
public abstract class Listing {
    private static final HexFormat BYTES = HexFormat.ofDelimiter(" ");
    private static final int CONSTANTS_IN_A_LINE = 8;

    /** An instruction. If it refers to a label, its text has a {@code %s} for that. */
    private record Line(Section section, int offset, String text, Label target) {
        int address() {
            return section.start + offset;
        }
    }

    private final String comment;
    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    /** Takes what starts a comment. */
    protected Listing(String comment) {
        this.comment = comment;
    }

    /** The name of the label at an address. */
    protected abstract String label(int address);

    /** That label as an operand of the instruction at another address. */
    protected String reference(int address, int from) {
        return label(address);
    }

    /** Takes the instruction that is about to be added to a section, and the label that it refers to or null. */
    public final void add(Section section, String words, Label target) {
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
            text.append(targets.contains(line.address()) ? label(line.address()) + ":\n" : "");
            String words = line.target() == null
                    ? line.text()
                    : line.text().replace("%s", reference(line.target().address(), line.address()));
            text.append("    %-63s %s %04x: %s\n"
                    .formatted(words, comment, line.address(), BYTES.formatHex(code, line.address(), next)));
        }
        text.append("    .balign 64\n").append(label(constants)).append(":\n");
        for (int at = constants; at < code.length; at += Integer.BYTES) {
            int column = (at - constants) / Integer.BYTES % CONSTANTS_IN_A_LINE;
            text.append(column == 0 ? "    .long " : ", ");
            text.append("0x%02x%02x%02x%02x".formatted(code[at + 3], code[at + 2], code[at + 1], code[at]));
            text.append(column == CONSTANTS_IN_A_LINE - 1 || at + Integer.BYTES == code.length ? "\n" : "");
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
