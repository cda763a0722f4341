package dev.halfulp.internal.cli;

import java.util.List;

/** A subcommand. Its options are its fields with JCommander's annotations. */
interface Subcommand {
    /** What the help says of it: a summary, and examples without their first word, halfulp. */
    record Usage(String summary, List<String> examples) {}

    Usage usage();

    /** Its arguments that are no options, in order. */
    default List<Operand> operands() {
        return List.of();
    }

    /** Runs once the options and operands have been read, and gives an {@link ExitStatus}. */
    int run(Console console);
}
