package dev.halfulp.testing;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.opentest4j.TestAbortedException;

/** Binds the conformance suite to JUnit. It is generic because the suite's own module is tested with it. */
public final class DeviceTests {
    private DeviceTests() {}

    /** A test for each case. The device is closed after the last. */
    public static <D extends AutoCloseable, C> Stream<DynamicTest> of(
            D device, List<C> cases, Function<C, String> name, BiConsumer<C, D> run) {
        return cases.stream()
                .map(each -> DynamicTest.dynamicTest(name.apply(each), () -> {
                    try {
                        run.accept(each, device);
                    } catch (TestAbortedException e) {
                        throw e;
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError(name.apply(each) + " on " + device + ": " + e, e);
                    }
                }))
                .onClose(() -> assertDoesNotThrow(device::close));
    }
}
