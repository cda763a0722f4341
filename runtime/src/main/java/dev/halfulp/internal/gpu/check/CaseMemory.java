package dev.halfulp.internal.gpu.check;

import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The memory of one small case on one device, with seeded contents. */
final class CaseMemory implements AutoCloseable {
    final Backend device;
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Memory> owned = new ArrayList<>();

    CaseMemory(Backend device) {
        this.device = device;
    }

    /** Floats of both signs and several exponents, so that a wrong order of addition changes their sum. */
    float[] floats(int count) {
        var values = new float[count];
        for (int k = 0; k < count; k++) {
            values[k] = Math.scalb(random.nextFloat(-1, 1), k % 5);
        }
        return values;
    }

    /** Device memory with {@link #floats} in a float type, or else with random bytes. */
    Memory sample(Type type, int count) {
        MemorySegment values = MemorySegment.ofArray(new long[Math.ceilDiv(count * type.bytes(), Long.BYTES)]);
        float[] floats = floats(count);
        for (int k = 0; k < count; k++) {
            type.write(values, (long) k * type.bytes(), type.encode(type.isFloat() ? floats[k] : random.nextInt(256)));
        }
        return upload(values);
    }

    Memory upload(MemorySegment values) {
        Memory memory = allocate(values.byteSize());
        memory.write(0, values);
        return memory;
    }

    Memory allocate(long bytes) {
        owned.add(device.allocate(Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES));
        return owned.getLast();
    }

    /** The bits of some elements of 32 bits or more. */
    LongStream read(Memory memory, Type type, int count) {
        var words = new int[count * type.bytes() / Integer.BYTES];
        memory.read(0, MemorySegment.ofArray(words));
        return Arrays.stream(words).asLongStream();
    }

    @Override
    public void close() {
        owned.forEach(Memory::close);
    }
}
