package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the words of a command line are read. */
class ArgumentsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -hypot(x,y) x=3 y=4                 | -5.0
            -omega*x omega=2 x=3                | -6.0
            -V*2 V=3                            | -6.0
            --dtype=F64 1/x --accuracy Exact x=3 | 0.3333333333333333
            -- -h h=2                           | -2.0
            x x=2 --zero-based=false            | 2.0
            """)
    void optionsAreToldFromExpressions(String words, String result) {
        assertEquals(result + "\n", Cli.output(("eval --device cpu " + words).split(" ")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            evl                               | unknown command 'evl'
            eval                              | missing EXPR; see halfulp eval --help
            eval 1 --device                   | --device needs a value
            eval 1 --device --threads 1       | --device needs a value
            eval 1 --dtype f8                 | --dtype must be one of f16, f32, f64, not 'f8'
            eval 1 --threads many             | --threads
            eval 1 --threads 1 --threads 2    | --threads once; see
            eval 1 --zero-based=2             | --zero-based takes no value
            devices all                       | unexpected argument 'all'
            knn --queries q.npy --basis b.npy | unknown option '--basis'
            knn --queries q.npy               | required: [-k]
            verify everything                 | must be one of conformance, digests
            """)
    void aMistakeIsNamedOnOneLine(String words, String cause) {
        Cli.assertRefused(2, cause, words.split(" "));
    }

    @Test
    void theNameOfAFileIsTakenAsItIs(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("@a=b,c "), "2\n");
        Path result = folder.resolve("d=e,f.csv");
        Cli.output("eval", "x", "x=" + file, "--output=" + result, "--device=cpu");
        assertEquals("2.0\n", Files.readString(result));
    }

    @Test
    void helpNeedsNoRequiredOptionAndListsThoseThatAreNotHidden() {
        String help = Cli.output("cost", "-h");
        assertTrue(help.startsWith("Usage: halfulp cost fadd|fmul|fma --target T [OPTION...]\n"), help);
        assertTrue(help.contains("\n  --width N               The elements of the vector. Default: 1.\n"), help);
        assertFalse(Cli.output("verify", "--help").contains("--draft"));
    }
}
