package dev.halfulp.internal.spi;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/** Work that a benchmark repeats, with the arrays that it reads and writes. */
public interface Workload extends AutoCloseable {
    /** Replaces one of the arguments. */
    void upload(int argument, MemorySegment values);

    void run();

    /** Runs, and gives the nanoseconds between the device's own events, if it has any. */
    default OptionalLong runTimed() {
        return OptionalLong.empty();
    }

    /** Fetches the results of the last run. */
    void download(MemorySegment results);

    @Override
    void close();
}
