package dev.halfulp.internal.cpu.codegen;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.cpu.codegen.os.Native;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** What the tests of running code ask of the system. */
@SuppressWarnings("restricted")
public final class Libc {
    static final int PAGE = (int) call("getpagesize", 0, 0, 0);

    private Libc() {}

    public static long call(String name, long first, long second, long third) {
        return Native.call(Linker.nativeLinker().defaultLookup().findOrThrow(name), first, second, third, 0, 0);
    }

    /** Some pages between two that may not be touched. */
    public static MemorySegment guarded(Arena arena, int pages) {
        long bytes = (pages + 2L) * PAGE;
        long start = Native.call(Linker.nativeLinker().defaultLookup().findOrThrow("mmap"), 0, bytes, 0, 0x22, -1);
        assertEquals(0, (int) call("mprotect", start + PAGE, (long) pages * PAGE, 3));
        return MemorySegment.ofAddress(start + PAGE)
                .reinterpret((long) pages * PAGE, arena, _ -> call("munmap", start, bytes, 0));
    }
}
