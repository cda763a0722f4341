package dev.halfulp.simulator;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** A library of native function pointers that stands in for the CUDA driver, so that the real FFM code runs against it. */
public final class SimulatedDriver implements SymbolLookup {
    private static final Pattern NEEDS_NO_CONTEXT = Pattern.compile("cu(Init|Driver|GetError|Device|CtxPush).*");
    private static final Pattern RELEASES = Pattern.compile("cu(CtxPop|.*(Free|Destroy|Unload|Release)).*");
    private static final int UNKNOWN_ERROR = 999;

    private final DriverFunctions functions = new DriverFunctions();
    private final Map<String, Optional<MemorySegment>> stubs = new ConcurrentHashMap<>();
    private final List<String> complaints = new ArrayList<>();
    private int callsUntilFailure = -1;
    private int plannedStatus;
    private int calls;
    private int stickyStatus;
    private boolean destroyed;

    @Override
    public Optional<MemorySegment> find(String name) {
        return stubs.computeIfAbsent(
                name,
                _ -> Arrays.stream(DriverFunctions.class.getDeclaredMethods())
                        .filter(method ->
                                name.startsWith("cu") && method.getName().equals(name))
                        .findFirst()
                        .map(this::stub));
    }

    /**
     * Makes a later call fail, counting from 0. One that gives something back does that all the same, since what it reports
     * is an earlier failure. Making the context current fails only when that has been destroyed.
     */
    public synchronized void failCall(int index, int status) {
        callsUntilFailure = index;
        plannedStatus = status;
    }

    /** Recovers from any failure, as a new process would. */
    public synchronized void reset() {
        stickyStatus = 0;
        destroyed = false;
    }

    /** Whether the call of {@link #failCall} is still to come. */
    public synchronized boolean failureIsPending() {
        return callsUntilFailure >= 0;
    }

    /** The reason for each call that has been refused. */
    public synchronized List<String> complaints() {
        return List.copyOf(complaints);
    }

    /** Zero once everything has been given back. */
    public synchronized long resourcesHeld() {
        return functions.resourcesHeld();
    }

    public synchronized int modulesLoaded() {
        return functions.modulesLoaded;
    }

    /** The different texts of the modules that have been loaded. */
    public synchronized List<String> texts() {
        return List.copyOf(functions.texts);
    }

    public synchronized long modulesHeld() {
        return functions.modulesHeld();
    }

    public synchronized void claimVersion(int version) {
        functions.driverVersion = version;
    }

    /** How often the host has waited for a stream or an event. */
    public synchronized int waits() {
        return functions.waits;
    }

    /** How often the driver has been called, for anything. */
    public synchronized int calls() {
        return calls;
    }

    /** The kernels that have been started, alone or in a graph. */
    public synchronized int launches() {
        return functions.launches;
    }

    @SuppressWarnings("restricted")
    private MemorySegment stub(Method method) {
        Map<Class<?>, MemoryLayout> layouts =
                Map.of(MemorySegment.class, ADDRESS, byte.class, JAVA_BYTE, int.class, JAVA_INT, long.class, JAVA_LONG);
        var descriptor = FunctionDescriptor.of(
                JAVA_INT,
                Arrays.stream(method.getParameterTypes()).map(layouts::get).toArray(MemoryLayout[]::new));
        try {
            MethodHandle target = MethodHandles.lookup()
                    .bind(this, "dispatch", MethodType.methodType(int.class, Method.class, Object[].class))
                    .bindTo(method)
                    .asCollector(Object[].class, method.getParameterCount())
                    .asType(descriptor.toMethodType());
            return Linker.nativeLinker().upcallStub(target, descriptor, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(method.getName(), e);
        }
    }

    /** Nothing may be thrown across the native boundary, so every failure becomes a status. */
    synchronized int dispatch(Method method, Object[] arguments) {
        calls++;
        String name = method.getName();
        boolean pushes = name.startsWith("cuCtxPush");
        boolean releases = RELEASES.matcher(name).matches();
        boolean planned = !name.startsWith("cuGetError") && callsUntilFailure >= 0 && callsUntilFailure-- == 0;
        if (pushes && (planned || destroyed)) {
            destroyed = true;
            functions.destroyContext();
            return refuse(name, new Fault(Fault.CONTEXT_IS_DESTROYED, "the context is destroyed"));
        } else if (planned && !releases) {
            return refuse(name, new Fault(plannedStatus, "a planned failure"));
        } else if (stickyStatus != 0 && !pushes && !releases && !name.startsWith("cuGetError")) {
            return stickyStatus;
        }
        try {
            if (!NEEDS_NO_CONTEXT.matcher(name).matches()) {
                functions.requireContext();
            }
            method.invoke(functions, arguments);
            return planned ? plannedStatus : 0;
        } catch (InvocationTargetException e) {
            return refuse(name, e.getCause());
        } catch (ReflectiveOperationException | RuntimeException e) {
            return refuse(name, e);
        }
    }

    private int refuse(String function, Throwable cause) {
        int status = cause instanceof Fault fault ? fault.status : UNKNOWN_ERROR;
        complaints.add(function + ": " + cause);
        stickyStatus = status >= Fault.ILLEGAL_ADDRESS && status <= Fault.LAUNCH_FAILED ? status : 0;
        return status;
    }
}
