package dev.halfulp.internal.cpu.codegen.os;

import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;

/** The calls that Linux and macOS share. */
@SuppressWarnings("restricted")
abstract sealed class Posix extends OperatingSystem permits Linux, MacOs {
    private static final int READ = 1;
    private static final int WRITE = 2;
    private static final int EXECUTE = 4;
    private static final int PRIVATE = 2;

    private final MemorySegment mmap = function("mmap");
    private final MemorySegment mprotect = function("mprotect");
    private final MemorySegment munmap = function("munmap");
    private final int anonymous;

    /** {@code anonymous} is the system's value of MAP_ANONYMOUS. */
    Posix(int anonymous) {
        this.anonymous = anonymous;
    }

    /** A function of the C library. */
    static MemorySegment function(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    @Override
    final long allocate(long bytes) {
        long address = Native.call(mmap, 0, bytes, READ | WRITE, PRIVATE | anonymous, -1);
        return address == -1 ? 0 : address;
    }

    @Override
    final boolean makeExecutable(MemorySegment pages) {
        return (int) Native.call(mprotect, pages.address(), pages.byteSize(), READ | EXECUTE, 0, 0) == 0;
    }

    @Override
    final void free(MemorySegment pages) {
        Native.call(munmap, pages.address(), pages.byteSize(), 0, 0, 0);
    }
}
