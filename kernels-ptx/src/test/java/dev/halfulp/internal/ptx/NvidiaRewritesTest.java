package dev.halfulp.internal.ptx;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.halfulp.internal.conformance.ArithmeticSample;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds NVIDIA's machine code to the float instructions that are known to give the contract's bits. */
class NvidiaRewritesTest {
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

    /** This drops NaNs. So does {@code x > bound ? x : bound} in the functions, but a user's min or max must not. */
    private static final String BOUND = "FMNMX R\\d+, [^,]+, -?[1-9][^,]*, !?PT";

    private static final Pattern FLOAT_INSTRUCTION =
            Pattern.compile("\\*/\\s+(?:@\\S+ )?U?((?!FLO|DEPBAR)(?:[FDH]|MUFU|I2F)[^;]*?) ?;");

    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_90", "sm_120"})
    void everyOperationKeepsItsRounding(String architecture) {
        check(ArithmeticSample.ofOperations(), architecture);
    }

    @Test
    void everyFunctionKeepsItsRounding() {
        check(ArithmeticSample.ofFunctions(), "sm_90");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"sm_75", "sm_120"})
    void everyFunctionKeepsItsRoundingOnTheOtherCards(String architecture) {
        check(ArithmeticSample.ofFunctions(), architecture);
    }

    private static void check(List<ArithmeticSample> samples, String architecture) {
        Needs.tools(Tool.PTXAS, Tool.NVDISASM);
        samples.parallelStream().forEach(sample -> {
            String ptx = PtxEmitter.emit(sample.program(Dialect.PTX), PtxTarget.parse(architecture));
            assertFalse(
                    Pattern.compile("\\.(approx|full|ftz|sat|r[zmp])\\.")
                            .matcher(ptx)
                            .find(),
                    sample::toString);
            String listing = MachineCode.ofPtx(ptx, architecture).listing();
            List<String> instructions = FLOAT_INSTRUCTION
                    .matcher(listing)
                    .results()
                    .map(match -> match.group(1))
                    .toList();
            assertFalse(instructions.isEmpty(), listing);
            Pattern allowed = Pattern.compile(allowed(sample.group()));
            assertEquals(
                    List.of(),
                    instructions.stream()
                            .filter(allowed.asMatchPredicate().negate())
                            .limit(10)
                            .toList(),
                    sample.toString());
        });
    }

    private static String allowed(ArithmeticSample.Group group) {
        return switch (group) {
            case PLAIN -> String.join("|", EXACT, UNFUSED_IN_EFFECT);
            case FMA -> String.join("|", EXACT, FUSED);
            case DIVISION, SQUARE_ROOT -> String.join("|", EXACT, FUSED, REFINED);
            case FUNCTIONS -> String.join("|", EXACT, FUSED, REFINED, BOUND);
        };
    }
}
