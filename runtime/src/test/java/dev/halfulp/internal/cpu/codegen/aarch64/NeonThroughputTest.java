package dev.halfulp.internal.cpu.codegen.aarch64;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.cpu.loop.Tile;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.Form;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What llvm-mca's models of two processors say of the innermost loops. Emulation gives no times, so these stand in for them. */
class NeonThroughputTest {
    private static final int ITERATIONS = 200;
    private static final Pattern CYCLES = Pattern.compile("Total Cycles: +(\\d+)");
    private static final Pattern BACKWARD = Pattern.compile(" {4}b\\.\\w+ (\\d+)b .*");

    /** Each vector unit, of which N1 has two and V2 four, starts one multiplication in a cycle. */
    @ParameterizedTest
    @CsvSource({
        "neoverse-n1,2,DOT_PRODUCTS,chain,fmla",
        "neoverse-v2,4,BYTE_MATRICES,chain,fmla",
        "neoverse-n1,2,DOT_PRODUCTS,lanes,fmla",
        "neoverse-v2,4,BYTE_MATRICES,lanes,fmla",
        "neoverse-n1,2,DOT_PRODUCTS,bytes,sdot",
        "neoverse-v2,4,BYTE_MATRICES,bytes,usmmla",
        "neoverse-n1,2,DOT_PRODUCTS,fixed16,sdot",
        "neoverse-v2,4,BYTE_MATRICES,fixed16,smmla",
        "neoverse-n1,2,DOT_PRODUCTS,bounds,sdot",
        "neoverse-v2,4,BYTE_MATRICES,bounds,usdot"
    })
    void microKernelsReachNineTenthsOfThePeak(
            String processor, int units, ArmLevel level, String kernel, String mnemonic) {
        Needs.tools(Tool.LLVM_MCA);
        var text = new StringBuilder();
        try (var emitter = new ArmEmitter(level, text::append)) {
            (switch (kernel) {
                        case "chain" ->
                            emitter.tile(new Tile(Type.F32, Tile.ROWS, emitter.tileVectors(), Tile.Order.CHAIN));
                        case "lanes" ->
                            emitter.tile(new Tile(Type.F32, Tile.ROWS, emitter.tileVectors(), Tile.Order.LANES));
                        case "bytes" -> emitter.integerTile(emitter.integerTileOf(Type.U8, Type.I8));
                        case "fixed16" -> emitter.integerTile(emitter.integerTileOf(Type.F32, Type.F32));
                        default -> emitter.boundLoops().orElseThrow().loops().apply(NeonBoundLoop.MOST_QUERIES);
                    })
                    .close();
        }
        List<String> loop = loops(text.toString()).stream()
                .filter(lines -> lines.stream().skip(1).noneMatch(line -> line.endsWith(":")))
                .max(Comparator.comparingLong(lines -> count(lines, mnemonic)))
                .orElseThrow();
        try (var workspace = new Workspace()) {
            workspace.write("loop.s", String.join("\n", loop) + "\n");
            Matcher cycles = CYCLES.matcher(workspace.run(
                    Tool.LLVM_MCA, "-mtriple=aarch64", "-mcpu=" + processor, "-iterations=" + ITERATIONS, "loop.s"));
            assertTrue(cycles.find());
            double share = (double) count(loop, mnemonic) * ITERATIONS / units / Long.parseLong(cycles.group(1));
            System.out.printf("%s on %s: %.3f of the peak%n", kernel, processor, share);
            assertTrue(share >= 0.9 && share <= 1, share + " of the peak");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LOG", "EXP", "TANH"})
    void exactFunctionsSpillNothingInTheirLoops(MathFunction function) {
        var text = new StringBuilder();
        try (var emitter = new ArmEmitter(ArmLevel.NEON, text::append)) {
            emitter.map(
                    Routine.of(Type.F32, x -> StoredValues.canonical(function.call(List.of(x), Form.EXACT))),
                    new BitSet());
        }
        List<String> loop = loops(text.toString()).getFirst();
        assertTrue(count(loop, "fmla") > 4);
        assertEquals(
                List.of(),
                loop.stream()
                        .filter(line -> line.matches(".* q\\d+, \\[x0\\b.*"))
                        .toList());
    }

    /** The lines from each label to a conditional jump back to it. */
    private static List<List<String>> loops(String listing) {
        List<String> lines = listing.lines().toList();
        var loops = new ArrayList<List<String>>();
        for (int k = 0; k < lines.size(); k++) {
            Matcher jump = BACKWARD.matcher(lines.get(k));
            if (jump.matches()) {
                loops.add(lines.subList(lines.indexOf(jump.group(1) + ":"), k + 1));
            }
        }
        return loops;
    }

    private static long count(List<String> lines, String mnemonic) {
        return lines.stream()
                .filter(line -> line.startsWith("    " + mnemonic + " "))
                .count();
    }
}
