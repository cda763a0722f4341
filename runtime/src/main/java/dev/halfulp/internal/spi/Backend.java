package dev.halfulp.internal.spi;

import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Forest;
import dev.halfulp.internal.ir.Kernel;
import dev.halfulp.internal.ir.RowKernel;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * One open device. Every method may be called from many threads, and blocks until its work is done, unless it is called within a {@link #batch}. Callers check
 * bounds and types, and never use memory after freeing it or the back end after closing it.
 */
public interface Backend extends AutoCloseable {
    /** The name that opens it, such as {@code opencl:0}. */
    String name();

    /** The hardware and driver, in words. */
    String description();

    /**
     * From now on, has a small case of each schedule checked against the reference before the schedule is first used. A device that
     * is tested wherever halfulp is built needs no such checks.
     *
     * @param now whether to check all schedules at once, unless the device is known to have passed
     * @throws dev.halfulp.DeviceException here or at that first use, with what to report, if a result is wrong
     */
    default void checkSchedules(boolean now) {}

    /** The size of the largest allocation. */
    long maxBytes();

    /** Allocates at least one byte, with undefined contents. */
    Memory allocate(long bytes);

    /** Native memory of the caller's as the device's own, if it can compute there. Closing the result frees nothing. */
    default Optional<Memory> borrow(MemorySegment segment) {
        return Optional.empty();
    }

    /** Prepares a kernel. The result holds nothing that needs closing. */
    Executable compile(Kernel kernel);

    /** Prepares a matrix product with its epilogue. The result holds nothing that needs closing. */
    Multiplier compile(Contraction contraction);

    /** Prepares decision trees. The result holds nothing that needs closing. */
    Walker compile(Forest forest);

    /** The longest row that a {@link RowKernel} can keep on chip, or 0 if the device runs no such kernels. */
    default int longestRowOnChip() {
        return 0;
    }

    /**
     * Prepares a kernel for rows of up to {@link #longestRowOnChip}. Its arguments have the matrix's length and
     * columns.
     */
    default Executable compile(RowKernel kernel) {
        throw new UnsupportedOperationException(name() + " keeps no rows on chip");
    }

    /**
     * Offers each query's selection the best scores of some scans, which have the same queries, selections and kind of rows. Each
     * takes at least one row, and their ids rise.
     */
    void scan(List<Scan> scans);

    /** Runs {@link #scan} for each of some searches, which have one query each and the same kind of rows. */
    default void scanEach(List<List<Scan>> searches) {
        searches.forEach(this::scan);
    }

    /** Whether a scan of some of an index's rows, each of some bytes, is faster with {@link Codes}. */
    default boolean prefilters(long indexRows, int rows, int rowBytes) {
        return false;
    }

    /** How chains of kernels are best cut into tiles for this device. */
    default Tiling tiling() {
        return Tiling.NONE;
    }

    /** Runs as many parts as its {@link Tiling} has threads, at once if it can. Each calls the back end for itself. */
    default void share(int parts, IntConsumer part) {
        for (int index = 0; index < parts; index++) {
            part.accept(index);
        }
    }

    /** Whether calls within a {@link #batch} may return before their work is done. */
    default boolean queuesWork() {
        return false;
    }

    /** How many threads may prepare data for the device at once. */
    default int hostThreads() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** Whether the device could hold so many bytes of buffers, and still have plenty for its own work and for other programs. */
    default boolean hasRoomToSpare(long bytes) {
        return bytes <= maxBytes() / 4 * 3;
    }

    /**
     * Does some work whose calls may only queue theirs, and waits for all of it once, at the end. Until then a scan may leave its
     * selections unfinished; a read or a reduction of all elements still waits for its result. Batches may nest.
     */
    default <T> T batch(Supplier<T> work) {
        return work.get();
    }

    /** Waits for what the caller's batch has queued so far. */
    default void finish() {}

    /**
     * Keeps some work for replaying, and does not run it. The work must make the same calls, with the same memory and numbers, each
     * time that it is run, and that memory must stay open for as long as the recording does. It should only launch and clear: work that
     * transfers data or waits for a result is run again in full at each replay.
     */
    default Recording record(Runnable work) {
        return work::run;
    }

    @Override
    void close();
}
