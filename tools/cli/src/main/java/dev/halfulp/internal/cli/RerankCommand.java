package dev.halfulp.internal.cli;

import dev.halfulp.Device;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.text.Relevance;
import dev.halfulp.text.Reranker;
import dev.halfulp.text.TextOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Scores how well each row's text answers its query, and prints [id,]score.",
        footer = {
            "%nExample:",
            "  halfulp rerank --model ms-marco-MiniLM-L6-v2 --data pairs.csv --columns query,passage --id-column id"
        })
final class RerankCommand implements Subcommand {
    @Mixin
    TextModelOptions model;

    @Mixin
    TextInput texts;

    @Option(
            names = "--columns",
            required = true,
            paramLabel = "QUERY,TEXT",
            description = "The column of queries and that of texts.")
    String columns;

    @Mixin
    IdOptions ids;

    @Mixin
    OutputOptions output;

    @Mixin
    DeviceOptions device;

    @Override
    public int run(Console console) {
        List<String> chosen = List.of(columns.split(",", -1));
        if (chosen.size() != 2) {
            throw new IllegalArgumentException("--columns takes two columns, as in --columns query,text");
        }
        ids.suit(output.format());
        try (Input input = Input.open(texts.data)) {
            ProseFile file = texts.open(input, chosen, ids.column(), console);
            try (Device opened = device.open();
                    Reranker reranker = model.load(Reranker::load, opened, TextOptions.DEFAULT)) {
                write(reranker, file, console);
                model.remarkOnCuts(console, reranker.maxTokens());
            }
        }
        return ExitStatus.DONE;
    }

    private void write(Reranker reranker, ProseFile file, Console console) {
        var score = new Field("score", Field.Kind.F32);
        output.writeTable(
                console,
                ids.column().isPresent() ? List.of(new Field("id", file.kindOfIds()), score) : List.of(score),
                table -> model.stream(
                        file,
                        console,
                        (rows, progress) ->
                                reranker.scorePairs(TextInput.column(rows, 0), TextInput.column(rows, 1), progress),
                        Relevance::truncated,
                        (row, relevance) -> {
                            if (row.id() != null) {
                                table.text(ids.cell(row.id(), console));
                            }
                            table.number(relevance.score());
                        }));
    }
}
