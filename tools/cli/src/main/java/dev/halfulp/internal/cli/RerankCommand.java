package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import dev.halfulp.Device;
import dev.halfulp.internal.formats.Input;
import dev.halfulp.internal.formats.prose.ProseFile;
import dev.halfulp.internal.formats.table.Field;
import dev.halfulp.text.Relevance;
import dev.halfulp.text.Reranker;
import dev.halfulp.text.TextOptions;
import java.util.List;

final class RerankCommand implements Subcommand {
    @ParametersDelegate
    final TextModelOptions model = new TextModelOptions();

    @ParametersDelegate
    final TextInput texts = new TextInput();

    @Parameter(
            names = "--columns",
            required = true,
            placeholder = "QUERY,TEXT",
            description = "The column of queries and that of texts.")
    String columns;

    @ParametersDelegate
    final IdOptions ids = new IdOptions();

    @ParametersDelegate
    final OutputOptions output = new OutputOptions();

    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    @Override
    public Usage usage() {
        return new Usage(
                "Scores how well each row's text answers its query, and prints [id,]score.",
                List.of(
                        "rerank --model ms-marco-MiniLM-L6-v2 --data pairs.csv --columns query,passage --id-column id"));
    }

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
