package dev.halfulp.internal.tensor.memory;

import java.util.ArrayList;
import java.util.List;

/** Lends a device's workspaces to runs. It keeps a few between runs, and closes those before the device refuses any allocation. */
public final class Workspaces {
    private static final long MOST_IDLE_BYTES = 512L << 20;
    private static final int MOST_IDLE = Math.max(2 * Runtime.getRuntime().availableProcessors(), 8);

    private final Engine engine;

    /** The one that was used last is last. */
    private final List<Workspace> idle = new ArrayList<>();

    private long idleBytes;
    private int lent;
    private long returns;
    private long generation;
    private boolean closed;

    Workspaces(Engine engine) {
        this.engine = engine;
    }

    /**
     * Lends one of at least some bytes.
     *
     * @param reuses whether an idle one will do
     */
    public Workspace take(long bytes, boolean reuses) {
        Workspace tooSmall = null;
        long current;
        synchronized (this) {
            int best = -1;
            for (int k = idle.size() - 1; reuses && k >= 0; k--) {
                long own = idle.get(k).bytes;
                best = own >= bytes && (best < 0 || own < idle.get(best).bytes) ? k : best;
            }
            lent++;
            if (best >= 0) {
                return remove(best);
            } else if (reuses && !idle.isEmpty()) {
                tooSmall = remove(0);
            }
            current = generation;
        }
        Workspace made = null;
        try {
            if (tooSmall != null) {
                tooSmall.close();
            }
            made = new Workspace(engine, bytes, current);
            return made;
        } finally {
            if (made == null) {
                endLoan(0);
            }
        }
    }

    private Workspace remove(int index) {
        idleBytes -= idle.get(index).bytes;
        return idle.remove(index);
    }

    /**
     * Takes one back.
     *
     * @param keeps whether it may be lent again, which it must not be while work on it is still queued
     */
    public void give(Workspace workspace, boolean keeps) {
        var surplus = new ArrayList<Workspace>(0);
        synchronized (this) {
            if (keeps && !closed && workspace.generation == generation && workspace.bytes <= MOST_IDLE_BYTES) {
                idle.add(workspace);
                idleBytes += workspace.bytes;
            } else {
                surplus.add(workspace);
            }
            while (idle.size() > MOST_IDLE || idleBytes > MOST_IDLE_BYTES) {
                surplus.add(remove(0));
            }
        }
        try {
            surplus.forEach(Workspace::close);
        } finally {
            endLoan(1);
        }
    }

    private synchronized void endLoan(int returned) {
        lent--;
        returns += returned;
        notifyAll();
    }

    /** How many have been given back so far. */
    public synchronized long returns() {
        return returns;
    }

    /** Waits until more than some number have been given back. It says no, at once, if none is lent that could be. */
    public synchronized boolean awaitReturn(long earlier) {
        boolean interrupted = false;
        while (returns == earlier && lent > 0) {
            try {
                wait();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return returns != earlier;
    }

    synchronized long idleBytes() {
        return idleBytes;
    }

    /** Says whether there were any. */
    boolean closeIdle() {
        List<Workspace> all;
        synchronized (this) {
            all = List.copyOf(idle);
            idle.clear();
            idleBytes = 0;
        }
        all.forEach(Workspace::close);
        return !all.isEmpty();
    }

    /** Closes the idle ones now, and the others when they come back, since their recordings hold on to the memory that they read. */
    public void clear() {
        synchronized (this) {
            generation++;
        }
        closeIdle();
    }

    void close() {
        synchronized (this) {
            closed = true;
        }
        closeIdle();
    }
}
