package dev.halfulp.internal.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class SharedPoolTest {
    private final SharedPool pool = new SharedPool();
    private final BlockingQueue<String> closed = new LinkedBlockingQueue<>();

    private AutoCloseable resource(String name) {
        return () -> closed.add(name);
    }

    @Test
    void aResourceIsClosedOnlyAfterItsLastUser() throws InterruptedException {
        SharedPool.Lease first = pool.lease("shared", Duration.ZERO);
        SharedPool.Lease second = pool.lease("shared", Duration.ZERO);
        assertSame(first.get(() -> resource("shared")), second.get(() -> resource("again")));
        first.release();
        SharedPool.Lease other = pool.lease("other", Duration.ZERO);
        other.get(() -> resource("other"));
        other.release();
        assertEquals("other", closed.take());
        second.release();
        assertEquals("shared", closed.take());
        assertEquals(List.of(), pool.open());
    }

    @Test
    void anIdleResourceIsTakenAgain() {
        SharedPool.Lease first = pool.lease("key", Duration.ofHours(1));
        AutoCloseable opened = first.get(() -> resource("first"));
        first.release();
        assertSame(opened, pool.lease("key", Duration.ZERO).get(() -> resource("second")));
    }

    @Test
    void afterAFailureToOpenTheNextUserTries() {
        assertThrows(
                IllegalStateException.class,
                () -> pool.lease("key", Duration.ZERO).get(() -> {
                    throw new IllegalStateException("busy");
                }));
        AutoCloseable resource = resource("second");
        assertSame(resource, pool.lease("key", Duration.ZERO).get(() -> resource));
    }
}
