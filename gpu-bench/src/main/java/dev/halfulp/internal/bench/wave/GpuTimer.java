package dev.halfulp.internal.bench.wave;

import dev.halfulp.internal.gpu.GpuBackend;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** Runs a {@link WaveProgram}. */
final class GpuTimer implements WaveTimer {
    private record Key(String function, int calls) {}

    private final GpuBackend device;
    private final Wave wave;
    private final Routine function;
    private final int calls;
    private final Memory inputs;
    private final Memory results;

    GpuTimer(GpuBackend device, Routine function, int calls) {
        this.device = device;
        this.wave = device.driver().wave();
        this.function = function;
        this.calls = calls;
        inputs = device.allocate((long) function.inputs().size() * calls * wave.threads() * Float.BYTES);
        results = device.allocate(2L * wave.threads() * Long.BYTES);
    }

    @Override
    public boolean countsCycles() {
        return wave.clockBits() > 0;
    }

    @Override
    public double time(float[] values, boolean calling) {
        Routine body =
                calling ? function : WaveProgram.baseline(function.inputs().size());
        int repeats = countsCycles() ? 1 : REPEATED_CALLS / calls;
        inputs.write(0, MemorySegment.ofArray(values));
        long nanos = device.deviceNanos(() -> device.launch(
                new Key(body.fingerprint(), calls),
                () -> WaveProgram.of(body, calls, wave, device.driver().dialect()),
                1,
                List.of(inputs, results),
                WaveProgram.words(wave, calls, repeats)));
        long[] pairs = pairs();
        return countsCycles()
                ? IntStream.range(0, wave.threads())
                        .mapToLong(thread -> pairs[2 * thread])
                        .average()
                        .orElseThrow()
                : (double) nanos / repeats;
    }

    /** Each thread's cycles and the sum of the bits of its results, from the last pass. */
    long[] pairs() {
        var pairs = new long[2 * wave.threads()];
        results.read(0, MemorySegment.ofArray(pairs));
        return pairs;
    }

    @Override
    public void close() {
        inputs.close();
        results.close();
    }
}
