package dev.halfulp.internal.cpu.codegen.x86;

/** A place in the code, which may be jumped to before it is known. */
final class Label {
    Section section;
    int offset;

    /** Its distance from the start of the code, once the sections have been laid out. */
    int address() {
        return section.start + offset;
    }
}
