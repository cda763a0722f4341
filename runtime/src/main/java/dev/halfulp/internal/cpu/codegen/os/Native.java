package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceMemoryException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Calls machine code, and asks Linux for memory. One handle serves every call, because each kind takes the JVM tens
 * of milliseconds to link, and the System V ABI lets a function ignore arguments in registers.
 */
@SuppressWarnings("restricted")
public final class Native {
    private static final int READ = 1;
    private static final int WRITE = 2;
    private static final int EXECUTE = 4;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;
    private static final int HUGE_PAGES = 14;

    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));
    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment MMAP = LIBC.findOrThrow("mmap");
    private static final MemorySegment MPROTECT = LIBC.findOrThrow("mprotect");
    private static final MemorySegment MADVISE = LIBC.findOrThrow("madvise");
    private static final MemorySegment MUNMAP = LIBC.findOrThrow("munmap");

    private Native() {}

    /** Copies code to pages of its own, which are writable until they are made executable and never again. */
    public static MemorySegment map(byte[] code) {
        MemorySegment pages = mapWritable(code.length);
        MemorySegment.copy(code, 0, pages, ValueLayout.JAVA_BYTE, 0, code.length);
        if ((int) call(MPROTECT, pages.address(), code.length, READ | EXECUTE, 0, 0) != 0) {
            unmap(pages);
            throw new DeviceException("the system denies executable memory");
        }
        return pages;
    }

    static MemorySegment mapWritable(long bytes) {
        long address = call(MMAP, 0, bytes, READ | WRITE, PRIVATE_AND_ANONYMOUS, -1);
        if (address == -1) {
            throw new DeviceMemoryException("the host cannot allocate " + bytes + " bytes");
        }
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    /** A system that has none ignores it. */
    static void adviseHugePages(MemorySegment pages) {
        call(MADVISE, pages.address(), pages.byteSize(), HUGE_PAGES, 0, 0);
    }

    public static void unmap(MemorySegment pages) {
        call(MUNMAP, pages.address(), pages.byteSize(), 0, 0, 0);
    }

    public static long call(MemorySegment function, long first, long second, long third, long fourth, long fifth) {
        try {
            return (long) CALL.invokeExact(function, first, second, third, fourth, fifth, 0L);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
