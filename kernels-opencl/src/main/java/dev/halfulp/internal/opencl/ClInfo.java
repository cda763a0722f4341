package dev.halfulp.internal.opencl;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jocl.Pointer;

/**
 * One property of an OpenCL object, as a {@code clGet...Info} call gives it. The value is read into native memory, because
 * JOCL drops what a driver writes into a Java array whenever the JVM copies arrays, as under {@code -Xcheck:jni}.
 */
interface ClInfo {
    /** Makes the call, and gives its status. */
    int get(long room, Pointer value, long[] size);

    static ByteBuffer bytes(String call, ClInfo info) {
        var size = new long[1];
        ClErrors.check(call, () -> info.get(0, null, size));
        // JOCL refuses a buffer of no bytes.
        ByteBuffer value = ByteBuffer.allocateDirect((int) size[0] + 1).order(ByteOrder.nativeOrder());
        ClErrors.check(call, () -> info.get(size[0], Pointer.to(value), null));
        return value.limit((int) size[0]);
    }

    static long number(String call, ClInfo info) {
        ByteBuffer value = bytes(call, info);
        return value.limit() == Integer.BYTES ? value.getInt() : value.getLong();
    }

    static String text(String call, ClInfo info) {
        return StandardCharsets.UTF_8.decode(bytes(call, info)).toString().trim();
    }
}
