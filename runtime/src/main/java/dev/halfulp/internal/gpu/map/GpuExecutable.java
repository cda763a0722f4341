package dev.halfulp.internal.gpu.map;

import static dev.halfulp.internal.gpu.program.WorkGroups.MAX_LAUNCH;

import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.Summation;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The host's side of the {@link KernelPrograms}: picks a kernel's variant, launches it, and finishes reductions. */
public final class GpuExecutable implements Executable {
    /** More partial sums than this are joined on the device, which is quicker than fetching them. */
    private static final int MAX_HOST_PARTIALS = 512;

    private record Key(String kernel, Variant variant) {}

    private final GpuDevice device;
    private final Kernel kernel;

    private final String fingerprint;
    private final int pack;

    /** The most elements of a launch. It is a power of two, and so a whole subtree of a sum. */
    private final long piece;

    public GpuExecutable(GpuDevice device, Kernel kernel) {
        this.device = device;
        this.kernel = kernel;

        this.fingerprint = kernel.fingerprint();
        this.pack = KernelOperands.pack(kernel);
        this.piece = Long.highestOneBit(
                Math.clamp(device.driver().maxWork() / ElementCost.of(kernel), SumSchedule.GROUP_TERMS, MAX_LAUNCH));
    }

    @Override
    public long run(Arguments arguments) {
        return device.batch(() -> switch (kernel.kind()) {
            case MAP -> map(arguments);
            case SUM ->
                kernel.span() == Kernel.Span.ALL ? Double.doubleToRawLongBits(sum(arguments)) : reduceLines(arguments);
            case MAX, ARGMAX -> kernel.span() == Kernel.Span.ALL ? max(arguments) : reduceLines(arguments);
            case SCATTER, SCATTER_ADD -> scatter(arguments);
        });
    }

    private long map(Arguments arguments) {
        for (long start = 0; start < arguments.length(); start += piece) {
            KernelLaunch launch = launchFrom(arguments, start);
            run(launch, mapGroups(launch));
        }
        return 0;
    }

    private double sum(Arguments arguments) {
        var total = new Summation(Math.ceilDiv(arguments.length(), piece));
        for (long start = 0; start < arguments.length(); start += piece) {
            KernelLaunch launch = launchFrom(arguments, start);
            int count = (int) Math.ceilDiv(launch.words[0], SumSchedule.GROUP_TERMS);
            int fewer = count > MAX_HOST_PARTIALS ? Math.ceilDiv(count, WorkGroups.SIZE) : count;
            try (Memory sums = device.allocate((long) count * Double.BYTES);
                    Memory joined = fewer < count ? device.allocate((long) fewer * Double.BYTES) : null) {
                launch.memories.add(sums);
                run(launch, count);
                if (joined != null) {
                    device.launch(
                            "join", () -> SumSchedule.secondStage(dialect()), fewer, List.of(sums, joined), count);
                }
                var parts = new double[fewer];
                device.readLater(
                        joined != null ? joined : sums,
                        MemorySegment.ofArray(parts),
                        () -> total.add(Summation.of(parts)));
            }
        }
        device.finish();
        return total.total();
    }

    private long max(Arguments arguments) {
        // The largest term so far, and its position.
        long[] best = {Long.MIN_VALUE, 0};
        for (long start = 0; start < arguments.length(); start += piece) {
            KernelLaunch launch = launchFrom(arguments, start);
            int groups = Math.min(Math.ceilDiv(mapGroups(launch), 4), MaxSchedule.MAX_GROUPS);
            var pairs = new long[2 * groups];
            long origin = start;
            try (Memory partials = device.allocate((long) pairs.length * Long.BYTES)) {
                launch.memories.add(partials);
                run(launch, groups);
                device.readLater(partials, MemorySegment.ofArray(pairs), () -> {
                    for (int k = 0; k < pairs.length; k += 2) {
                        if (pairs[k] > best[0] || (pairs[k] == best[0] && origin + pairs[k + 1] < best[1])) {
                            best[0] = pairs[k];
                            best[1] = origin + pairs[k + 1];
                        }
                    }
                });
            }
        }
        device.finish();
        return best[kernel.kind() == Kernel.Kind.MAX ? 0 : 1];
    }

