package dev.halfulp.internal.gpu.check;

import dev.halfulp.DeviceException;
import dev.halfulp.internal.gpu.device.BinaryCache;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.reference.ReferenceBackend;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Compares each schedule of a device with the reference once, before its first use. After a failure, every later use of
 * that schedule throws too.
 */
public final class ScheduleChecks {
    private static final class Check {
        final ReentrantLock lock = new ReentrantLock();
        volatile boolean passed;
        String failure;
    }

    private static final byte[] PASSED = {1};

    private final GpuDevice device;

    /** Where a device that has passed all checks is remembered. */
    private final Optional<BinaryCache> verdicts;

    private final Map<ScheduleKind, Check> checks = new EnumMap<>(ScheduleKind.class);

    public ScheduleChecks(GpuDevice device, Optional<BinaryCache> verdicts) {
        this.device = device;
        this.verdicts = verdicts;
        Stream.of(ScheduleKind.values()).forEach(schedule -> checks.put(schedule, new Check()));
    }

    /**
     * Throws unless the device gets every case right, or has done so in an earlier process. Compiling them all takes too long for each
     * job, and a schedule is checked again before its first use in any case.
     */
    public void requireAll() {
        if (hasPassedBefore()) {
            return;
        }
        // No case may still be running when the caller closes the device.
        List<DeviceException> failures = Stream.of(ScheduleKind.values())
                .parallel()
                .<DeviceException>mapMulti((schedule, failed) -> {
                    try {
                        require(schedule);
                    } catch (DeviceException e) {
                        failed.accept(e);
                    }
                })
                .toList();
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
        verdicts.ifPresent(cache -> cache.put(key(), PASSED));
    }

    private boolean hasPassedBefore() {
        return verdicts.flatMap(cache -> cache.get(key()))
                .filter(verdict -> Arrays.equals(verdict, PASSED))
                .isPresent();
    }

    private String key() {
        return String.join("\0", Arrays.toString(ScheduleKind.values()), device.name(), device.description());
    }

    /**
     * Throws unless the device gets a schedule's case right. The case itself uses the schedule, and that nested call
     * returns at once.
     */
    public void require(ScheduleKind schedule) {
        Check check = checks.get(schedule);
        if (check.passed || check.lock.isHeldByCurrentThread()) {
            return;
        }
        check.lock.lock();
        try {
            if (!check.passed && check.failure == null) {
                check.failure = compare(schedule).orElse(null);
                check.passed = check.failure == null;
            }
            if (check.failure != null) {
                verdicts.filter(_ -> hasPassedBefore()).ifPresent(cache -> cache.put(key(), new byte[0]));
                throw new DeviceException(check.failure);
            }
        } finally {
            check.lock.unlock();
        }
    }

    private Optional<String> compare(ScheduleKind schedule) {
        long[] expected = schedule.resultsOn(new ReferenceBackend());
        long[] found;
        try {
            found = device.apart(() -> schedule.resultsOn(device));
        } catch (IndexOutOfBoundsException _) {
            // A search has named a row that does not exist.
            found = new long[0];
        }
        int at = Arrays.mismatch(expected, found);
        return at < 0
                ? Optional.empty()
                : Optional.of(device.name() + " fails the check of its '"
                        + schedule.name().toLowerCase(Locale.ROOT)
                        + "' schedule: word " + at + " is " + show(found, at) + ", not " + show(expected, at)
                        + ". Use another device, and report this with the files of 'halfulp gpu-check report --device "
                        + device.name() + "'. The device is " + device.description());
    }

    private static String show(long[] words, int at) {
        return at < words.length ? "0x" + HexFormat.of().toHexDigits(words[at]) : "missing";
    }
}
