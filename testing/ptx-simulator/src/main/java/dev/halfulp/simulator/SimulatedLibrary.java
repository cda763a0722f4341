package dev.halfulp.simulator;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A stand-in for {@code libcuda.so.1} that native code can link to, as TornadoVM's PTX and CUDA back ends do. It is a library of C
 * functions that each hand their arguments to {@link TornadoFunctions}.
 */
@SuppressWarnings("restricted")
public final class SimulatedLibrary {
    private static final List<Method> FUNCTIONS = Arrays.stream(TornadoFunctions.class.getDeclaredMethods())
            .filter(method -> method.getName().startsWith("cu"))
            .sorted(Comparator.comparing(Method::getName))
            .toList();

    private static final Pattern NEEDS_NO_CONTEXT = Pattern.compile(
            "cu(Init|Driver|GetError|GetExport|Device|Ctx(Create|Get|Set|Destroy)|.*(Destroy|Unload|FreeHost)).*");

    private static final int UNKNOWN_ERROR = 999;

    private final TornadoFunctions functions = new TornadoFunctions();
    private final List<String> complaints = new ArrayList<>();
    private int stickyStatus;

    /** The library's C source. Link it with the name {@code libcuda.so.1}, so that the loader takes it for the driver. */
    public static String source() {
        var text = new StringBuilder("int (*simulate)(int, long *);\n");
        for (int index = 0; index < FUNCTIONS.size(); index++) {
            Method function = FUNCTIONS.get(index);
            List<String> names = IntStream.range(0, function.getParameterCount())
                    .mapToObj(k -> "a" + k)
                    .toList();
            String parameters = names.stream().map(name -> "long " + name).collect(Collectors.joining(", "));
            text.append("int " + function.getName() + "(" + parameters + ") { long all[] = {" + String.join(", ", names)
                    + "}; return simulate(" + index + ", all); }\n");
        }
        return text.toString();
    }

    /** Loads the compiled library. This must come before anything else in the process asks for the driver. */
    public SimulatedLibrary(Path library) throws ReflectiveOperationException {
        MethodHandle target = MethodHandles.lookup()
                .bind(this, "dispatch", MethodType.methodType(int.class, int.class, MemorySegment.class));
        MemorySegment stub = Linker.nativeLinker()
                .upcallStub(target, FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS), Arena.global());
        SymbolLookup.libraryLookup(library, Arena.global())
                .findOrThrow("simulate")
                .reinterpret(ADDRESS.byteSize())
                .set(ADDRESS, 0, stub);
    }

    /** The reason for each call that has been refused. */
    public synchronized List<String> complaints() {
        return List.copyOf(complaints);
    }

    /** The different texts that have been loaded. A real driver compiles each once, and finds it in its cache after that. */
    public synchronized List<String> textsCompiled() {
        return List.copyOf(functions.texts);
    }

    /** Claims compute capability 9.1, for which NVRTC has no machine code, so that the interpreter is given its PTX. */
    public synchronized void claimUnknownCard() {
        functions.minorCapability = 1;
    }

    /** Makes launches fail, with an error that does not lose the card, or work again. */
    public synchronized void refuseLaunches(boolean refuse) {
        functions.refusesLaunches = refuse;
    }

    /** Limits the card's memory to this many bytes in all, as when another process takes the rest. */
    public synchronized void limitMemory(long bytes) {
        functions.capacity = bytes;
    }

    /** Loses the card, as a fault in a kernel does. */
    public synchronized void loseCard() {
        stickyStatus = Fault.ILLEGAL_ADDRESS;
    }

    /** Nothing may be thrown across the native boundary, so every failure becomes a status. */
    synchronized int dispatch(int index, MemorySegment words) {
        Method function = FUNCTIONS.get(index);
        long[] values = words.reinterpret((long) function.getParameterCount() * Long.BYTES)
                .toArray(JAVA_LONG);
        Object[] arguments = IntStream.range(0, values.length)
                .mapToObj(k ->
                        function.getParameterTypes()[k] == int.class ? (Object) (int) values[k] : (Object) values[k])
                .toArray();
        try {
            if (!NEEDS_NO_CONTEXT.matcher(function.getName()).matches()) {
                if (stickyStatus != 0) {
                    return stickyStatus;
                }
                functions.requireContext();
            }
            return function.invoke(functions, arguments) instanceof Integer status ? status : 0;
        } catch (InvocationTargetException e) {
            return refuse(function, e.getCause());
        } catch (ReflectiveOperationException | RuntimeException e) {
            return refuse(function, e);
        }
    }

    private int refuse(Method function, Throwable cause) {
        int status = cause instanceof Fault fault ? fault.status : UNKNOWN_ERROR;
        complaints.add(function.getName() + ": " + cause);
        if (status >= Fault.ILLEGAL_ADDRESS) {
            stickyStatus = status;
        }
        return status;
    }
}
