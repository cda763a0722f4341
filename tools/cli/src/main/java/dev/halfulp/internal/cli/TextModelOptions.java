package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.internal.formats.prose.ProseFile.Row;
import dev.halfulp.internal.text.model.BadTextException;
import dev.halfulp.text.TextOptions;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The model of {@code embed} or {@code rerank}, and the count of the texts that it has cut. */
final class TextModelOptions {
    interface Loader<M> {
        M load(Device device, Path model, TextOptions options) throws IOException;
    }

    @Parameter(
            names = "--model",
            required = true,
            placeholder = "FOLDER|FILE",
            description = "A sentence-transformers folder, or an ONNX file.")
    Path model;

    @Parameter(names = "--tokenizer", placeholder = "FILE", description = "A tokenizer.json. Default: the folder's.")
    Path tokenizer;

    @Parameter(
            names = "--max-tokens",
            placeholder = "N",
            description = "Where texts are cut. Default: the model's setting.")
    Integer maxTokens;

    @ParametersDelegate
    final PrecisionOption precision = new PrecisionOption();

    private long cutRows;
    private String firstCut;

    <M> M load(Loader<M> loader, Device device, TextOptions own) {
        TextOptions options = (tokenizer == null ? own : own.withTokenizer(tokenizer)).withPrecision(precision.value);
        try {
            return loader.load(device, model, maxTokens == null ? options : options.withMaxTokens(maxTokens));
        } catch (IOException e) {
            throw new FormatException(e instanceof FileSystemException named ? named.getFile() : model.toString(), e);
        }
    }

    /** Streams a file through the model, names the row of a text that it refuses, and counts the rows that it cuts. */
    <R> void stream(
            ProseFile file, Console console, TextInput.Work<R> work, Predicate<R> wasCut, BiConsumer<Row, R> sink) {
        TextInput.stream(
                file,
                console,
                (rows, progress) -> {
                    try {
                        return work.apply(rows, progress);
                    } catch (BadTextException e) {
                        throw TextInput.fault(rows.get(e.index), e.getCause());
                    }
                },
                (row, result) -> {
                    if (wasCut.test(result) && cutRows++ == 0) {
                        firstCut = row.place().get();
                    }
                    sink.accept(row, result);
                });
    }

    void remarkOnCuts(Console console, int tokens) {
        if (cutRows > 0) {
            console.remark(firstCut + ": cut the row at " + tokens + " tokens"
                    + (cutRows > 1 ? ", and " + (cutRows - 1) + " more" : "") + "; --max-tokens sets the length");
        }
    }
}
