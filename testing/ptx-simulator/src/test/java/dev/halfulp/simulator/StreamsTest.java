package dev.halfulp.simulator;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsTest {
    private final AddressSpace memory = new AddressSpace();
    private final long address = memory.allocate(32);
    private final Streams streams = new Streams(memory);
    private final Streams.Stream first = streams.create();
    private final Streams.Stream second = streams.create();

    private void touch(Streams.Stream stream, int offset, boolean writes) {
        streams.enqueue(stream, () -> memory.watched(address + offset, 16, writes));
    }

    private void finish(Streams.Stream stream) {
        streams.runTo(streams.end(stream));
    }

    @ParameterizedTest
    @CsvSource({"true, false, true", "true, false, false", "false, true, true", "true, true, false"})
    void aRaceIsAFaultWhicheverStreamRunsFirst(boolean firstWrites, boolean secondWrites, boolean inOrder) {
        touch(first, 0, firstWrites);
        touch(second, 8, secondWrites);
        finish(inOrder ? first : second);
        assertThrows(Fault.class, () -> finish(inOrder ? second : first));
    }

    @Test
    void stepsThatAreOrderedOrApartAreNoRace() {
        touch(first, 0, true);
        touch(second, 16, true);
        streams.follow(second, streams.end(first));
        touch(second, 0, false);
        finish(second);
        assertTrue(streams.end(first).isReached());
        touch(first, 16, false);
        touch(second, 16, false);
        finish(first);
        finish(second);
    }
}
