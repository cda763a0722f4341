package dev.halfulp.internal.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Constants that a kernel indexes by row. A SIMD target permutes each column in registers, so eight rows are cheapest
 * there; a GPU loads a row's columns from one cache line.
 *
 * @param name an identifier, unique in the math library
 * @param columns the raw bits of each column; the number of rows is a power of two
 */
public record Table(String name, Type type, List<List<Long>> columns) {
    /** Rounds each entry to the type. */
    public static Table of(String name, Type type, double[]... columns) {
        var encoded = new ArrayList<List<Long>>();
        for (double[] column : columns) {
            if (Integer.bitCount(column.length) != 1 || column.length != columns[0].length) {
                throw new IllegalArgumentException("the columns of " + name + " need one length, a power of two");
            }
            encoded.add(Arrays.stream(column).mapToObj(type::encode).toList());
        }
        return new Table(name, type, List.copyOf(encoded));
    }

    public int rows() {
        return columns.getFirst().size();
    }

    public long bits(int row, int column) {
        return columns.get(column).get(row & (rows() - 1));
    }

    public Node lookup(Node row, int column) {
        return new Node.Lookup(this, column, row);
    }
}
