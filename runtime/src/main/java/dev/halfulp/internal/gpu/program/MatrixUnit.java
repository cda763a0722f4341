package dev.halfulp.internal.gpu.program;

/** The instruction by which the threads of a wave together multiply two small matrices of signed bytes, into i32 sums. */
public enum MatrixUnit {
    NONE,
    /** PTX's {@code mma.m8n8k16}, from sm_75 on. A thread gives a word of each factor, and has 2 sums. */
    MMA_8X8,
    /** PTX's {@code mma.m16n8k32}, from sm_80 on. A thread gives 4 words of the first factor and 2 of the second, and has 4 sums. */
    MMA_16X8,
    /** CDNA's, on 16 x 32 by 32 x 16. Each of 64 threads gives 2 words of each factor, and has 4 sums. */
    MFMA,
    /** RDNA 3's, on 16 x 16 by 16 x 16. Each of 32 threads gives 4 words of each factor, and has 8 sums. */
    WMMA;

    public static MatrixUnit ofNvidia(int sm) {
        return sm >= 80 ? MMA_16X8 : sm >= 75 ? MMA_8X8 : NONE;
    }

    /** The matrix unit of an AMD card with a name such as {@code gfx90a:sramecc+}. */
    public static MatrixUnit ofAmd(String device) {
        return device.matches("(?s)gfx(908|90a|94\\d|950)\\b.*")
                ? MFMA
                : device.matches("(?s)gfx11\\d\\d\\b.*") ? WMMA : NONE;
    }

    public boolean isNvidias() {
        return this == MMA_8X8 || this == MMA_16X8;
    }
}
