package dev.halfulp.internal.cli;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.FormatException;
import dev.halfulp.internal.formats.table.Rows;
import dev.halfulp.internal.scoring.Block;
import dev.halfulp.internal.scoring.IndexWriter;
import dev.halfulp.internal.scoring.RowFormat;
import dev.halfulp.scoring.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Saves the rows of a file and their ids as an index, for knn --index and VectorIndex.load. "
                + "The file is the same for every device.",
        footer = {
            "%nExamples:",
            "  halfulp index --base base.fvecs --metric l2 --storage f16 -o base.index",
            "  halfulp index --base items.csv --id-column sku --metric cosine -o items.index"
        })
final class IndexCommand implements Subcommand {

    @Option(
            names = "--base",
            required = true,
            paramLabel = "FILE",
            description = "The rows to save. It may be larger than any memory.")
    String base;

    @Option(
            names = "--metric",
            required = true,
            paramLabel = "dot|cosine|l2",
            description = "l2 is the squared distance.")
    Metric metric;

    @Option(names = "--storage", paramLabel = "f32|f16", description = "What the rows are rounded to. Default: f32.")
    DType storage = DType.F32;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "The index, written whole or not at all.")
    Path output;

    @Option(names = "--id-column", paramLabel = "C", description = "The column of ids, which are kept as text.")
    String idColumn;

    @Mixin
    FileOptions files;

    /** Taken so that one set of options serves this command and {@code knn}. No device is needed. */
    @Mixin
    DeviceOptions device;

    private long taken;

    @Override
    public int run(Console console) {
        try (var rows = new FileBase(base, files.forReading(console), Optional.ofNullable(idColumn), metric, storage)) {
            if (Files.exists(output) && Files.exists(Path.of(base)) && Files.isSameFile(output, Path.of(base))) {
                throw new FormatException(output.toString(), "it is the base, which the index would replace");
            }
            RowFormat format = rows.format(rows.width());
            try (IndexWriter writer = IndexWriter.create(output, format, rows.origin());
                    var progress = new Progress(console, "rows", rows.rowCount().orElse(-1))) {
                // This covers an interrupt from the terminal.
                writer.draft().toFile().deleteOnExit();
                Pipeline.forEach(
                        () -> Optional.of(encode(rows.read(format), format)).filter(block -> block.count() > 0),
                        block -> append(writer, block),
                        progress);
                writer.commit(taken);
            }
        } catch (IOException e) {
            throw new FormatException(output.toString(), e);
        }
        return ExitStatus.DONE;
    }

    private Block encode(Rows rows, RowFormat format) {
        Block block = Block.of(format, rows.floatsFiniteIn(storage), taken, FileBase.idsOf(rows));
        taken += block.count();
        return block;
    }

    private int append(IndexWriter writer, Block block) {
        try {
            writer.append(block);
            return block.count();
        } catch (IOException e) {
            throw new FormatException(output.toString(), e);
        }
    }
}
