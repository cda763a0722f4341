package dev.halfulp.internal.spi;

/** Exponential backoff: after a failure the next attempts are skipped, and twice as many after each further failure. */
public final class Backoff {
    private static final int SHORTEST = 4;
    private static final int LONGEST = 64;

    private int pause = SHORTEST;
    private int left;

    /** Whether to try this time. */
    public synchronized boolean allows() {
        if (left == 0) {
            return true;
        }
        left--;
        return false;
    }

    public synchronized void record(boolean success) {
        left = success ? 0 : pause;
        pause = success ? SHORTEST : Math.min(2 * pause, LONGEST);
    }
}
