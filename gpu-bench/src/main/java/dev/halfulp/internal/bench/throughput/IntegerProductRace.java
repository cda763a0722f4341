package dev.halfulp.internal.bench.throughput;

import dev.halfulp.internal.bench.InputDistribution;
import dev.halfulp.internal.cpu.CpuBackend;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.StoredValues;
import dev.halfulp.internal.report.Measurement;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Layout;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Products in fixed16 and of bytes beside our own in f32, on one thread of the CPU. */
public final class IntegerProductRace {
    private static final List<Size> SIZES = List.of(
            new Size(1024, 1024, 1024, false),
            new Size(1024, 1024, 1024, true),
            new Size(1000, 384, 1536, true),
            new Size(1000, 1536, 384, true),
            new Size(16, 384, 1536, true));

    /** A constant right factor is packed or coded once, as a model's weights are. */
    private record Size(int rows, int depth, int columns, boolean isConstant) {}

    private final Backend backend;
    private final Size size;
    private final List<Memory> memories = new ArrayList<>();

    private IntegerProductRace(Backend backend, Size size) {
        this.backend = backend;
        this.size = size;
    }

    public static Section run(boolean quick, Stopwatch stopwatch) {
        var section = Section.of(
                "integer_products",
                "Products of integers (rows x depth x columns) over our own in f32",
                "JMH, on one thread. Coding is included, but for that of a constant right factor. Small bytes are weights of magnitude 64"
                        + " at most.",
                "shape",
                "f32 ms",
                "fixed16",
                "bytes",
                "small bytes");
        try (Backend cpu = CpuBackend.open(1)) {
            for (Size size : quick ? List.of(new Size(100, 384, 200, true)) : SIZES) {
                var race = new IntegerProductRace(cpu, size);
                try {
                    race.addTo(section, stopwatch);
                } finally {
                    race.memories.forEach(Memory::close);
                }
            }
        }
        return section;
    }

    private void addTo(Section section, Stopwatch stopwatch) {
        List<Runnable> rivals = List.of(
                ofFloats(Contraction.Order.CHAINS), ofFloats(Contraction.Order.FIXED16), ofBytes(0), ofBytes(1));
        List<Measurement> times =
                stopwatch.compare(rivals, (long) size.rows * size.depth * size.columns / Long.SIZE).stream()
                        .map(Stopwatch.Timing::time)
                        .toList();
        section.add(
                size.rows + " x " + size.depth + " x " + size.columns + (size.isConstant ? ", constant" : ""),
                times.getFirst().over(1e6),
                times.get(1).over(times.getFirst()),
                times.get(2).over(times.getFirst()),
                times.get(3).over(times.getFirst()));
    }

    private Runnable ofFloats(Contraction.Order order) {
        var store = new Kernel(Kernel.Kind.MAP, Routine.of(Type.F32, StoredValues::canonical));
        return product(new Contraction(Type.F32, order, store, 0), gaussian(size.rows), gaussian(size.columns));
    }

    private Memory gaussian(int lines) {
        return upload(MemorySegment.ofArray(
                InputDistribution.sample(lines * size.depth, lines, random -> (float) random.nextGaussian())));
    }

    /** A product of bytes whose weights are shifted right by {@code shift} bits. */
    private Runnable ofBytes(int shift) {
        var store = new Kernel(Kernel.Kind.MAP, Routine.of(Type.I32, sum -> sum));
        return product(
                new Contraction(Type.U8, Type.I8, Contraction.Order.BYTES, store, 0),
                bytes(size.rows, 0),
                bytes(size.columns, shift));
    }

    private Memory bytes(int lines, int shift) {
        var bytes = new byte[lines * size.depth];
        new Random(lines).nextBytes(bytes);
        for (int k = 0; k < bytes.length; k++) {
            bytes[k] = (byte) (bytes[k] >> shift);
        }
        return upload(MemorySegment.ofArray(bytes));
    }

    private Memory upload(MemorySegment values) {
        Memory memory = allocate(values.byteSize());
        memory.write(0, values);
        return memory;
    }

    private Memory allocate(long bytes) {
        memories.add(backend.allocate(bytes));
        return memories.getLast();
    }

    private Runnable product(Contraction contraction, Memory a, Memory b) {
        Multiplier multiplier = backend.compile(contraction);
        var right = new Factors.Factor(b, 0, 1, size.columns, 0);
        if (size.isConstant && contraction.order().isInteger()) {
            Memory codes = allocate(multiplier.codedBytes(size.depth, size.columns));
            multiplier.code(right, size.depth, size.columns, codes);
            right = Factors.Factor.coded(codes);
        } else if (size.isConstant) {
            b.freeze(_ -> true);
        }
        var factors =
                new Factors(new Factors.Factor(a, 0, size.depth, 1, 0), right, 1, size.rows, size.depth, size.columns);
        long length = (long) size.rows * size.columns;
        Memory[] arrays = {null, allocate(length * Float.BYTES)};
        var results = new Arguments(length, arrays, new long[2], new long[0], size.columns, new Layout[2], null);
        return () -> multiplier.run(factors, results);
    }
}
