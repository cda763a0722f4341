package dev.halfulp.tornado;

import dev.halfulp.Buffer;
import dev.halfulp.DType;
import dev.halfulp.Expr;
import dev.halfulp.internal.bridge.Tracer;
import dev.halfulp.internal.gpu.map.KernelLaunch;
import dev.halfulp.internal.gpu.map.KernelPrograms;
import dev.halfulp.internal.gpu.map.Variant;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Access;
import dev.halfulp.internal.opencl.SignalHandlers;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.tornado.ExactSnapshots;
import dev.halfulp.internal.tornado.Language;
import dev.halfulp.internal.tornado.LaunchWords;
import dev.halfulp.internal.tornado.PrebuiltTask;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import uk.ac.manchester.tornado.api.AccessorParameters;
import uk.ac.manchester.tornado.api.GridScheduler;
import uk.ac.manchester.tornado.api.ImmutableTaskGraph;
import uk.ac.manchester.tornado.api.TaskGraph;
import uk.ac.manchester.tornado.api.TornadoExecutionResult;
import uk.ac.manchester.tornado.api.TornadoTaskGraphInterface;
import uk.ac.manchester.tornado.api.common.PrebuiltTaskPackage;
import uk.ac.manchester.tornado.api.common.TaskPackage;
import uk.ac.manchester.tornado.api.types.arrays.DoubleArray;
import uk.ac.manchester.tornado.api.types.arrays.FloatArray;
import uk.ac.manchester.tornado.api.types.arrays.HalfFloatArray;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;

/**
 * A task graph whose first task computes an expression over TornadoVM arrays, with the bits of every other device.
 *
 * <p>Say where its arrays come from and go to as for any graph, and run it in a {@link GraphChain}. The arrays are
 * {@code FloatArray}s, {@code HalfFloatArray}s or {@code DoubleArray}s of one length, and the output may be an input.
 */
public final class ExactGraph extends TaskGraph {
    private final List<TornadoNativeArray> arrays = new ArrayList<>();
    private final Set<Object> inputsWithNoSource = Collections.newSetFromMap(new IdentityHashMap<>());
    private final PrebuiltTask kernel;
    private final LaunchWords words;
    private final long[] values;
    private final Set<String> sources = new HashSet<>();
    private boolean consumes;
    private boolean hasKernel;

    /** {@return a graph that computes a function of one array} */
    public static ExactGraph of(
            String name, TornadoNativeArray output, TornadoNativeArray x, UnaryOperator<Expr> function) {
        return of(name, output, List.of(x), inputs -> function.apply(inputs.getFirst()));
    }

    /**
     * {@return a graph that computes a function of some arrays, element by element}
     *
     * @throws IllegalArgumentException if the arrays do not match, or the function reduces or rearranges them
     */
    public static ExactGraph of(
            String name,
            TornadoNativeArray output,
            List<? extends TornadoNativeArray> inputs,
            Function<List<Expr>, Expr> function) {
        // The first graph may start TornadoVM, and with it the OpenCL drivers.
        return SignalHandlers.keep(() -> new ExactGraph(name, output, inputs, function));
    }

    private ExactGraph(
            String name,
            TornadoNativeArray output,
            List<? extends TornadoNativeArray> inputs,
            Function<List<Expr>, Expr> function) {
        super(name);
        List<TornadoNativeArray> distinct =
                Stream.concat(inputs.stream(), Stream.of(output)).distinct().toList();
        Tracer.Launch launch = trace(distinct, output, inputs, function);
        Arguments arguments = launch.arguments();
        var pointers = new ArrayList<Integer>();
        for (int k = 0; k < arguments.arrayCount(); k++) {
            TornadoNativeArray array = distinct.get(((Tracer.Placeholder) arguments.memory(k)).serial());
            // TornadoVM never returns from a task that names an array twice.
            if (!arrays.contains(array)) {
                arrays.add(array);
            }
            pointers.add(arrays.indexOf(array));
            if (k < arguments.arrayCount() - 1) {
                inputsWithNoSource.add(array);
            }
        }
        var variant = new Variant(TornadoNativeArray.ARRAY_HEADER % ProgramBuilder.ACCESS_BYTES == 0, pointers);
        values = new KernelLaunch(launch.kernel(), arguments, 0, arguments.length(), Dialect.TORNADO).words;
        words = new LaunchWords(this, values.length, (int) TornadoNativeArray.ARRAY_HEADER);
        arrays.add(words.array());

        // A map is the same program in every language.
        kernel = new PrebuiltTask(this, KernelPrograms.program(launch.kernel(), variant, Dialect.TORNADO), arrays, (int)
                TornadoNativeArray.ARRAY_HEADER);
        kernel.resize(KernelPrograms.mapGroups(launch.kernel(), variant, arguments.length()));
        hasKernel = true;
    }

