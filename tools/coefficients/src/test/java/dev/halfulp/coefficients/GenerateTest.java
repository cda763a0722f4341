package dev.halfulp.coefficients;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GenerateTest {
    @Test
    void theCommittedConstantsAreTheGeneratedOnes() throws IOException {
        for (ConstantsFile file : Generate.files()) {
            Path committed = Path.of(System.getProperty("halfulp.root")).resolve(file.path());
            assertEquals(file.source(), Files.readString(committed), "run scripts/generate-constants");
        }
    }

    @Test
    void theBestCubicForTheFourthPowerIsChebyshevs() {
        // x^4 - T4(x) / 8 = x^2 - 1/8
        double[] fitted = new MinimaxFit(x -> x.pow(4), _ -> 1, -1, 1).polynomial(3, Precision.DOUBLE);
        assertArrayEquals(new double[] {-0.125, 0, 1, 0}, fitted, 1e-3);
    }
}
