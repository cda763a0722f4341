package dev.halfulp.internal.bench.machine;

import dev.halfulp.DType;
import dev.halfulp.internal.bench.Candidate;
import dev.halfulp.internal.bench.Contender;
import dev.halfulp.internal.bench.Contenders;
import dev.halfulp.internal.bench.OrdinaryInputs;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Graphs;
import dev.halfulp.internal.ir.Interpreter;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.report.Report;
import dev.halfulp.internal.report.Section;
import dev.halfulp.internal.toolchain.ControlFlow;
import dev.halfulp.internal.toolchain.MachineCode;
import dev.halfulp.internal.toolchain.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Counts the instructions, registers and spills of a kernel that makes one call for each thread. */
public final class StaticSuite {
    private static final String NAME = "halfulp_call";
    private static final int SAMPLES = 200_000;

    /** Instructions beyond those of a kernel that only loads and stores. */
    record Count(int common, int rare, int registers, int spilledBytes) {}

    private final Map<List<Object>, ControlFlow> copies = new ConcurrentHashMap<>();

    public Report run(List<MathFunction> functions, List<Candidate> candidates) {
        var section = Section.of(
                "static",
                "Machine code of one call",
                "Instructions beyond a kernel that only loads and stores. The common path is the shortest way through the code, and rare is"
                        + " the rest. The share is that of " + SAMPLES
                        + " seeded ordinary inputs that take no rare branch.",
                "function",
                "target",
                "contender",
                "common",
                "rare",
                "registers",
                "spilled bytes",
                "percent common",
                "note");
        for (MathFunction function : functions) {
            for (Architecture target : Architecture.values()) {
                var contenders = new ArrayList<Contender>(Contenders.ours(function));
                contenders.add(target.vendor(function));
                candidates.stream()
                        .map(Candidate::asSource)
                        .filter(candidate -> candidate.isPtx() == (target == Architecture.SM_90))
                        .forEach(candidate -> contenders.add(candidate.contender(function, DType.F32)));
                contenders.parallelStream()
                        .map(contender -> row(function, target, contender))
                        .forEachOrdered(row -> row.accept(section));
            }
        }
        return new Report(
                "none",
                "compiled for sm_90 by ptxas and for gfx90a by clang; nothing was run",
                List.of(section, ProductLoops.section(), ModelCounts.section()),
                true);
    }

    private Consumer<Section> row(MathFunction function, Architecture target, Contender contender) {
        if (!(contender instanceof Contender.Inlined inlined)) {
            return section -> section.addNote(
                    ((Contender.Absent) contender).reason(), function.cName(), target.title(), contender.name());
        }
        try {
            Count count = count(inlined.routine(), target);
            Object share = contender instanceof Contender.Ours
                    ? 100 * commonShare(function, inlined.routine())
                    : Section.ABSENT;
            return section -> section.add(
                    function.cName(),
                    target.title(),
                    contender.name(),
                    count.common(),
                    count.rare(),
                    count.registers(),
                    count.spilledBytes(),
                    share,
                    Section.ABSENT);
        } catch (ToolException e) {
            return section -> section.addNote(
                    e.getMessage().replaceAll("\\s+", " "), function.cName(), target.title(), contender.name());
        }
    }

    Count count(Routine function, Architecture target) {
        int arity = function.inputs().size();
        ControlFlow copy = copies.computeIfAbsent(
                List.of(target, arity),
                _ -> new ControlFlow(
                        target.compile(program(Routine.of(Type.F32, arity, List::getFirst), target)), NAME));
        MachineCode code = target.compile(program(function, target));
        var flow = new ControlFlow(code, NAME);
        int common = flow.shortestPath();
        return new Count(
                common - copy.shortestPath(), flow.instructions().size() - common, code.registers(), code.stackBytes());
    }

    /** The last argument is stored too, so that the copy loads as much as the call does. */
    private static Program program(Routine function, Architecture target) {
        int arity = function.inputs().size();
        var code = new ProgramBuilder(target.dialect(), WorkGroups.SIZE, 2 * arity, 0);
        Node index = code.globalThread();
        List<Node.Variable> arguments = IntStream.range(0, arity)
                .mapToObj(k -> code.load(Region.global(k, Type.F32), index, 1).getFirst())
                .toList();
        code.store(Region.global(arity, Type.F32), index, List.of(function.call(arguments.toArray(new Node[0]))));
        if (arity > 1) {
            code.store(Region.global(arity + 1, Type.F32), index, List.of(arguments.getLast()));
        }
        return code.build(NAME);
    }

    static double commonShare(MathFunction function, Routine routine) {
        Routine flat = routine.inlined();
        Optional<Node> anyRare = Graphs.inOrder(flat.outputs(), Node::commonOperands).stream()
                .flatMap(node -> node instanceof Node.Rare rare ? Stream.of(rare.condition()) : Stream.<Node>empty())
                .reduce(Node::or);
        var interpreter = new Interpreter(flat.withOutputs(List.of(anyRare.orElse(new Node.Constant(Type.BOOL, 0)))));
        float[][] arguments = {
            OrdinaryInputs.of(function).sample(0, SAMPLES),
            OrdinaryInputs.of(function).sample(1, SAMPLES)
        };
        long rare = IntStream.range(0, SAMPLES)
                .mapToLong(i -> {
                    interpreter.evaluate(argument -> Type.F32.encode(arguments[argument][i]), _ -> 0);
                    return interpreter.output(0);
                })
                .sum();
        return 1 - (double) rare / SAMPLES;
    }
}
