package dev.halfulp.internal.gpu.program;

/** How a launch is cut into work-groups, and its limits. */
public final class WorkGroups {
    /** The threads of a work-group: whole warps of 32 and whole wavefronts of 64. */
    public static final int SIZE = 256;

    /** The most elements in a launch, so that programs index with 32 bits. It is a whole subtree of a sum. */
    public static final long MAX_LAUNCH = 1 << 30;

    /** The most work-groups in a launch. */
    public static final long MOST = MAX_LAUNCH / SIZE;

    private WorkGroups() {}

    /** The work-groups that take some elements, of which each thread takes {@code pack}. */
    public static int count(long length, int pack) {
        return (int) Math.ceilDiv(length, (long) SIZE * pack);
    }
}
