package dev.halfulp.internal.scoring;

import java.util.List;

/**
 * What a saved index remembers of the file that its rows came from, so that queries are paired with it as with that file.
 *
 * @param columns the name of each column, or none
 * @param sparse whether the file gave no width, so that its rows go on with zeros
 */
public record Origin(List<String> columns, boolean sparse) {
    public static final Origin NONE = new Origin(List.of(), false);
}
