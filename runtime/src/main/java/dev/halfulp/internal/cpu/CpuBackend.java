package dev.halfulp.internal.cpu;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.bytecode.BytecodeEmitter;
import dev.halfulp.internal.cpu.codegen.MachineEmitter;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmEmitter;
import dev.halfulp.internal.cpu.codegen.aarch64.ArmLevel;
import dev.halfulp.internal.cpu.codegen.os.HugePages;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem;
import dev.halfulp.internal.cpu.codegen.x86.InstructionSet;
import dev.halfulp.internal.cpu.codegen.x86.Processor;
import dev.halfulp.internal.cpu.codegen.x86.X86Emitter;
import dev.halfulp.internal.cpu.loop.Emitter;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.spi.Backend;
import dev.halfulp.internal.spi.Executable;
import dev.halfulp.internal.spi.HostMemory;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import dev.halfulp.internal.spi.Scan;
import dev.halfulp.internal.spi.Tiling;
import dev.halfulp.internal.spi.Walker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/** The {@code cpu} device. No choice of emitter, width or threads changes a result. */
public final class CpuBackend implements Backend {
    public static final String NAME = "cpu";

    /** The system property that caps the vector width. */
    public static final String BITS_PROPERTY = "halfulp.cpu.bits";

    /** The one that forces an emitter. */
    public static final String CODE_PROPERTY = "halfulp.cpu.code";

    /** Half of the smallest second-level cache that a core is likely to have. */
    private static final long TILE_BYTES = 256 << 10;

    /** Enough to pay for packing a right factor for them alone. */
    private static final int TILE_ROWS = 120;

    private final String description;
    private final Scheduler scheduler;
    private final int threads;

    /** Null where the system cannot be called. */
    private final HugePages hugePages;

    private final SmallBlocks smallBlocks = new SmallBlocks();

    /** Takes over an emitter. */
    public CpuBackend(Emitter emitter, int threads) {
        this(emitter, "", threads);
    }

    private CpuBackend(Emitter emitter, String reason, int threads) {

        this.description = System.getProperty("os.arch") + ", " + emitter.description() + reason + ", " + threads
                + (threads == 1 ? " thread" : " threads");
        this.hugePages = emitter instanceof MachineEmitter && OperatingSystem.isLinux() ? new HugePages() : null;
        this.threads = threads;
        this.scheduler = new Scheduler(emitter, threads);
    }

    /** Opens the device with machine code if it can run here, and else with bytecode. */
    public static CpuBackend open(int threads) {
        int cap = bitsCap();
        String code = property(CODE_PROPERTY, List.of("x86", "aarch64", "bytecode", "auto"));
        String reason = CODE_PROPERTY + " is bytecode";
        if (!code.equals("bytecode")) {
            try {
                return new CpuBackend(machineCode(code, cap), threads);
            } catch (DeviceException e) {
                if (!code.equals("auto")) {
                    throw new DeviceException(CODE_PROPERTY + " is " + code + ", but " + e.getMessage(), e);
                }
                reason = e.getMessage();
            }
        }
        BytecodeEmitter.warnIfSlow();
        return new CpuBackend(new BytecodeEmitter(), " (" + reason + ")", threads);
    }

    /** Does the slow part of the first {@link #open} ahead of time, which is to link a native call. */
    public static void prepare() {
        machineCode("auto", bitsCap()).close();
    }

    private static int bitsCap() {
        return Integer.parseInt(property(BITS_PROPERTY, List.of("0", "128", "256", "512")));
    }

    private static MachineEmitter machineCode(String code, int cap) {
        if (code.equals("auto") && !ArmLevel.isArm() && !Processor.isX86()) {
            throw new DeviceException("machine code needs x86-64 or AArch64");
        }
        boolean arm = code.equals("auto") ? ArmLevel.isArm() : code.equals("aarch64");
        int least = arm ? 128 : 256;
        if (cap < least) {
            throw new DeviceException("machine code needs " + least + " bits, and " + BITS_PROPERTY + " is " + cap);
        }
        MachineEmitter emitter;
        if (arm) {
            emitter = new ArmEmitter(ArmLevel.highest(), null);
        } else {
            InstructionSet widest = Processor.widest();
            emitter = X86Emitter.forThisProcessor(cap == 256 ? InstructionSet.AVX2 : widest);
        }
        // Only Linux on x86-64 has passed the whole suite on hardware.
        if (arm || !OperatingSystem.isLinux()) {
            FirstUseCheck.require(emitter);
        }
        return emitter;
    }

    /** The value of a system property, which by default is the last of those allowed. */
    private static String property(String name, List<String> allowed) {
        String value = System.getProperty(name, allowed.getLast());
        if (!allowed.contains(value)) {
            throw new IllegalArgumentException(
                    name + " must be " + String.join(", ", allowed.subList(0, allowed.size() - 1)) + " or "
                            + allowed.getLast() + ", not '" + value + "'");
        }
        return value;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public long maxBytes() {
        return HostMemory.MAX_BYTES;
    }

    @Override
    public Memory allocate(long bytes) {
        return hugePages != null && bytes >= HugePages.LEAST_BYTES
                ? HostMemory.of(bytes, hugePages)
                : smallBlocks.take(bytes);
    }

    @Override
    public Optional<Memory> borrow(MemorySegment segment) {
        return Optional.of(new HostMemory(segment, () -> {}));
    }

    @Override
    public Executable compile(Kernel kernel) {
        return scheduler.compile(kernel);
    }

    @Override
    public Multiplier compile(Contraction contraction) {
        return scheduler.compile(contraction);
    }

    @Override
    public Walker compile(Forest forest) {
        return scheduler.compile(forest);
    }

    @Override
    public void scan(List<Scan> scans) {
        scans.forEach(scheduler::scan);
    }

    @Override
    public boolean prefilters(long indexRows, int rows, int rowBytes) {
        return scheduler.prefilters(indexRows, rows, rowBytes);
    }

    @Override
    public Tiling tiling() {
        return new Tiling(TILE_BYTES, TILE_ROWS, threads);
    }

    @Override
    public void share(int parts, IntConsumer part) {
        scheduler.share(parts, part);
    }

    @Override
    public int hostThreads() {
        return threads;
    }

    @Override
    public boolean hasRoomToSpare(long bytes) {
        return HostMemory.isSpare(bytes);
    }

    @Override
    public void close() {
        scheduler.close();
        smallBlocks.close();
    }
}
