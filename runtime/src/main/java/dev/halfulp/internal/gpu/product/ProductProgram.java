package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import java.util.stream.LongStream;

/** What the program of a contraction depends on besides the contraction, and that program. */
public sealed interface ProductProgram permits FloatProgram, IntegerProgram {
    /** The program that a device of a dialect runs for some factors, after it has coded those of a product of integers. */
    static Program program(Contraction contraction, Factors factors, Arguments epilogue, Dialect dialect) {
        Variant variant = ProductFrame.variant(ProductFrame.launch(contraction, factors, epilogue, dialect), factors);
        return of(contraction, factors, variant, dialect).program(contraction, dialect);
    }

    static ProductProgram of(Contraction contraction, Factors factors, Variant variant, Dialect dialect) {
        return contraction.order().isInteger()
                ? new IntegerProgram(variant, WaveTile.of(dialect.matrices(), factors))
                : FloatProgram.of(contraction, factors, variant, dialect);
    }

    GroupShape shape();

    /** The words that follow those of the {@link ProductFrame}. */
    LongStream words(Contraction contraction, Factors factors);

    Program program(Contraction contraction, Dialect dialect);
}
