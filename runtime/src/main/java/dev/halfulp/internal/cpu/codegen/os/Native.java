package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.DeviceException;
import dev.halfulp.DeviceMemoryException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/**
 * Calls machine code, and asks the system for memory. One handle serves every call, because each kind takes the JVM tens
 * of milliseconds to link, and every ABI here lets a function ignore its last arguments.
 */
@SuppressWarnings("restricted")
public final class Native {
    private static final ValueLayout WORD = ValueLayout.JAVA_LONG;
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(WORD, WORD, WORD, WORD, WORD, WORD, WORD));

    private Native() {}

    /** Copies code to pages of its own, which are writable until they are made executable and never again. */
    public static MemorySegment map(byte[] code) {
        MemorySegment pages = mapWritable(code.length);
        MemorySegment.copy(code, 0, pages, ValueLayout.JAVA_BYTE, 0, code.length);
        OperatingSystem system = OperatingSystem.require();
        if (!system.makeExecutable(pages)) {
            unmap(pages);
            throw new DeviceException("the system denies executable memory");
        }
        system.flushInstructions(pages);
        return pages;
    }

    static MemorySegment mapWritable(long bytes) {
        long address = OperatingSystem.require().allocate(bytes);
        if (address == 0) {
            throw new DeviceMemoryException("the host cannot allocate " + bytes + " bytes");
        }
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    public static void unmap(MemorySegment pages) {
        OperatingSystem.require().free(pages);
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
