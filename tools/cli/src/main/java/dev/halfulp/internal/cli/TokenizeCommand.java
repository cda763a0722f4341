package dev.halfulp.internal.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.text.Tokenizer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class TokenizeCommand implements Subcommand {
    @Parameter(
            names = "--tokenizer",
            required = true,
            placeholder = "FILE",
            description = "A tokenizer.json, or a folder that has one.")
    Path file;

    @ParametersDelegate
    final TextInput texts = new TextInput();

    @Parameter(
            names = "--text-column",
            placeholder = "C",
            description = "The column of texts. Default: each line is a text.")
    String column;

    @Override
    public Usage usage() {
        return new Usage(
                "Prints a line for each row: the ids of its text's tokens, neither cut nor padded.",
                List.of("tokenize --tokenizer tokenizer.json --data notes.csv --text-column text"));
    }

    @Override
    public int run(Console console) {
        try (Input input = Input.open(texts.data)) {
            ProseFile rows = texts.open(input, Stream.ofNullable(column).toList(), Optional.empty(), console);
            Tokenizer tokenizer = Tokenizer.load(file);
            console.write(out -> print(tokenizer, rows, new BufferedOutputStream(out), console));
        } catch (IOException e) {
            throw new FormatException(file.toString(), e);
        }
        return ExitStatus.DONE;
    }

    private static void print(Tokenizer tokenizer, ProseFile file, OutputStream out, Console console)
            throws IOException {
        try {
            TextInput.stream(
                    file,
                    console,
                    (rows, progress) -> {
                        List<byte[]> lines =
                                rows.stream().map(row -> line(tokenizer, row)).toList();
                        progress.accept(rows.size());
                        return lines;
                    },
                    (_, line) -> {
                        try {
                            out.write(line);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        out.flush();
    }

    private static byte[] line(Tokenizer tokenizer, ProseFile.Row row) {
        var line = new StringBuilder();
        try {
            for (int id : tokenizer.encode(row.texts().getFirst())) {
                line.append(line.isEmpty() ? "" : " ").append(id);
            }
        } catch (IllegalArgumentException e) {
            throw TextInput.fault(row, e);
        }
        return line.append('\n').toString().getBytes(US_ASCII);
    }
}
