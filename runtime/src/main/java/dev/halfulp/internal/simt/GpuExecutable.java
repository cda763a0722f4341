package dev.halfulp.internal.simt;

import static dev.halfulp.internal.simt.Schedules.MAX_LAUNCH;

import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The host's side of the {@link Schedules}: picks a kernel's variant, launches it, and finishes reductions. */
final class GpuExecutable implements Executable {
    /** More partial sums than this are joined on the device, which is quicker than fetching them. */
    private static final int MAX_HOST_PARTIALS = 512;

    private static final long PARTIALS_BYTES = MAX_LAUNCH / SumSchedule.GROUP_TERMS * Double.BYTES;

    private record Key(String kernel, Variant variant) {}

    private final GpuBackend device;
    private final Kernel kernel;
    private final List<Type> types;
    private final String fingerprint;
    private final int pack;

    GpuExecutable(GpuBackend device, Kernel kernel) {
        this.device = device;
        this.kernel = kernel;
        this.types = kernel.arrayTypes();
        this.fingerprint = kernel.kind() + kernel.routine().fingerprint();
        this.pack = Operands.pack(kernel);
    }

    @Override
    public long run(Arguments arguments) {
        return device.exclusively(() -> switch (kernel.kind()) {
            case MAP -> map(arguments);
            case SUM -> Double.doubleToRawLongBits(sum(arguments));
            case MAX, ARGMAX -> max(arguments);
        });
    }

    private long map(Arguments arguments) {
        for (long start = 0; start < arguments.length(); start += MAX_LAUNCH) {
            launch(arguments, start);
        }
        return 0;
    }

    private double sum(Arguments arguments) {
        var total = new Summation(Math.ceilDiv(arguments.length(), MAX_LAUNCH));
        for (long start = 0; start < arguments.length(); start += MAX_LAUNCH) {
            int count = launch(arguments, start);
            Memory sums = partials();
            if (count > MAX_HOST_PARTIALS) {
                Memory joined = device.scratch("joined", PARTIALS_BYTES / Schedules.GROUP);
                int groups = Math.ceilDiv(count, Schedules.GROUP);
                device.launch("join", () -> SumSchedule.secondStage(dialect()), groups, List.of(sums, joined), count);
                sums = joined;
                count = groups;
            }
            var part = new Summation(count);
            for (long bits : fetch(sums, count)) {
                part.add(Double.longBitsToDouble(bits));
            }
            total.add(part.total());
        }
        return total.total();
    }

    private long max(Arguments arguments) {
        long best = Long.MIN_VALUE;
        long position = 0;
        for (long start = 0; start < arguments.length(); start += MAX_LAUNCH) {
            int groups = launch(arguments, start);
            long[] pairs = fetch(partials(), 2 * groups);
            for (int k = 0; k < pairs.length; k += 2) {
                if (pairs[k] > best || (pairs[k] == best && start + pairs[k + 1] < position)) {
                    best = pairs[k];
                    position = start + pairs[k + 1];
                }
            }
        }
        return kernel.kind() == Kernel.Kind.MAX ? best : position;
    }

    /** Launches the kernel on the elements from a start on, and gives the number of work-groups. */
    private int launch(Arguments arguments, long start) {
        long[] words = Schedules.words(kernel, arguments, start, Math.min(arguments.length() - start, MAX_LAUNCH));
        var memories = new ArrayList<Memory>();
        var pointers = new ArrayList<Integer>();
        boolean aligned = true;
        for (int array = 0; array < types.size(); array++) {

            aligned &= words[1 + array] * types.get(array).bytes() % ProgramBuilder.ACCESS_BYTES == 0;
            Memory memory = arguments.memory(array);
            if (!dialect().fixedArguments() || !memories.contains(memory)) {
                memories.add(memory);
            }
            pointers.add(memories.lastIndexOf(memory));
        }
        if (kernel.kind() != Kernel.Kind.MAP) {
            memories.add(partials());
        }
        int mapGroups = Schedules.mapGroups(words[0], aligned ? pack : 1);
        int groups = switch (kernel.kind()) {
            case MAP -> mapGroups;
            case SUM -> (int) Math.ceilDiv(words[0], SumSchedule.GROUP_TERMS);
            case MAX, ARGMAX -> Math.min(Math.ceilDiv(mapGroups, 4), MaxSchedule.MAX_GROUPS);
        };
        var variant = new Variant(aligned, pointers);
        device.launch(
                new Key(fingerprint, variant),
                () -> Schedules.program(kernel, variant, dialect()),
                groups,
                memories,
                words);
        return groups;
    }

    private Dialect dialect() {
        return device.driver().dialect();
    }

    private Memory partials() {
        return device.scratch("partials", PARTIALS_BYTES);
    }

    private static long[] fetch(Memory memory, int count) {
        var values = new long[count];
        memory.read(0, MemorySegment.ofArray(values));
        return values;
    }
}
