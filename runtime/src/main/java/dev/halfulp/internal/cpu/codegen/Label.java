package dev.halfulp.internal.cpu.codegen;

/** A place in the code, which may be jumped to before it is known. */
public final class Label {
    Section section;
    int offset;

    /** Its distance from the start of the code, once the sections have been laid out. */
    int address() {
        return section.start + offset;
    }
}
