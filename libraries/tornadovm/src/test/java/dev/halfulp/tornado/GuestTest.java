package dev.halfulp.tornado;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.tornado.TornadoProvider;
import dev.halfulp.testing.HostProgram;
import dev.halfulp.testing.Subprocess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.enums.DataTransferMode;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;

/** The JVM keeps its signal handlers, whichever of our calls is the first to start TornadoVM. */
class GuestTest {
    @ParameterizedTest
    @ValueSource(classes = {AsDevice.class, AsGraph.class})
    void theJvmKeepsItsSignalHandlers(Class<?> program, @TempDir Path emptyCache) {
        HostProgram.assertSurvived(Subprocess.java(
                Map.of("POCL_CACHE_DIR", emptyCache.toString()),
                List.of("@" + System.getenv("TORNADOVM_HOME") + "/tornado-argfile"),
                program));
    }

    static final class AsDevice {
        private AsDevice() {}

        static void main() throws InterruptedException {
            var host = new HostProgram();
            new TornadoProvider().devices();
            host.checkAfter("listing");
            try (Device device = Device.open("tornado:0")) {
                host.checkAfter("opening");
                assertEquals(10, device.upload(new float[] {1, 3}).mul(2).add(1).sum());
                host.checkAfter("building");
            }
            host.checkAfter("closing");
            host.finish();
        }
    }

    static final class AsGraph {
        private AsGraph() {}

        static void main() throws InterruptedException {
            var host = new HostProgram();
            FloatArray x = FloatArray.fromElements(1, 3);
            TaskGraph graph = ExactGraph.of("exact", x, x, v -> v.mul(2))
                    .transferToDevice(DataTransferMode.EVERY_EXECUTION, x)
                    .transferToHost(DataTransferMode.EVERY_EXECUTION, x);
            host.checkAfter("making a graph");
            try (var chain = new GraphChain(graph)) {
                host.checkAfter("chaining");
                chain.execute();
                assertEquals(6, x.get(1));
                host.checkAfter("building");
            }
            host.checkAfter("closing");
            host.finish();
        }
    }
}
