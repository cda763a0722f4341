package dev.halfulp.internal.onnx.table;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Knows the folders of tables that keep old versions of their rows among their files, and so cannot be read as plain parts. */
public final class TableFolders {
    private TableFolders() {}

    /** Whether a folder of this name is a part of its parent's table: a partition, or the data of an Iceberg table. */
    public static boolean belongsToParent(String name) {
        return name.contains("=") || name.equals("data");
    }

    /**
     * Why a folder is refused, if it is.
     *
     * @param exists whether the folder has an entry of some name
     * @param list the names in one of its entries
     */
    public static Optional<String> refusal(Predicate<String> exists, Function<String, List<String>> list) {
        String format;
        if (exists.test("_delta_log")) {
            format = "a Delta";
        } else if (exists.test(".hoodie") || exists.test(".hoodie_partition_metadata")) {
            format = "a Hudi";
        } else if (exists.test("metadata")
                && list.apply("metadata").stream().anyMatch(name -> name.contains(".metadata.json"))) {
            format = "an Iceberg";
        } else {
            return Optional.empty();
        }
        return Optional.of(
                "is " + format + " table, whose files may hold replaced or deleted rows; export it as Parquet");
    }
}
