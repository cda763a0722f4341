package dev.halfulp.internal.cli;

/** A subcommand, whose fields the parser has filled. */
interface Subcommand {
    /** Gives an {@link ExitStatus}. */
    int run(Console console);
}
