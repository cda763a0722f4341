package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.Precision;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.model.ModelFormats;
import dev.halfulp.onnx.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Loads the ONNX model that the command line names. */
final class OnnxModels {
    private OnnxModels() {}

    /** A model from a pipe has no folder, and so must hold all of its weights. */
    static Model load(Device device, Input input, Precision precision) {
        ModelFormats.refuseForeign(input);
        try {
            Optional<Path> file = input.file();
            return file.isPresent()
                    ? Model.load(device, file.get(), precision)
                    : Model.load(device, input.readAllBytes(), precision);
        } catch (IOException e) {
            throw new FormatException(input.name(), e);
        } catch (IllegalArgumentException e) {
            throw new FormatException(input.name(), e.getMessage());
        }
    }
}
