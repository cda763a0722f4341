package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Format;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.text.Embedder;
import dev.halfulp.text.Embedding;
import dev.halfulp.text.Pooling;
import dev.halfulp.text.Role;
import dev.halfulp.text.TextOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class EmbedCommand implements Subcommand {
    @ParametersDelegate
    final TextModelOptions model = new TextModelOptions();

    @ParametersDelegate
    final TextInput texts = new TextInput();

    @Parameter(
            names = "--text-column",
            placeholder = "C",
            description = "The column of texts. Default: each line is a text.")
    String column;

    @Parameter(
            names = "--role",
            placeholder = "document|query",
            description = "Which of the model's prompts goes before each text. Default: document.")
    Role role = Role.DOCUMENT;

    @Parameter(
            names = "--prompt",
            placeholder = "TEXT",
            description = "What goes before each text, in place of that prompt.")
    String prompt;

    @Parameter(
            names = "--pooling",
            placeholder = "mean|cls|last|max",
            description = "How the tokens' vectors become one. Default: the model's setting.")
    Pooling pooling;

    @ParametersDelegate
    final IdOptions ids = new IdOptions();

    @ParametersDelegate
    final OutputOptions output = new OutputOptions();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @Override
    public Usage usage() {
        return new Usage(
                "Turns each row's text into a vector, and prints [id,]c0,c1,...",
                List.of(
                        "embed --model all-MiniLM-L6-v2 --data notes.csv --text-column text --id-column id -o notes.parquet",
                        "embed --model all-MiniLM-L6-v2 --data questions.txt --role query -o questions.npy"));
    }

    @Override
    public int run(Console console) {
        Format format = output.format();
        ids.suit(format);
        try (Input input = Input.open(texts.data)) {
            ProseFile file = texts.open(input, Stream.ofNullable(column).toList(), ids.column(), console);
            if (ids.column().isPresent() && format == Format.NPY) {
                console.remark("a .npy file holds the vectors in the rows' order, but no ids; .parquet and .csv do");
            }
            try (Device opened = device.open();
                    Embedder embedder = model.load(Embedder::load, opened, options())) {
                write(embedder, file, ids.column().isPresent() && format != Format.NPY, console);
                model.remarkOnCuts(console, embedder.maxTokens());
            }
        }
        return ExitStatus.DONE;
    }

    private TextOptions options() {
        TextOptions options = pooling == null ? TextOptions.DEFAULT : TextOptions.DEFAULT.withPooling(pooling);
        return prompt == null ? options : options.withQueryPrompt(prompt).withDocumentPrompt(prompt);
    }

    private void write(Embedder embedder, ProseFile file, boolean withIds, Console console) {
        var header = new ArrayList<Field>();
        if (withIds) {
            header.add(new Field("id", file.kindOfIds()));
        }
        for (int k = 0; k < embedder.dimension(); k++) {
            header.add(new Field("c" + k, Field.Kind.F32));
        }
        output.writeTable(
                console,
                header,
                DType.F32,
                table -> model.stream(
                        file,
                        console,
                        (rows, progress) -> embedder.embed(TextInput.column(rows, 0), role, progress),
                        Embedding::truncated,
                        (row, embedding) -> {
                            if (withIds) {
                                table.text(ids.cell(row.id(), console));
                            }
                            for (float element : embedding.vector()) {
                                table.number(element);
                            }
                        }));
    }
}
