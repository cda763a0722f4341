package dev.halfulp.internal.formula;

import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.function.Function;

/** What a part of a formula stands for. */
sealed interface Operand {
    /** Its term, where it meets a type. */
    Term in(DataType context);

    /** Null for a number, which takes the type of what it meets. */
    default DataType type() {
        return null;
    }

    record Array(Term term) implements Operand {
        @Override
        public Term in(DataType context) {
            return term;
        }

        @Override
        public DataType type() {
            return term.type;
        }
    }

    /** Numbers as they are written, and arithmetic on those alone. */
    record Numerals(Function<DataType, Term> maker) implements Operand {
        @Override
        public Term in(DataType context) {
            return maker.apply(context);
        }
    }

    /** The result of a reduction of all elements. */
    record Total(double value) implements Operand {
        @Override
        public Term in(DataType context) {
            return Term.argument(context, value);
        }
    }
}
