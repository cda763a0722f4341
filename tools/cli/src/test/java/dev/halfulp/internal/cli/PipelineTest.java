package dev.halfulp.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PipelineTest {
    private final AtomicInteger read = new AtomicInteger();
    private final List<Integer> printed = new ArrayList<>();

    private void print(Pipeline<Integer> pipeline) {
        try (pipeline) {
            for (Optional<Integer> chunk = pipeline.next(); chunk.isPresent(); chunk = pipeline.next()) {
                assertTrue(read.get() <= printed.size() + 4, "the reader ran ahead");
                printed.add(chunk.get());
            }
        }
    }

    @Test
    void theNextChunkIsScoredMeanwhileAndPrintedAfter() {
        var second = new CompletableFuture<Integer>().orTimeout(5, TimeUnit.MINUTES);
        print(new Pipeline<>(2, () -> Optional.of(read.getAndIncrement()).filter(chunk -> chunk < 9), chunk -> {
            if (chunk == 0) {
                second.join();
            } else {
                second.complete(chunk);
            }
            return chunk;
        }));
        assertEquals(List.of(0, 1, 2, 3, 4, 5, 6, 7, 8), printed);
        assertEquals(10, read.get());
    }

    @Test
    void aFailureComesAfterTheChunksBeforeIt() {
        assertThrows(
                ArithmeticException.class,
                () -> print(new Pipeline<>(2, () -> Optional.of(2 / (2 - read.getAndIncrement())), chunk -> chunk)));
        assertEquals(List.of(1, 2), printed);
        assertEquals(3, read.get());
    }
}
