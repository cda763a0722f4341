package dev.halfulp.internal.cli;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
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
import java.util.List;
import java.util.Optional;

final class IndexCommand implements Subcommand {

    @Parameter(
            names = "--base",
            required = true,
            placeholder = "FILE",
            description = "The rows to save. It may be larger than any memory.")
    String base;

    @Parameter(
            names = "--metric",
            required = true,
            placeholder = "dot|cosine|l2",
            description = "l2 is the squared distance.")
    Metric metric;

    @Parameter(
            names = "--storage",
            placeholder = "f32|f16",
            description = "What the rows are rounded to. Default: f32.")
    DType storage = DType.F32;

    @Parameter(
            names = {"-o", "--output"},
            required = true,
            placeholder = "FILE",
            description = "The index, written whole or not at all.")
    Path output;

    @Parameter(names = "--id-column", placeholder = "C", description = "The column of ids, which are kept as text.")
    String idColumn;

    @ParametersDelegate
    final FileOptions files = new FileOptions();

    /** Taken so that one set of options serves this command and {@code knn}. No device is needed. */
    @ParametersDelegate
    final DeviceOptions device = new DeviceOptions();

    private long taken;

    @Override
    public Usage usage() {
        return new Usage(
                "Saves the rows of a file and their ids as an index, for knn --index and VectorIndex.load. "
                        + "The file is the same for every device.",
                List.of(
                        "index --base base.fvecs --metric l2 --storage f16 -o base.index",
                        "index --base items.csv --id-column sku --metric cosine -o items.index"));
    }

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
