package dev.halfulp;

import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.tensor.graph.Arithmetic;
import dev.halfulp.internal.tensor.graph.DataType;
import dev.halfulp.internal.tensor.graph.Operator;
import dev.halfulp.internal.tensor.graph.Term;
import java.util.Objects;
import java.util.function.Function;

/** An expression that is not a buffer or a view of one, and has a type. */
final class Computed extends Expr {
    /** For a condition, whose term is boolean, {@code type} is that of the values that it compares. */
    Computed(DataType type, Term term, Extent extent) {
        super(type, term, extent);
    }

    Computed(Term term, Extent extent) {
        this(term.type, term, extent);
    }

    static Expr of(Operator operator, Expr... operands) {
        return of(terms -> Arithmetic.apply(operator, terms), operands);
    }

    static Expr of(MathFunction function, Accuracy accuracy, Expr... operands) {
        Form form = accuracy.form;
        return of(terms -> Arithmetic.call(function, form, terms), operands);
    }

    /** An elementwise function of operands that share a type. */
    static Expr of(Function<Term[], Term> function, Expr... operands) {
        DataType type = null;
        for (Expr operand : operands) {
            type = common(type, Objects.requireNonNull(operand, "operand").type);
        }
        return of(type, function, operands);
    }

    /** An elementwise function computed in {@code type}, which is null if all operands are plain numbers. */
    static Expr of(DataType type, Function<Term[], Term> function, Expr... operands) {
        if (type == null) {
            return new Untyped(function, operands);
        }
        var terms = new Term[operands.length];
        Extent extent = null;
        for (int k = 0; k < terms.length; k++) {
            terms[k] = operands[k].in(type);
            extent = Extent.join(extent, operands[k].extent);
        }
        return new Computed(type, function.apply(terms), extent);
    }

    /** The type that two operands share. Null stands for plain numbers, which take the other operand's type. */
    static DataType common(DataType a, DataType b) {
        if (a != null && b != null && a != b) {
            throw new IllegalArgumentException("types differ: " + a + " and " + b);
        }
        return a != null ? a : b;
    }
}
