/** The {@code halfulp} command: a class for each subcommand, and the options that they share. */
package dev.halfulp.internal.cli;
