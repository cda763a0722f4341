package dev.halfulp.internal.cli;

/**
 * Keeps the heap of a streaming command from growing with its file. Chunks that are in flight during a young collection move
 * to the old generation, which the serial collector would enlarge up to a quarter of the machine's memory before it looked
 * for garbage there.
 */
final class HeapLimit {
    private static final long SLACK_BYTES = 96 << 20;

    private long limit = used() + SLACK_BYTES;

    /** Collects all garbage if the heap has grown well beyond what was live the last time. */
    void enforce() {
        if (used() > limit) {
            System.gc();
            limit = used() * 3 / 2 + SLACK_BYTES;
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
