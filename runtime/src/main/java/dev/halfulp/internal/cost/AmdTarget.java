package dev.halfulp.internal.cost;

import java.util.Locale;

/** An AMD architecture, as far as the cost of arithmetic goes. */
public enum AmdTarget {
    /** No 16-bit or packed instructions, and a slow fma. */
    GENERIC(false, false, Rate.QUARTER, Rate.QUARTER),
    /** As on the cards that have half-rate f64 switched on. */
    GFX900(true, false, Rate.HALF, Rate.HALF),
    GFX90A(true, true, Rate.HALF, Rate.FULL),
    GFX942(true, true, Rate.HALF, Rate.FULL),
    GFX1100(true, false, Rate.HALF, Rate.QUARTER);

    /** How often an instruction can issue. */
    enum Rate {
        FULL(1, 1),
        HALF(2, 2),
        QUARTER(4, 2);

        final int cycles;

        /** In words of 32 bits. */
        final int size;

        Rate(int cycles, int size) {
            this.cycles = cycles;
            this.size = size;
        }
    }

    final boolean packsF16;
    final boolean packsF32;
    final Rate fma;
    final Rate f64;

    AmdTarget(boolean packsF16, boolean packsF32, Rate fma, Rate f64) {
        this.packsF16 = packsF16;
        this.packsF32 = packsF32;
        this.fma = fma;
        this.f64 = f64;
    }

    public String title() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The target that a card packs like, given a name such as {@code gfx906:sramecc+}. */
    public static AmdTarget like(String device) {
        if (device.matches("(?s)gfx(90a|94\\d|950)\\b.*")) {
            return GFX90A;
        }
        return device.matches("(?s)gfx(9|1\\d)\\p{XDigit}{2}\\b.*") ? GFX900 : GENERIC;
    }
}
