package dev.halfulp.scoring;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Rows to test with, and hits in a form that compares. */
final class Vectors {
    private Vectors() {}

    /** Small whole numbers, so that scores tie often. */
    static float[] whole(Random random, int count, int dimension) {
        var values = new float[count * dimension];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextInt(-2, 3);
        }
        return values;
    }

    static List<String> list(Hits hits) {
        var lines = new ArrayList<String>();
        for (int query = 0; query < hits.queries(); query++) {
            for (int rank = 0; rank < hits.count(query); rank++) {
                lines.add(query + " " + hits.id(query, rank) + " " + hits.score(query, rank));
            }
        }
        return lines;
    }
}