    private KernelLaunch launchFrom(Arguments arguments, long start) {
        return new KernelLaunch(kernel, arguments, start, Math.min(arguments.length() - start, piece), dialect());
    }

    private int mapGroups(KernelLaunch launch) {
        return WorkGroups.count(launch.words[0], launch.variant().aligned() ? pack : 1);
    }

    private void run(KernelLaunch launch, int groups, long... ownWords) {
        Variant variant = launch.variant();
        device.launch(
                new Key(fingerprint, variant),
                () -> KernelPrograms.program(kernel, variant, dialect()),
                groups,
                launch.memories,
                launch.wordsAnd(ownWords));
    }

    private long scatter(Arguments arguments) {
        int[] grouping = arguments.grouping();
        long distinct = grouping.length == 0 ? 0 : grouping.length - arguments.length() - 1;
        try (Memory groups = device.upload(MemorySegment.ofArray(grouping))) {
            var launch = new KernelLaunch(kernel, arguments, 0, arguments.length(), dialect());
            launch.set(KernelOperands.Extra.COUNT, distinct);
            launch.memories.add(groups);
            for (ScatterSchedule.Part part : ScatterSchedule.cut(grouping, (int) arguments.length(), piece)) {
                run(launch, WorkGroups.count(part.threads(), 1), part.firstThread(), part.from(), part.to());
            }
        }
        return 0;
    }

    /** Where lines have several blocks, their results go to memory of their own first. */
    private long reduceLines(Arguments arguments) {
        long rows = arguments.length() / arguments.columns();
        long lines = kernel.span() == Kernel.Span.ROW ? rows : arguments.columns();
        long blocks = Math.ceilDiv(arguments.length() / lines, Summation.BLOCK);
        if (blocks == 1) {
            foldBlocks(arguments, lines, blocks);
            return 0;
        }
        try (Memory parts = device.allocate(lines * blocks * Long.BYTES)) {
            foldBlocks(arguments.withArray(arguments.arrayCount() - 1, parts, 0), lines, blocks);
            joinBlocks(arguments, parts, lines, blocks);
        }
        return 0;
    }

    private void foldBlocks(Arguments arguments, long lines, long blocks) {
        var launch = new KernelLaunch(kernel, arguments, 0, arguments.length() / lines, dialect());
        launch.set(KernelOperands.Extra.COUNT, lines);
        long groups = AxisSchedule.groups(kernel.span(), lines, blocks);

        long most = Math.min(
                piece / Math.min(SumSchedule.GROUP_TERMS, BlockFold.PER_GROUP * (arguments.length() / lines)),
                WorkGroups.MOST);
        for (long first = 0; first < groups; first += most) {
            launch.set(KernelOperands.Extra.FIRST, first);
            run(launch, (int) Math.min(most, groups - first));
        }
    }

    private void joinBlocks(Arguments arguments, Memory parts, long lines, long count) {
        int last = arguments.arrayCount() - 1;
        Type type = kernel.arrayTypes().getLast();
        long fewer = Math.ceilDiv(count, AxisSchedule.RADIX);
        try (Memory joined = fewer == 1 ? null : device.allocate(lines * fewer * Long.BYTES)) {
            List<Memory> pointers = List.of(parts, joined == null ? arguments.memory(last) : joined);
            device.launch(
                    type,
                    () -> AxisSchedule.join(type, dialect()),
                    WorkGroups.count(lines * fewer, 1),
                    pointers,
                    lines,
                    count,
                    joined == null ? arguments.offset(last) : 0);
            if (joined != null) {
                joinBlocks(arguments, joined, lines, fewer);
            }
        }
    }

    private Dialect dialect() {
        return device.driver().dialect();
    }
}
