package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Device;
import dev.halfulp.DeviceMemoryException;
import dev.halfulp.Expr;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;

/** Threads, closing and leaks. */
final class LifetimeCases {
    private static final int THREADS = 16;

    private LifetimeCases() {}

    static List<Case> all(Scale scale) {
        return List.of(
                new Case("sixteen threads share the device", buffers -> threads(buffers, scale)),
                new Case("an interrupt loses nothing", buffers -> interrupts(buffers, scale)),
                new Case("the device outlives a refused allocation", LifetimeCases::noRoom),
                new Case("use after close throws", LifetimeCases::closing),
                new Case("close while another thread computes", buffers -> closeDuringUse(buffers, scale)),
                new Case("memory returns after many rounds", buffers -> leaks(buffers, scale)));
    }

    /** Half of them are virtual. Each sums a shared buffer, and moves data of its own in and out. */
    private static void threads(Buffers buffers, Scale scale) {
        Buffer shared = buffers.ofBits(DType.F32, Samples.finite(DType.F32, scale.length, 9));
        double expected = shared.sum();
        IntStream.range(0, THREADS)
                .mapToObj(k -> CompletableFuture.runAsync(
                        () -> {
                            for (int round = 0; round < (scale == Scale.NORMAL ? 20 : 1); round++) {
                                Expect.same(expected, shared.sum(), "another thread's sum");
                                roundTrip(buffers.device, 300 + k, k + round);
                            }
                        },
                        work -> (k % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(work)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static void roundTrip(Device device, int length, float value) {
        var values = new float[length];
        Arrays.fill(values, value);
        try (Buffer own = device.upload(values)) {
            own.assign(own.add(1));
            Arrays.fill(values, value + 1);
            Expect.that(Arrays.equals(values, own.toFloatArray()), "a thread's own buffer holds its own results");
        }
    }

    /** A call finishes, and leaves the interrupt for its caller to see. */
    private static void interrupts(Buffers buffers, Scale scale) {
        Buffer x = buffers.zeros(DType.F32, scale == Scale.NORMAL ? scale.longLength : scale.length);
        Runnable work = () -> {
            for (int round = 0; round < 3; round++) {
                Thread.currentThread().interrupt();
                Expect.same((double) x.length(), x.sub(1).abs().sum(), "an interrupted sum");
                roundTrip(buffers.device, 300, round);
                Expect.that(Thread.interrupted(), "the interrupt is still there");
            }
        };
        CompletableFuture.runAsync(work, Thread.ofPlatform()::start).join();
    }

    private static void noRoom(Buffers buffers) {
        Device device = buffers.device;
        long before = device.bytesInUse();
        long length = device.maxLength(DType.F32) + 1;
        Expect.refusal(
                DeviceMemoryException.class,
                4 * length + " bytes beside the " + before + " in use",
                () -> device.allocate(DType.F32, length));
        roundTrip(device, 300, 1);
        Expect.that(device.bytesInUse() == before, "nothing is left of the refused allocation");
    }

    private static void closing(Buffers buffers) {
        Buffer x = buffers.of(DType.F32, 1, 2, 3, 4);
        Buffer y = buffers.zeros(DType.F32, 4);
        Buffer view = x.slice(1, 2);
        Expr pending = x.add(1);
        x.slice(0, 1).close();
        Expect.same(10, x.sum(), "a buffer whose view was closed");
        x.close();
        x.close();
        List<Runnable> uses =
                List.of(x::sum, x::toFloatArray, view::sum, pending::max, () -> y.assign(pending), () -> x.assign(y));
        uses.forEach(use -> Expect.refusal(IllegalStateException.class, "closed", use));
    }

    private static void closeDuringUse(Buffers buffers, Scale scale) {
        for (int round = 0; round < 5; round++) {
            Buffer x = buffers.zeros(DType.F32, scale.length);
            var running = new CompletableFuture<Void>();
            CompletableFuture<Void> user =
                    CompletableFuture.runAsync(() -> Expect.refusal(IllegalStateException.class, "closed", () -> {
                        while (true) {
                            Expect.same(scale.length, x.add(1).sum(), "a sum that races with close");
                            running.complete(null);
                        }
                    }));
            CompletableFuture.anyOf(running, user).join();
            x.close();
            user.join();
        }
    }

    private static void leaks(Buffers buffers, Scale scale) {
        long before = buffers.device.bytesInUse();
        for (int round = 0; round < scale.rounds; round++) {
            try (Buffer x = buffers.device.allocate(DType.F32, 1 + round % 300)) {
                x.assign(x.add(round));
            }
        }
        Expect.that(buffers.device.bytesInUse() == before, "all memory is back");
    }

    /** Closes a device while threads compute on it. Each call gives its right result or says that the device is closed. */
    static void closeUnderLoad(Device device) {
        var started = new Phaser(THREADS + 1);
        List<CompletableFuture<Void>> users = IntStream.range(0, THREADS)
                .mapToObj(k -> CompletableFuture.runAsync(
                        () -> {
                            try {
                                roundTrip(device, 3000, k);
                            } finally {
                                started.arrive();
                            }
                            Expect.refusal(IllegalStateException.class, "closed", () -> {
                                while (true) {
                                    roundTrip(device, 3000, k);
                                }
                            });
                        },
                        Thread.ofPlatform()::start))
                .toList();
        started.arriveAndAwaitAdvance();
        device.close();
        users.forEach(CompletableFuture::join);
        Expect.that(device.bytesInUse() == 0, "a closed device holds no memory");
    }
}
