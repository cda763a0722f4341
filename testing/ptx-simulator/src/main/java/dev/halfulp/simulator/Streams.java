package dev.halfulp.simulator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The work on a card's streams. Each step is put off until something waits for it. Two steps that a card could run in either order
 * are a fault if one writes what the other touches, whichever order they get here.
 */
final class Streams {
    /** Steps that run in order. */
    static final class Stream {
        private final Deque<Step> pending = new ArrayDeque<>();

        /** How many steps of each stream, this one included, come before its next step. */
        private final Map<Stream, Long> clock = new HashMap<>();
    }

    /** The place on a stream after some of its steps. */
    record Mark(Stream stream, Map<Stream, Long> clock) {
        boolean isReached() {
            return stream.pending.isEmpty() || !stream.pending.element().end().precedes(this);
        }

        private boolean precedes(Mark other) {
            return clock.getOrDefault(stream, 0L) <= other.clock.getOrDefault(stream, 0L);
        }
    }

    /** A step, and the number of steps that had run on any stream when it was queued. */
    private record Step(Mark end, long queuedAt, Runnable work) {}

    private record Done(Mark end, long number, Footprint footprint) {}

    private final AddressSpace memory;
    private final List<Stream> streams = new ArrayList<>();

    /** The steps that have run since the oldest pending one was queued. */
    private final Deque<Done> recent = new ArrayDeque<>();

    private long stepsRun;

    Streams(AddressSpace memory) {
        this.memory = memory;
    }

    Stream create() {
        streams.add(new Stream());
        return streams.getLast();
    }

    void enqueue(Stream stream, Runnable work) {
        stream.clock.merge(stream, 1L, Long::sum);
        stream.pending.add(new Step(end(stream), stepsRun, work));
    }

    /** The place after all that is on a stream now. */
    Mark end(Stream stream) {
        return new Mark(stream, Map.copyOf(stream.clock));
    }

    /** Makes a stream's later steps come after a mark. */
    void follow(Stream stream, Mark mark) {
        mark.clock().forEach((other, steps) -> stream.clock.merge(other, steps, Math::max));
        enqueue(stream, () -> runTo(mark));
    }

    void runTo(Mark mark) {
        while (!mark.isReached()) {
            run(mark.stream().pending.remove());
        }
    }

    private void run(Step step) {
        var footprint = new Footprint();
        memory.watcher = footprint;
        try {
            step.work().run();
        } finally {
            memory.watcher = null;
        }
        for (Done other : recent) {
            if (other.number() >= step.queuedAt()
                    && !other.end().precedes(step.end())
                    && other.footprint().conflictsWith(footprint)) {
                throw new Fault(Fault.LAUNCH_FAILED, "one stream writes what another uses, and nothing orders the two");
            }
        }
        recent.add(new Done(step.end(), stepsRun++, footprint));
        long oldest = streams.stream()
                .flatMap(stream -> stream.pending.stream().limit(1))
                .mapToLong(Step::queuedAt)
                .min()
                .orElse(stepsRun);
        while (!recent.isEmpty() && recent.element().number() < oldest) {
            recent.remove();
        }
    }
}
