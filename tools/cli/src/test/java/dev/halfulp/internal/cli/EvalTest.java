package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.DType;
import dev.halfulp.internal.devices.Backends;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.formats.WholeFile;
import dev.halfulp.internal.formats.files.ArrayWriter;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvalTest {
    @TempDir
    Path folder;

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private String[] eval(String expression, String... more) throws IOException {
        var words = new ArrayList<>(List.of(
                "eval",
                expression,
                "x=" + file("x.csv", "1\n2\n4\n"),
                "a=" + file("a.csv", "1,2,3\n4,5,6\n"),
                "w=0.5"));
        words.addAll(List.of(more));
        return words.toArray(new String[0]);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "log(x) | 0.0 0.6931472 1.3862944",
                "-x*w+1 | 0.5 0.0 -1.0",
                "8/x/2-1-1 | 2.0 0.0 -1.0",
                "fma(x, x, -1) | 0.0 3.0 15.0",
                "max(min(x, 3), sqrt(4)) | 2.0 2.0 3.0",
                "max(x, -inf) | 1.0 2.0 4.0",
                "a*x | 1.0,4.0,12.0 4.0,10.0,24.0",
                "sum(abs(x-2)) | 3.0",
                "sum(x)/3 | 2.3333333333333335",
                "x-sum(x)/2 | -2.5 -1.5 0.5",
                "sum(x*0.1) | 0.699999988079071",
                "argmax(a) | 5",
                "min(a)+max(x) | 5.0",
                "log(2) | 0.6931472",
                "sum(w) | 0.5",
                "-x**-1 | -1.0 -0.5 -0.25",
                "exp2(x) | 2.0 4.0 16.0",
                "softmax(a*0, axis=0) | 0.5,0.5,0.5 0.5,0.5,0.5",
                "softmax(x*1000) | 0.0 0.0 1.0",
                "logsumexp(x*1000) | 4000.0",
                "sum(a*x, axis=1) | 17.0 38.0",
                "a@x | 17.0 38.0",
                "dot(sum(a, axis=-1), a) | 66.0 87.0 108.0",
                "a@a.T | 14.0,32.0 32.0,77.0",
                "matmul(transpose(a), a) | 17.0,22.0,27.0 22.0,29.0,36.0 27.0,36.0,45.0",
                "maximum((a-1)@a.T-sum(a, axis=1)*2, 0) | 0.0,0.0 14.0,32.0",
                "a@a.T@a | 142.0,188.0,234.0 340.0,449.0,558.0",
                "sum(a@a.T, axis=0) | 46.0 109.0",
                "argmax(a@a.T) | 3",
                "(x*sum(a, axis=1, keepdims=1))@a.T | 102.0,228.0 255.0,570.0",
                "a+max(a, axis=0, keepdims=1)@(a.T@a) | 341.0,451.0,561.0 344.0,454.0,564.0",
                "float16(a)@float16(a).T | 14.0,32.0 32.0,77.0",
                "a.T | 1.0,4.0 2.0,5.0 3.0,6.0",
                "(a*2).T.T-x.T | 1.0,2.0,2.0 7.0,8.0,8.0",
                "dot(x, x) | 21.0",
                "(a-mean(a, axis=0))/std(a, axis=0) | -1.0,-1.0,-1.0 1.0,1.0,1.0",
                "a-max(a, axis=1, keepdims=True) | -2.0,-1.0,0.0 -2.0,-1.0,0.0",
                "argmin(abs(a-x*2), axis=0) | 0 1 1",
                "var(a, axis=0) | 2.25 2.25 2.25",
                "norm(x*0+2)*0+mean(a) | 3.5",
                "sum(x > 1) | 2.0",
                "where((x > 1) & ~(x == 4), x, -1) | -1.0 2.0 -1.0",
                "clip(x, 1.5, 3) | 1.5 2.0 3.0",
                "float16(x/3) | 0.3333 0.6665 1.333",
                "float64(x)/3 | 0.3333333333333333 0.6666666666666666 1.3333333333333333",
                "x*sum(a, axis=1, keepdims=1) | 6.0,12.0,24.0 15.0,30.0,60.0",
                "log(x-2) | NaN -Infinity 0.6931472"
            })
    void values(String expression, String lines) throws IOException {
        assertEquals(lines.replace(' ', '\n') + "\n", Cli.output(eval(expression)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "log(x | expected ')' at its end",
                "x + * 2 | at character 5",
                "2x | expected an operator",
                "1.2.3 | '1.2.3'",
                "lg(x) | unknown function 'lg'",
                "log(x, x) | log takes 1 argument, not 2",
                "x+y | 'y' has no value",
                "sum(a, axis=2) | has no axis 2",
                "0 < x < 2 | do not chain",
                "a@a | cannot multiply shapes (2, 3) and (2, 3)",
                "a@w | cannot multiply shapes (2, 3) and ()",
                "a@float64(a).T | types differ",
                "a.t | expected 'T'",
                "x+float16(x) | types differ",
                "\"\" | at its end"
            })
    void badExpressions(String expression, String cause) throws IOException {
        Cli.assertRefused(2, cause, eval(expression));
    }

    @Test
    void hugeExpressionsAreRefused() throws IOException {
        Cli.assertRefused(2, "nest at most", eval("(".repeat(100_000)));
        Cli.assertRefused(2, "at most 1024 operations", eval("x" + "+x".repeat(100_000)));
    }

    @Test
    void badArguments() throws IOException {
        Cli.assertRefused(2, "shapes (3,) and (2,) do not broadcast", eval("x+y", "y=" + file("y.csv", "1\n2\n")));
        Cli.assertRefused(2, "absent.npy: no such file", eval("y", "y=absent.npy"));
        Cli.assertRefused(2, "unknown device 'gpu'", eval("x", "--device", "gpu"));
        Cli.assertRefused(3, "cannot open cuda:99", eval("x", "--device", "cuda:99"));
        Cli.assertRefused(2, "unknown option '--devise'", eval("x", "--devise", "cpu"));
        Cli.assertRefused(2, "'w' is given twice", eval("x", "w=1"));
        Cli.assertRefused(2, "must end in .npy, .csv or .parquet", eval("x", "-o", "out.xlsx"));
        Cli.assertRefused(2, "name a command");
    }

    @Test
    void theWidestFileSetsTheTypeAndAnOutputMayBeAnInput() throws IOException {
        String npy = folder.resolve("y.npy").toString();
        assertEquals("", Cli.output(eval("x/3", "--dtype", "f64", "-o", npy)));
        assertEquals("", Cli.output(eval("y*x", "y=" + npy, "-o", npy)));
        assertEquals("0.3333333333333333\n1.3333333333333333\n5.333333333333333\n", Cli.output(eval("y", "y=" + npy)));
        assertEquals("0.3333\n1.333\n5.332\n", Cli.output(eval("y", "y=" + npy, "--dtype", "f16")));
    }

    @Test
    void aFailedRunLeavesTheOutputAlone() throws IOException {
        String output = file("out.csv", "old");
        Cli.assertRefused(2, "line 2", eval("y", "y=" + file("y.csv", "1\n2x\n"), "-o", output));
        assertEquals("old", Files.readString(Path.of(output)));
    }

    @Test
    void emitNeedsNoDeviceAndNoNameReachesTheKernel() {
        String ptx = Cli.output("emit", "log(secret)*w", "w=2", "--target", "ptx:sm_90");
        assertTrue(ptx.contains(".target sm_90") && ptx.contains("fma.rn.f32") && !ptx.contains("secret"), ptx);
        assertTrue(Cli.output("emit", "sum(x)", "--target", "opencl:gfx90a").contains("void halfulp_sum("));
        assertTrue(Cli.output("emit", "sum(x*y)", "--target", "x86:avx2").contains("vmulps ymm"));
        assertTrue(Cli.output("emit", "log(x)", "--target", "x86:avx512").contains("vfmadd231ps zmm"));
        assertTrue(Cli.output("emit", "log(x)", "--target", "aarch64").contains("    fmla v"));
        Cli.assertRefused(2, "x86:avx512 or aarch64", "emit", "x", "--target", "x86:sse");
        Cli.assertRefused(2, "unknown architecture", "emit", "x", "--target", "ptx:sm_1");
    }

    @Test
    void theCudaThatEmitPrintsCompilesAndKeepsItsRoundings() {
        Needs.tools(Tool.NVRTC, Tool.NVDISASM);
        String source = Cli.output("emit", "a*b + c", "--target", "cuda:sm_90");
        String listing = MachineCode.ofCuda(source, "sm_90", "--use_fast_math").listing();
        assertTrue(listing.contains("FMUL ") && listing.contains("FADD ") && !listing.contains("FFMA"), listing);
    }

    @Test
    void devicesAccountsForEveryBackEnd() {
        assertTrue(Cli.output("devices").matches("(?s)cpu .*\nreference .*\nauto .*"));
        Backends.GPU_FAMILIES.forEach(family -> assertTrue(Cli.output("devices").contains("\n" + family)));
    }

    @Test
    void anAxisInTheMiddle() throws IOException {
        NdArray cube = NdArray.allocate(List.of(2L, 3L, 2L), DType.F32);
        IntStream.range(0, 12).forEach(i -> cube.set(i, i));
        assertEquals("6.0,9.0\n24.0,27.0\n", Cli.output(eval("sum(c, axis=1)", "c=" + npy("c.npy", cube))));
    }

    @Test
    void aProductOfMatricesAddsInBlocksAndOneWithAVectorInLanes() throws IOException {
        // The first block of 256 loses its ones beside 2^24, and the second keeps them. The lanes lose fewer.
        NdArray rows = NdArray.allocate(List.of(1L, 512L), DType.F32);
        IntStream.range(0, 512).forEach(i -> rows.set(i, i == 0 ? 0x1p24 : 1));
        String r = "r=" + npy("r.npy", rows);
        assertEquals(0x1p24f + 256 + "\n", Cli.output(eval("r@(r*0+1).T", r)));
        assertEquals(Cli.output(eval("dot(r, r*0+1, axis=1)", r)), Cli.output(eval("r@sum(r*0+1, axis=0)", r)));
    }

    @Test
    void aStackOfMatricesAndEmptyOnesMultiply() throws IOException {
        NdArray cube = NdArray.allocate(List.of(2L, 1L, 2L), DType.F32);
        IntStream.range(0, 4).forEach(i -> cube.set(i, i));
        String c = "c=" + npy("c.npy", cube);
        assertEquals("4.0,5.0,6.0\n14.0,19.0,24.0\n", Cli.output(eval("c@a", c)));
        assertEquals("18.0,24.0,30.0\n", Cli.output(eval("sum(c@a, axis=0)", c)));
        assertEquals("0.0,2.0\n1.0,3.0\n", Cli.output(eval("c.T", c)));
        String e = "e=" + npy("e.npy", NdArray.allocate(List.of(2L, 0L), DType.F32));
        assertEquals("0.0,0.0\n0.0,0.0\n", Cli.output(eval("e@e.T", e)));
        assertEquals("", Cli.output(eval("e.T@a", e)));
    }

    private Path npy(String name, NdArray array) {
        WholeFile.write(folder.resolve(name), new ArrayWriter(array, false)::writeNpy);
        return folder.resolve(name);
    }

    @Test
    void emitShowsAProductWithItsEpilogueAsOneKernel() {
        String ptx = Cli.output("emit", "sqrt(a @ b + c)", "--target", "ptx:sm_90");
        assertEquals(1, ptx.lines().filter(line -> line.contains(".entry")).count());
        assertTrue(ptx.contains(".shared") && ptx.contains("fma.rn.f32") && ptx.contains("sqrt.rn.f32"));
        assertTrue(Cli.output("emit", "a @ b", "--target", "opencl:gfx90a").contains("barrier("));
        assertTrue(Cli.output("emit", "a @ b", "--target", "x86:avx2").contains("vfmadd231ps ymm"));
        assertTrue(Cli.output("emit", "a @ b", "--dtype=f64", "--target", "x86:avx512")
                .contains("vfmadd231pd zmm"));
        assertTrue(
                Cli.output("emit", "sum(a @ b, axis=0)*x", "--target", "opencl").contains("halfulp_map"));
    }

    @Test
    void costAndPacking() {
        assertEquals("48\n", Cli.output("cost", "fmul", "--target", "gfx90a", "--dtype", "f16", "--width", "17"));
        assertTrue(Cli.output("emit", "x*y", "--dtype", "f16", "--target", "ptx:sm_90")
                .contains("mul.rn.f16x2"));
        assertTrue(Cli.output("emit", "x*y", "--target", "opencl:gfx90a").contains("as_float2"));
        assertFalse(Cli.output("emit", "x*y", "--target", "opencl:gfx900").contains("as_float2"));
    }
}
