package dev.halfulp.internal.tornado;

import java.lang.reflect.Proxy;
import uk.ac.manchester.tornado.api.TornadoTaskGraphInterface;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;

/** A snapshot runs a hidden copy of its graph, which has compiler flags and buffers of its own. This class gets hold of that copy. */
public final class ExactSnapshots {
    /** In place of TornadoVM's defaults for OpenCL, which turn fast math on. No flag can change what our PTX computes. */
    private static final String EXACT_FLAGS = "-cl-std=CL1.2";

    private ExactSnapshots() {}

    /**
     * A copy of a graph that is compiled as the contract needs. Its flags are set directly, since later versions of TornadoVM add those
     * of {@code withCompilerFlags} to their defaults.
     */
    public static TornadoTaskGraphInterface copyOf(TornadoTaskGraphInterface graph) {
        TornadoTaskGraphInterface copy = graph.createImmutableTaskGraph();
        copy.meta().setCompilerFlags(TornadoVMBackendType.OPENCL, EXACT_FLAGS);
        return copy;
    }

    /** A graph whose every snapshot runs the given copy. */
    public static TornadoTaskGraphInterface handingOut(TornadoTaskGraphInterface copy) {
        Class<?>[] types = {TornadoTaskGraphInterface.class};
        return (TornadoTaskGraphInterface) Proxy.newProxyInstance(
                types[0].getClassLoader(),
                types,
                (_, method, arguments) ->
                        method.getName().equals("createImmutableTaskGraph") ? copy : method.invoke(copy, arguments));
    }
}
