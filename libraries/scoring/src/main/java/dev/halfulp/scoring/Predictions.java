package dev.halfulp.scoring;

import java.util.Objects;
import java.util.stream.IntStream;

/** What a {@link LinearModel} says of some rows. */
public final class Predictions {
    private final int rows;
    private final int outputs;

    /** Output after output, and class after class. */
    private final double[] margins;

    private final double[] probabilities;

    Predictions(int rows, int outputs, double[] margins, double[] probabilities) {
        this.rows = rows;
        this.outputs = outputs;
        this.margins = margins;
        this.probabilities = probabilities;
    }

    /** {@return the number of rows} */
    public int rows() {
        return rows;
    }

    /** {@return the weighted sum of a row, plus the bias} */
    public double margin(int row, int output) {
        return margins[Objects.checkIndex(output, outputs) * rows + Objects.checkIndex(row, rows)];
    }

    /**
     * {@return the probability of a class}
     *
     * @throws IllegalStateException if the link is {@link Link#IDENTITY}
     */
    public double probability(int row, int label) {
        return requireProbabilities()[
                Objects.checkIndex(label, Math.max(outputs, 2)) * rows + Objects.checkIndex(row, rows)];
    }

    /** {@return a copy of all margins, row after row} */
    public double[] margins() {
        return byRow(margins);
    }

    /**
     * {@return a copy of all probabilities, row after row} A row has one for each class, and so two for a single margin.
     *
     * @throws IllegalStateException if the link is {@link Link#IDENTITY}
     */
    public double[] probabilities() {
        return byRow(requireProbabilities());
    }

    /**
     * {@return the {@link #label} of each row}
     *
     * @throws IllegalArgumentException if a margin is NaN
     */
    public int[] labels() {
        return IntStream.range(0, rows).map(this::label).toArray();
    }

    private double[] requireProbabilities() {
        if (probabilities == null) {
            throw new IllegalStateException("the identity link gives no probabilities");
        }
        return probabilities;
    }

    private double[] byRow(double[] byColumn) {
        var values = new double[byColumn.length];
        int width = rows == 0 ? 0 : values.length / rows;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < width; column++) {
                values[row * width + column] = byColumn[column * rows + row];
            }
        }
        return values;
    }

    /**
     * {@return the first class with the largest margin, or for a single margin 1 if it is positive and else 0}
     *
     * @throws IllegalArgumentException if a margin of the row is NaN
     */
    public int label(int row) {
        int best = 0;
        for (int output = 0; output < outputs; output++) {
            if (Double.isNaN(margin(row, output))) {
                throw new IllegalArgumentException("row " + row + " has a margin of NaN, and so no label");
            }
            best = margin(row, output) > margin(row, best) ? output : best;
        }
        return outputs == 1 && margin(row, 0) > 0 ? 1 : best;
    }
}
