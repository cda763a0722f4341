package dev.halfulp.internal.formula;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.RangeWatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A formula with its names looked up and its reductions done. Matrix products are still to do, so that what follows one joins its kernel. */
sealed interface Term {
    default List<Long> shape() {
        return List.of();
    }

    /** Null for a number, which takes the type of what it meets. */
    default DType dtype() {
        return null;
    }

    record Numeral(String text, RangeWatch range) implements Term {}

    /** The result of a reduction of all elements. */
    record Reduced(double value) implements Term {}

    record Array(NdArray array) implements Term {
        @Override
        public List<Long> shape() {
            return array.shape();
        }

        @Override
        public DType dtype() {
            return array.dtype();
        }
    }

    /** A matrix, to be read with its rows as columns. */
    record Transposed(NdArray matrix) implements Term {
        @Override
        public List<Long> shape() {
            return matrix.shape().reversed();
        }

        @Override
        public DType dtype() {
            return matrix.dtype();
        }
    }

    /** A matrix, or a stack of matrices, times a matrix. */
    record Product(Term left, Term right) implements Term {
        @Override
        public List<Long> shape() {
            var shape = new ArrayList<>(left.shape());
            shape.set(shape.size() - 1, right.shape().getLast());
            return shape;
        }

        @Override
        public DType dtype() {
            return left.dtype();
        }
    }

    record Call(Elementwise function, List<Term> arguments, List<Long> shape, DType dtype) implements Term {
        static Call of(Elementwise function, List<Term> arguments) {
            DType dtype = function.castsTo()
                    .or(() -> Stream.concat(function.values(arguments).stream(), arguments.stream())
                            .map(Term::dtype)
                            .filter(Objects::nonNull)
                            .findFirst())
                    .orElse(null);
            return new Call(
                    function,
                    arguments,
                    arguments.stream().map(Term::shape).reduce(List.of(), Shapes::broadcast),
                    dtype);
        }
    }
}
