package dev.halfulp.internal.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;

/**
 * The calls that do not go through JOCL. Unless they block, JOCL waits for each of them on a thread of its own, which not
 * every driver survives. Each gives its status.
 */
@SuppressWarnings("restricted")
final class DirectCalls {
    private static final MethodHandle READ = linkTransfer("clEnqueueReadBuffer");
    private static final MethodHandle WRITE = linkTransfer("clEnqueueWriteBuffer");
    private static final MethodHandle UNMAP =
            link("clEnqueueUnmapMemObject", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);

    private DirectCalls() {}

    private static MethodHandle linkTransfer(String name) {
        return link(
                name, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    }

    private static MethodHandle link(String name, MemoryLayout... parameters) {
        return Linker.nativeLinker()
                .downcallHandle(
                        Installation.requireLibrary().findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters))
                .asSpreader(Object[].class, parameters.length);
    }

    static int write(cl_command_queue queue, cl_mem memory, long offset, MemorySegment source) {
        return transfer(WRITE, queue, memory, offset, source);
    }

    static int read(cl_command_queue queue, cl_mem memory, long offset, MemorySegment target) {
        return transfer(READ, queue, memory, offset, target);
    }

    private static int transfer(
            MethodHandle function, cl_command_queue queue, cl_mem memory, long offset, MemorySegment host) {
        return call(
                function,
                queue.getNativePointer(),
                memory.getNativePointer(),
                0,
                offset,
                host.byteSize(),
                host.address(),
                0,
                0L,
                0L);
    }

    static int unmap(cl_command_queue queue, cl_mem memory, MemorySegment mapped) {
        return call(UNMAP, queue.getNativePointer(), memory.getNativePointer(), mapped.address(), 0, 0L, 0L);
    }

    private static int call(MethodHandle function, Object... arguments) {
        try {
            return (int) function.invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
