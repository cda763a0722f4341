package dev.halfulp.internal.cpu.codegen.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;

/** Windows, by way of kernel32. */
@SuppressWarnings("restricted")
final class Windows extends OperatingSystem {
    private static final int COMMIT_AND_RESERVE = 0x3000;
    private static final int RELEASE = 0x8000;
    private static final int READ_AND_WRITE = 0x04;
    private static final int EXECUTE_AND_READ = 0x20;
    private static final long THIS_PROCESS = -1;

    /** PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE and PF_ARM_V82_I8MM_INSTRUCTIONS_AVAILABLE. */
    private static final int DOT_PRODUCTS = 43;

    private static final int BYTE_MATRICES = 66;

    private final SymbolLookup kernel = SymbolLookup.libraryLookup("kernel32", Arena.global());

    @Override
    public boolean has(ArmFeature feature) {
        int number = feature == ArmFeature.DOT_PRODUCTS ? DOT_PRODUCTS : BYTE_MATRICES;
        return (int) call("IsProcessorFeaturePresent", number, 0, 0, 0) != 0;
    }

    @Override
    long allocate(long bytes) {
        return call("VirtualAlloc", 0, bytes, COMMIT_AND_RESERVE, READ_AND_WRITE);
    }

    @Override
    boolean makeExecutable(MemorySegment pages) {
        try (Arena arena = Arena.ofConfined()) {
            long before = arena.allocate(ValueLayout.JAVA_INT).address();
            return (int) call("VirtualProtect", pages.address(), pages.byteSize(), EXECUTE_AND_READ, before) != 0;
        }
    }

    @Override
    void flushInstructions(MemorySegment pages) {
        call("FlushInstructionCache", THIS_PROCESS, pages.address(), pages.byteSize(), 0);
    }

    @Override
    void free(MemorySegment pages) {
        call("VirtualFree", pages.address(), 0, RELEASE, 0);
    }

    private long call(String name, long first, long second, long third, long fourth) {
        return Native.call(kernel.findOrThrow(name), first, second, third, fourth, 0);
    }
}
