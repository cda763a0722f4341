package dev.halfulp.internal.cpu.codegen.os;

import dev.halfulp.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/**
 * macOS. Pages are written and then made executable, as on Linux. They are not mapped with MAP_JIT, because HotSpot switches the
 * rights to all such pages for its own threads.
 */
final class MacOs extends Posix {
    private static final int ANONYMOUS = 0x1000;

    /**
     * The csops operations that read a process's status and entitlements, and the status flag of the hardened runtime.
     */
    private static final int STATUS = 0;

    private static final int ENTITLEMENTS = 7;
    private static final int HARDENED = 0x10000;

    private static final int MOST_ENTITLEMENT_BYTES = 1 << 16;

    private final MemorySegment invalidate = function("sys_icache_invalidate");

    MacOs() {
        super(ANONYMOUS);
        if (!mayRunWrittenPages()) {
            throw new DeviceException("this Java is signed without the entitlement allow-unsigned-executable-memory");
        }
    }

    /**
     * Asks whether this process may execute pages that it has written. The hardened runtime may kill one that tries
     * without the entitlement.
     */
    private static boolean mayRunWrittenPages() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answer = arena.allocate(MOST_ENTITLEMENT_BYTES, Long.BYTES);
            if (!signature(STATUS, answer.asSlice(0, Integer.BYTES))) {
                return false;
            }
            return (answer.get(ValueLayout.JAVA_INT, 0) & HARDENED) == 0
                    || (signature(ENTITLEMENTS, answer)
                            && allowsWrittenPages(
                                    new String(answer.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.ISO_8859_1)));
        }
    }

    private static boolean signature(int part, MemorySegment answer) {
        long self = ProcessHandle.current().pid();
        return (int) Native.call(function("csops"), self, part, answer.address(), answer.byteSize(), 0) == 0;
    }

    /** Whether a code signature's entitlements, as an XML property list, allow executing written pages. */
    static boolean allowsWrittenPages(String entitlements) {
        String keys = "(allow-unsigned-executable-memory|disable-executable-page-protection)";
        return Pattern.compile("<key>com\\.apple\\.security\\.cs\\." + keys + "</key>\\s*<true\\s*/>")
                .matcher(entitlements)
                .find();
    }

    @Override
    public boolean has(ArmFeature feature) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocateFrom(
                    feature == ArmFeature.DOT_PRODUCTS ? "hw.optional.arm.FEAT_DotProd" : "hw.optional.arm.FEAT_I8MM");
            MemorySegment value = arena.allocate(ValueLayout.JAVA_LONG);
            MemorySegment size = arena.allocateFrom(ValueLayout.JAVA_LONG, Long.BYTES);
            long status = Native.call(function("sysctlbyname"), name.address(), value.address(), size.address(), 0, 0);
            return (int) status == 0 && value.get(ValueLayout.JAVA_LONG, 0) != 0;
        }
    }

    @Override
    void flushInstructions(MemorySegment pages) {
        Native.call(invalidate, pages.address(), pages.byteSize(), 0, 0, 0);
    }
}
