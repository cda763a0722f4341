package dev.halfulp.internal.conformance;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Threads, closing and leaks. */
final class LifetimeCases {
    private LifetimeCases() {}

    static List<Case> all(Scale scale) {
        return List.of(
                new Case("eight threads sum one buffer", buffers -> threads(buffers, scale)),
                new Case("use after close throws", LifetimeCases::closing),
                new Case("close while another thread computes", buffers -> closeDuringUse(buffers, scale)),
                new Case("memory returns after many rounds", buffers -> leaks(buffers, scale)));
    }

    private static void threads(Buffers buffers, Scale scale) {
        Buffer x = buffers.ofBits(DType.F32, Samples.finite(DType.F32, scale.length, 9));
        try (ExecutorService pool = Executors.newFixedThreadPool(8)) {
            List<CompletableFuture<Double>> sums = Stream.generate(() -> CompletableFuture.supplyAsync(x::sum, pool))
                    .limit(8)
                    .toList();
            double expected = x.sum();
            sums.forEach(sum -> Expect.same(expected, sum.join(), "another thread's sum"));
        }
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
}
