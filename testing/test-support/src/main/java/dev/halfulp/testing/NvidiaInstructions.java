package dev.halfulp.testing;

import java.util.List;
import java.util.regex.Pattern;

/** The float instructions of NVIDIA's machine code that are known to give the contract's bits. */
public final class NvidiaInstructions {
    /** Each rounds once to nearest, or not at all, and keeps subnormals. */
    private static final String EXACT = "([FD](ADD|MUL)|H(ADD|MUL)2|HADD2\\.F32|FSEL|[FD]SETP?(?!\\S*FTZ)\\S*"
            + "|F2F\\.(F16\\.F32|F32\\.F64|F64\\.F32)|F2FP\\.F16\\.F32\\.PACK_AB|I2FP?(\\.[FSU]\\d+)*) .*";

    /** The unit for fused operations on halves also adds (a * 1 + c), multiplies (a * b - 0) and loads constants (-0 * 0 + c). */
    private static final String UNFUSED_IN_EFFECT =
            "HFMA2(\\.MMA)? R\\d+, ([^,]+, 1, 1, [^,]+|[^,]+, [^,]+, -RZ\\S*|-RZ, RZ, .*)";

    private static final String FUSED = "([FD]FMA|HFMA2(\\.MMA)?) .*";

    /** What ptxas writes for {@code div.rn} and {@code sqrt.rn}: an estimate, its refinement, and a slow path. */
    private static final String REFINED =
            "(MUFU\\.(RCP|RSQ)(64H)?|FCHK|(FFMA|DFMA|DMUL)\\.R[MPZ]|(FADD|FMUL|FSETP\\S*)\\.FTZ\\S*) .*";

    /** ptxas starts a division of integers from an estimate of the reciprocal in floats, and then makes it exact. */
    private static final String INTEGER_QUOTIENT = "(I2F(\\.[US]\\d+)?\\.RP|MUFU\\.RCP|F2I\\S*\\.TRUNC\\S*) .*";

    /**
     * This drops NaNs, as {@code x > bound ? x : bound} does in the functions, but a user's min or max must not. With {@code .NAN} it
     * keeps them, as {@code bound < x ? bound : x} does.
     */
    private static final String BOUND = "FMNMX(\\.NAN)? R\\d+, [^,]+, -?[1-9][^,]*, !?PT";

    private static final Pattern FLOAT_INSTRUCTION =
            Pattern.compile("\\*/\\s+(?:@\\S+ )?U?((?!FLO|DEPBAR)(?:[FDH]|MUFU|I2F)[^;]*?) ?;");

    private NvidiaInstructions() {}

    /** The float instructions of a listing, with their operands. */
    public static List<String> ofFloats(String listing) {
        return FLOAT_INSTRUCTION
                .matcher(listing)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    /**
     * The first few float instructions that the arithmetic of some PTX does not account for.
     *
     * @param bounds whether it may hold the functions' comparisons with a constant
     */
    public static List<String> unaccounted(String ptx, String listing, boolean bounds) {
        boolean refines = Pattern.compile("\\b(div|sqrt)\\.rn").matcher(ptx).find();
        boolean fuses = refines || ptx.contains("fma.rn");
        Pattern allowed = Pattern.compile(String.join(
                "|",
                EXACT,
                fuses ? FUSED : UNFUSED_IN_EFFECT,
                refines ? REFINED : EXACT,
                ptx.contains("div.s") ? INTEGER_QUOTIENT : EXACT,
                bounds ? BOUND : EXACT));
        return ofFloats(listing).stream()
                .filter(allowed.asMatchPredicate().negate())
                .limit(10)
                .toList();
    }
}
