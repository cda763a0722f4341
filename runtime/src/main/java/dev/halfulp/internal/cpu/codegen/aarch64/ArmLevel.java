package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.cpu.codegen.os.Native;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem;
import dev.halfulp.internal.cpu.codegen.os.OperatingSystem.ArmFeature;

/** The levels of AArch64 that code is emitted for. They differ only in how they multiply bytes. */
public enum ArmLevel {
    /** What every AArch64 processor has, conversions of f16 included. */
    NEON("NEON", "armv8-a"),
    DOT_PRODUCTS("NEON and sdot", "armv8.2-a+dotprod"),
    BYTE_MATRICES("NEON, sdot and smmla", "armv8.2-a+dotprod+i8mm");

    final String title;

    /** Its name for assemblers. */
    final String architecture;

    ArmLevel(String title, String architecture) {
        this.title = title;
        this.architecture = architecture;
    }

    public static boolean isArm() {
        return System.getProperty("os.arch").equals("aarch64");
    }

    /**
     * The highest level that this processor has.
     *
     * @throws DeviceException with the reason, if machine code cannot run here
     */
    public static ArmLevel highest() {
        if (!isArm()) {
            throw new DeviceException("this processor is not AArch64");
        }
        OperatingSystem system = OperatingSystem.require();
        // A system that denies executable memory says so here, and not at the first kernel.
        Native.unmap(Native.map(new byte[Integer.BYTES]));
        if (!system.has(ArmFeature.DOT_PRODUCTS)) {
            return NEON;
        }
        return system.has(ArmFeature.BYTE_MATRICES) ? BYTE_MATRICES : DOT_PRODUCTS;
    }
}
