package dev.halfulp.internal.spi;

/** Keeps an attempt that has failed from being made for a while, and for twice as long after each further failure. */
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