    private static Tracer.Launch trace(
            List<TornadoNativeArray> distinct,
            TornadoNativeArray output,
            List<? extends TornadoNativeArray> inputs,
            Function<List<Expr>, Expr> function) {
        if (output.getSize() < 1 || output.getSize() > WorkGroups.MAX_LAUNCH) {
            throw new IllegalArgumentException("a graph takes 1 to 2^30 elements, not " + output.getSize());
        }
        List<Tracer.Launch> launches = Tracer.launchesOf(device -> {
            List<Buffer> buffers = distinct.stream()
                    .map(array -> device.allocate(typeOf(array), array.getSize()))
                    .toList();
            List<Expr> arguments = inputs.stream()
                    .<Expr>map(input -> buffers.get(distinct.indexOf(input)))
                    .toList();
            buffers.get(distinct.indexOf(output)).assign(function.apply(arguments));
        });
        Arguments first = launches.getFirst().arguments();
        if (launches.size() > 1
                || launches.getFirst().contraction() != null
                || launches.getFirst().kernel().access().stream().anyMatch(access -> access != Access.DENSE)
                || IntStream.range(0, first.arrayCount())
                        .anyMatch(k -> ((Tracer.Placeholder) first.memory(k)).serial() >= distinct.size())) {
            throw new IllegalArgumentException(
                    "the function of a graph must work element by element on its arguments, with no reduction");
        }
        return launches.getFirst();
    }

    private static DType typeOf(TornadoNativeArray array) {
        return switch (array) {
            case HalfFloatArray _ -> DType.F16;
            case FloatArray _ -> DType.F32;
            case DoubleArray _ -> DType.F64;
            default ->
                throw new IllegalArgumentException("a graph takes arrays of floats, not "
                        + array.getClass().getSimpleName());
        };
    }

    @Override
    public TaskGraph transferToDevice(int mode, Object... objects) {
        Stream.of(objects).forEach(inputsWithNoSource::remove);
        return super.transferToDevice(mode, objects);
    }

    @Override
    public TaskGraph consumeFromDevice(String source, Object... objects) {
        Stream.of(objects).forEach(inputsWithNoSource::remove);
        consumes = true;
        sources.add(source);
        return super.consumeFromDevice(source, objects);
    }

    @Override
    public TaskGraph consumeFromDevice(Object... objects) {
        Stream.of(objects).forEach(inputsWithNoSource::remove);
        consumes = true;
        return super.consumeFromDevice(objects);
    }

    /** Refused: TornadoVM 5.2 would run the first task's kernel in its place. */
    @Override
    public TaskGraph prebuiltTask(String id, String entryPoint, String file, AccessorParameters parameters) {
        if (hasKernel) {
            throw notFirst();
        }
        return super.prebuiltTask(id, entryPoint, file, parameters);
    }

    /** Refused: TornadoVM 5.2 would run the first task's kernel in its place. */
    @Override
    public TaskGraph prebuiltTask(
            String id, String entryPoint, String file, AccessorParameters parameters, int[] atomics) {
        throw notFirst();
    }

    @Override
    public TaskGraph addTask(TaskPackage task) {
        if (task instanceof PrebuiltTaskPackage) {
            throw notFirst();
        }
        return super.addTask(task);
    }

    /** Refused: in any plan but a {@link GraphChain}'s, the kernel would get fast math and no grid. */
    @Override
    public ImmutableTaskGraph snapshot() {
        throw new IllegalStateException(
                "graph " + getTaskGraphName() + " needs its own compiler flags and grid; run it in a GraphChain");
    }

    /** Readies the graph to run after another, or first if that is null. */
    ImmutableTaskGraph join(Language language, GridScheduler scheduler, TaskGraph previous) {
        if (consumes
                && (previous == null || !Set.of(previous.getTaskGraphName()).containsAll(sources))) {
            throw new IllegalArgumentException("graph " + getTaskGraphName()
                    + " can consume arrays only from the graph just before it; have that one consume and persist them");
        }
        kernel.prepare(language, scheduler);
        if (!inputsWithNoSource.isEmpty()) {
            throw new IllegalArgumentException("graph " + getTaskGraphName()
                    + " reads an array that it neither transfers to the device nor consumes from there");
        }
        words.prepare(this, language);
        TornadoTaskGraphInterface own = taskGraphImpl;
        taskGraphImpl = ExactSnapshots.handingOut(ExactSnapshots.copyOf(own));
        try {
            return super.snapshot();
        } finally {
            taskGraphImpl = own;
        }
    }

    /** Runs the graph, by way of its chain's plan. */
    TornadoExecutionResult run(Supplier<TornadoExecutionResult> execution) {
        return words.run(values, execution);
    }

    private IllegalArgumentException notFirst() {
        return new IllegalArgumentException(
                "a prebuilt task must be first in its graph, and " + getTaskGraphName() + " has one already");
    }
}
