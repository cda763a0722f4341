package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** Linux, with glibc or musl. */
@SuppressWarnings("restricted")
final class Linux extends Posix {
    private static final int ANONYMOUS = 0x20;

    /** The two entries of the auxiliary vector that list processor features, and the bit that is tested in each. */
    private static final int HWCAP = 16;

    private static final int HWCAP2 = 26;
    private static final int ASIMDDP = 1 << 20;
    private static final int I8MM = 1 << 13;

    /** The function that flushes the instruction cache. It is null on x86-64, whose caches are coherent. */
    private final MemorySegment clearCache = System.getProperty("os.arch").equals("aarch64") ? clearCache() : null;

    Linux() {
        super(ANONYMOUS);
    }

    private static MemorySegment clearCache() {
        try {
            return SymbolLookup.libraryLookup("libgcc_s.so.1", Arena.global()).findOrThrow("__clear_cache");
        } catch (IllegalArgumentException e) {
            throw new DeviceException("machine code for Arm needs libgcc_s.so.1, which the package libgcc has", e);
        }
    }

    @Override
    public boolean has(ArmFeature feature) {
        boolean dot = feature == ArmFeature.DOT_PRODUCTS;
        return (Native.call(function("getauxval"), dot ? HWCAP : HWCAP2, 0, 0, 0, 0) & (dot ? ASIMDDP : I8MM)) != 0;
    }

    @Override
    void flushInstructions(MemorySegment pages) {
        if (clearCache != null) {
            Native.call(clearCache, pages.address(), pages.address() + pages.byteSize(), 0, 0, 0);
        }
    }
}
