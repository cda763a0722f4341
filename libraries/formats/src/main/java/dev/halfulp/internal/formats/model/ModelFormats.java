package dev.halfulp.internal.formats.model;

import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.onnx.boosters.Booster;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Tells an ONNX model from the other files that people have of their models. */
public final class ModelFormats {
    private static final int START_BYTES = 64;

    /** Protobuf's tag for the version of the format, which exporters write first. */
    private static final String ONNX_START = "\b";

    private ModelFormats() {}

    /** Whether {@code Model.load} is the one to read a file: it is ONNX, or a booster's. */
    public static boolean isOnnx(Input input) {
        return Booster.recognizes(input.peek(Booster.START_BYTES))
                || start(input).startsWith(ONNX_START)
                || input.name().toLowerCase(Locale.ROOT).endsWith(".onnx");
    }

    /** Refuses a model in the format of the library that trained it, and says how to convert it. */
    public static void refuseForeign(Input input) {
        String start = start(input);
        if (start.startsWith("\200")) {
            throw foreign(input, "a Python pickle", "skl2onnx");
        } else if (start.startsWith("PK\3\4")) {
            throw foreign(input, "a ZIP archive, as PyTorch and Keras save", "their own export");
        }
    }

    private static FormatException foreign(Input input, String format, String converter) {
        return new FormatException(input.name(), "it is " + format + "; convert the model to ONNX with " + converter);
    }

    private static String start(Input input) {
        return new String(input.peek(START_BYTES), StandardCharsets.ISO_8859_1);
    }
}
