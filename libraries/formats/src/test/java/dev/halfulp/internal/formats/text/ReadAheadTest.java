package dev.halfulp.internal.formats.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.halfulp.internal.formats.FormatException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadAheadTest {
    private static final int BATCH = 8;

    private static Iterator<Integer> ahead(Stream<Integer> source) {
        return new ReadAhead<>(source.iterator(), _ -> ReadAhead.BATCH_BYTES / BATCH);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, BATCH - 1, BATCH, BATCH + 1, 2 * BATCH, 5 * BATCH, 1000})
    void everyItemComesOnceAndInOrder(int count) {
        Iterator<Integer> items = ahead(IntStream.range(0, count).boxed());
        var seen = new ArrayList<Integer>();
        items.forEachRemaining(seen::add);
        assertEquals(IntStream.range(0, count).boxed().toList(), seen);
        assertFalse(items.hasNext());
        assertThrows(NoSuchElementException.class, items::next);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, BATCH, BATCH + 1, 2 * BATCH, 1000})
    void aFailureComesAfterTheItemsBeforeIt(int place) {
        var failure = new FormatException("a file", "a fault");
        Iterator<Integer> items = ahead(Stream.iterate(0, k -> k + 1).map(k -> {
            if (k == place) {
                throw failure;
            }
            return k;
        }));
        for (int k = 0; k < place; k++) {
            assertEquals(k, items.next());
        }
        assertSame(failure, assertThrows(FormatException.class, items::hasNext));
    }

    @Test
    void anEndlessSourceIsReadOnlyAFewBatchesAhead() {
        var taken = new AtomicInteger();
        Iterator<Integer> items = ahead(Stream.generate(taken::getAndIncrement));
        for (int k = 0; k < 10_000; k++) {
            assertEquals(k, items.next());
            assertTrue(taken.get() <= k + 5 * BATCH, taken + " taken at " + k);
        }
    }
}
