package dev.halfulp.internal.bench.wave;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class SamplerTest {
    @Test
    void aMeanThatCannotBeTrustedSaysWhy() {
        assertEquals(Optional.of("one sample"), new Sampler(_ -> 5, 0).doubt());
        assertEquals(Optional.empty(), new Sampler(_ -> 5, Long.MAX_VALUE).doubt());
        assertTrue(new Sampler(iteration -> iteration == 0 ? 0 : 100, Long.MAX_VALUE)
                .doubt()
                .orElseThrow()
                .startsWith("noisy"));
    }
}
