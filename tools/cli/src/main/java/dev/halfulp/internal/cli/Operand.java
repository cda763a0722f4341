package dev.halfulp.internal.cli;

import java.util.function.Consumer;

/**
 * An argument that is known by its position.
 *
 * @param takesRest whether it stands for all remaining words, which may be none, and not for exactly one
 */
record Operand(String label, String description, boolean takesRest, Consumer<String> taker) {
    static Operand one(String label, String description, Consumer<String> taker) {
        return new Operand(label, description, false, taker);
    }

    static Operand rest(String label, String description, Consumer<String> taker) {
        return new Operand(label, description, true, taker);
    }

    /** As the help shows it. */
    String synopsis() {
        return takesRest ? "[" + label + "...]" : label;
    }
}
