package dev.halfulp.coefficients;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Rewrites the files of constants under the repository root that the one argument names. */
public final class Generate {
    private Generate() {}

    public static void main(String[] args) throws IOException {
        for (ConstantsFile file : files()) {
            Files.writeString(Path.of(args[0]).resolve(file.path()), file.source());
        }
    }

    static List<ConstantsFile> files() {
        return List.of(
                LogGenerator.generate(),
                ExpGenerator.generate(),
                CircleGenerator.generate(),
                ErfGenerator.generate(),
                TanhGenerator.generate(),
                ErfcGenerator.generate(),
                ArcGenerator.generate(),
                RootGenerator.generate(),
                DoubleGenerator.exp(),
                DoubleGenerator.log(),
                DoubleGenerator.circle());
    }
}
