package dev.halfulp.internal.bench;

import java.nio.file.Path;

/** The peers that run models in Python. */
public final class PythonLibraries {
    private PythonLibraries() {}

    /** The module that runs a model. It goes by the file's suffix, as XGBoost does itself. */
    public static String of(Path model) {
        String name = model.getFileName().toString();
        return name.endsWith(".txt")
                ? "lightgbm"
                : name.endsWith(".json") || name.endsWith(".ubj") ? "xgboost" : "onnxruntime";
    }
}
