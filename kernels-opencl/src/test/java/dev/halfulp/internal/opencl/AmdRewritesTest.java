package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.conformance.ArithmeticSample;
import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.gpu.check.ArithmeticProbe;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds AMD's machine code to the float instructions that are known to give the contract's bits. */
class AmdRewritesTest {
    /** Each rounds once or not at all. Arithmetic on single halves is absent, since the source asks for none. */
    private static final String EXACT = "(pk_)?(add|sub|subrev|mul)_f(32|64)|pk_(add|mul)_f16|cmpx?_\\w+|pack_b32_f16"
            + "|cvt_(f16_f32|f32_f16|f32_f64|f64_f32|f32_i32|f64_i32|f32_u32|f64_u32|f32_ubyte\\d)";

    /** The mixed form that gives an f32 only widens its operands. Those that give an f16 also replace the narrowing. */
    private static final String FUSED = "(fma|fmac|fmaak|fmamk)_f(32|64)|pk_fma_f(16|32)|fma_mix_f32";

    private static final String DIVISION = "(rcp|div_scale|div_fmas|div_fixup)_f(32|64)";
    private static final String SQUARE_ROOT = "(sqrt|rsq|ldexp)_f(32|64)";

    /** These drop NaNs. So does {@code x > bound ? x : bound} in the functions, but a user's min or max must not. */
    private static final String BOUNDS = "(min|max|maxmin|minmax|med3)_f(16|32)";

    private static final Pattern FLOAT_INSTRUCTION =
            Pattern.compile("\\bv_(?:dual_)?(\\w*_b?f(?:16|32|64)\\w*?)(?:_e32|_e64|_sdwa|_dpp)?\\s");

    @BeforeEach
    void needsTheCompiler() {
        Needs.tools(Tool.CLANG, Tool.ROCM_DEVICE_LIBS);
    }

    /** TornadoVM builds without the option for exact division, and so divides in f64. */
    @ParameterizedTest
    @CsvSource({"gfx900, true", "gfx90a, false", "gfx942, true", "gfx1100, true"})
    void everyOperationKeepsItsRounding(String architecture, boolean exactDivide) {
        check(ArithmeticSample.ofOperations(), architecture, exactDivide);
    }

    @Test
    void everyFunctionKeepsItsRounding() {
        check(ArithmeticSample.ofFunctions(), "gfx942", true);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"gfx900, true", "gfx90a, false", "gfx1100, true"})
    void everyFunctionKeepsItsRoundingOnTheOtherCards(String architecture, boolean exactDivide) {
        check(ArithmeticSample.ofFunctions(), architecture, exactDivide);
    }

    private static void check(List<ArithmeticSample> samples, String architecture, boolean exactDivide) {
        samples.parallelStream().forEach(sample -> {
            String source = OpenClEmitter.emit(sample.program(Dialect.of(AmdTarget.like(architecture))));
            String listing = MachineCode.ofOpenCl(
                            source, exactDivide ? OpenClEmitter.EXACT_DIVIDE_OPTIONS : "", architecture)
                    .listing();
            List<String> instructions = floatInstructions(listing);
            assertFalse(instructions.isEmpty(), listing);
            String allowed = allowed(sample.group());
            assertEquals(
                    List.of(),
                    instructions.stream()
                            .distinct()
                            .filter(name -> !name.matches(allowed))
                            .toList(),
                    sample.toString());
            for (String type : List.of("f32", "f64")) {
                // An estimate is only ever the start of a sequence that rounds correctly.
                assertTrue(
                        count(instructions, "rcp_" + type) <= count(instructions, "div_fixup_" + type),
                        sample::toString);
                assertTrue(
                        2 * count(instructions, "(sqrt|rsq)_" + type) <= count(instructions, "fma\\w*_" + type),
                        sample::toString);
            }
            // Output modifiers flush subnormals and lose the sign of zero.
            assertFalse(
                    Pattern.compile("v_\\w*_f\\d\\d.* (clamp|mul:\\d|div:2)")
                            .matcher(listing)
                            .find(),
                    sample::toString);
            for (String mode :
                    List.of("denorm_mode_32 3", "denorm_mode_16_64 3", "round_mode_32 0", "round_mode_16_64 0")) {
                assertTrue(listing.contains(".amdhsa_float_" + mode), mode);
            }
        });
    }

    /** A compiler that ignored the barrier would make these rewrites in the probe too, where their results show. */
    @Test
    void theProbeInvitesTheRewritesThatTheBarrierPrevents() {
        Kernel probe = ArithmeticProbe.kernel();
        String source = OpenClEmitter.emit(KernelPrograms.program(
                probe, new Variant(false, Variant.plain(probe).pointers()), Dialect.OPENCL));
        String unguarded = compile(source.replace("__AMDGCN__", "NEVER"));
        assertTrue(unguarded.contains("v_div_fixup_f16"), unguarded);
        assertTrue(
                Pattern.compile("v_fma_mixlo_f16 v\\d+, v\\d+, v\\d+, 0\\b")
                        .matcher(unguarded)
                        .find(),
                unguarded);
        assertEquals(0, count(floatInstructions(compile(source)), "div_fixup_f16|fma_mix(lo|hi)_f16"));
    }

    private static String compile(String source) {
        return MachineCode.ofOpenCl(source, OpenClEmitter.EXACT_DIVIDE_OPTIONS, "gfx90a")
                .listing();
    }

    private static String allowed(ArithmeticSample.Group group) {
        return switch (group) {
            case PLAIN -> EXACT;
            case FMA -> String.join("|", EXACT, FUSED);
            case DIVISION -> String.join("|", EXACT, FUSED, DIVISION);
            case SQUARE_ROOT -> String.join("|", EXACT, FUSED, SQUARE_ROOT);
            case FUNCTIONS -> String.join("|", EXACT, FUSED, DIVISION, SQUARE_ROOT, BOUNDS);
        };
    }

    private static List<String> floatInstructions(String listing) {
        return FLOAT_INSTRUCTION
                .matcher(listing)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static long count(List<String> instructions, String pattern) {
        return instructions.stream().filter(name -> name.matches(pattern)).count();
    }
}
