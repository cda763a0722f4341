package dev.halfulp.internal.ptx;

import static dev.halfulp.internal.ptx.PtxInstructions.bits;
import static dev.halfulp.internal.ptx.PtxInstructions.operand;

import dev.halfulp.internal.gpu.program.MatrixUnit;
import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.ProgramBuilder;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a program as PTX. */
public final class PtxEmitter {
    /** Registers that live only within the instructions of one statement. */
    private static final String POINTER = "%address";

    private static final String TEMPORARY = "%t";

    private final Program program;
    private final StringBuilder text = new StringBuilder();
    private int labels;

    private PtxEmitter(Program program) {
        this.program = program;
    }

    public static String emit(Program program, PtxTarget target) {
        return new PtxEmitter(program).source(target);
    }

    /**
     * Prints a program as a prebuilt task of TornadoVM, which adds the header and passes an argument of its own first.
     *
     * <p>There is no {@code .reqntid}. TornadoVM shrinks a group to the size that fills a multiprocessor best, and with that
     * directive the driver often names a size below ours. Without it, the size that it names is never below 256.
     *
     * @param dataOffset how many bytes into each array the elements start
     */
    public static String emitForTornado(Program program, String entry, int dataOffset) {
        if (program.groupSize() > WorkGroups.SIZE) {
            throw new IllegalArgumentException("TornadoVM may shrink a group of " + program.groupSize() + " threads");
        }
        var emitter = new PtxEmitter(program);
        emitter.entry(emitter.foreignWithoutHeader(), entry, List.of("context"));

        return emitter.body(dataOffset);
    }

    /** A program's declarations, which include its tables, and its instructions, which find its pointers in {@code %base0} on. */
    record Parts(String declarations, String instructions) {}

    static Parts parts(Program program) {
        var declarations = new PtxEmitter(program);
        declarations.text.append(declarations.foreignWithoutHeader());
        program.tables().forEach(declarations::table);
        declarations.declare();
        var instructions = new PtxEmitter(program);
        instructions.print(program.body());
        return new Parts(declarations.text.toString(), instructions.text.toString());
    }

    private String foreignWithoutHeader() {
        return foreign().replaceAll("(?m)^\\s*\\.(version|target|address_size).*", "");
    }

    private String source(PtxTarget target) {
        String foreign = foreign();
        // A foreign function's module may need a newer version or target than ours, so its own header is kept.
        if (!foreign.contains(".version")) {
            text.append(".version " + target.version() + "\n.target " + target.name() + "\n.address_size 64\n\n");
        }
        entry(foreign, program.name(), List.of());
        text.append(".reqntid " + program.groupSize() + "\n");
        if (temptsSpills(program)) {
            // Without this ptxas may spill a register, to fit one more group on a multiprocessor.
            text.append(".minnctapersm 1\n");
        }
        return body(0);
    }

    private String foreign() {
        return program.foreign().stream()
                .map(function -> new PtxFunction(function).surroundings)
                .collect(Collectors.joining("\n"));
    }

    /** Prints what the kernel refers to, and its signature. */
    private void entry(String foreign, String name, List<String> unusedParameters) {
        text.append(foreign.isBlank() ? "" : foreign + "\n");
        program.tables().forEach(this::table);
        var parameters = new StringJoiner(",\n", "(\n", "\n)\n");
        unusedParameters.forEach(unused -> parameters.add("  .param .u64 " + unused));
        IntStream.range(0, program.pointers()).forEach(k -> parameters.add("  .param .u64 p" + k));
        IntStream.range(0, program.words()).forEach(k -> parameters.add("  .param .u64 w" + k));
        text.append(".visible .entry " + name + parameters);
    }

    private String body(int dataOffset) {
        text.append("{\n");
        declare();
        for (int pointer = 0; pointer < program.pointers(); pointer++) {
            line("ld.param.u64 %base" + pointer + ", [p" + pointer + "]");
            line("cvta.to.global.u64 %base" + pointer + ", %base" + pointer);
            if (dataOffset != 0) {
                line("add.s64 %base" + pointer + ", %base" + pointer + ", " + dataOffset);
            }
        }
        print(program.body());
        line("ret");
        return text.append("}\n").toString();
    }

    /**
     * Whether ptxas tends to spill for the sake of occupancy. It does in reductions and matrix products, and around the
     * subroutines for the slow cases of division and square root.
     */
    static boolean temptsSpills(Program program) {
        return program.prefersRegisters() || temptsSpills(program.body());
    }

    private static boolean temptsSpills(List<Statement> statements) {
        return statements.stream().anyMatch(statement -> switch (statement) {
            case Statement.Assign(Node.Variable target, Node.Apply value) ->
                target.type().isFloat() && (value.op() == Op.DIV || value.op() == Op.SQRT);
            case Statement.Shuffle _, Statement.MatrixProduct _ -> true;
            case Statement.If branch -> temptsSpills(branch.then()) || temptsSpills(branch.otherwise());
            case Statement.While loop -> temptsSpills(loop.body());
            default -> false;
        });
    }

    /** Rows are padded to a power of two, so that a thread can fetch one in a single load. */
    private static int paddedColumns(Table table) {
        return Integer.highestOneBit(2 * table.columns().size() - 1);
    }

    /** Tables lie in global memory: the constant cache would serve a warp's different rows one after another. */
    private void table(Table table) {
        var rows = new StringJoiner(",\n  ", "{\n  ", "\n};\n\n");
        for (int row = 0; row < table.rows(); row++) {
            var entries = new StringJoiner(", ");
            for (int column = 0; column < paddedColumns(table); column++) {
                entries.add("0x" + Long.toHexString(column < table.columns().size() ? table.bits(row, column) : 0));
            }
            rows.add(entries.toString());
        }
        text.append(".global .align 16 ." + bits(table.type()) + " table_" + table.name() + "["
                + table.rows() * paddedColumns(table) + "] = " + rows);
    }

    private void declare() {
        for (Type type : Type.values()) {
            line(".reg ." + bits(type) + " " + PtxInstructions.registerPrefix(type) + "<"
                    + program.variables().size() + ">");
        }
        line(".reg .b64 " + POINTER + ", %spare, %base<" + program.pointers() + ">");
        line(".reg .b32 " + TEMPORARY + "<4>");
        for (Region region : program.regions()) {
            line("." + space(region) + " .align 16 ." + bits(region.type()) + " region" + region.id() + "["
                    + region.length() + "]");
        }
    }

    private void print(List<Statement> statements) {
        for (Statement statement : statements) {
            switch (statement) {
                case Statement.Assign assign -> assign(assign.target(), assign.value());
                case Statement.ReadWord read ->
                    line("ld.param.u64 " + operand(read.target()) + ", [w" + read.word() + "]");
                case Statement.Query query -> query(query);
                case Statement.Paired paired -> paired(paired);
                case Statement.Load load -> load(load);
                case Statement.LoadRow row -> loadRow(row);
                case Statement.Store store -> store(store);
                case Statement.Atomic atomic -> atomic(atomic);
                case Statement.ByteDot dot ->
                    line("dp4a.s32.s32 " + operand(dot.sum()) + ", " + operand(dot.left()) + ", " + operand(dot.right())
                            + ", " + operand(dot.sum()));
                case Statement.MatrixProduct product -> matrixProduct(product);
                case Statement.Shuffle shuffle -> shuffle(shuffle);
                case Statement.Barrier _ -> line("bar.sync 0");
                case Statement.If branch -> branch(branch);
                case Statement.While loop -> loop(loop);
            }
        }
    }

    private void assign(Node target, Node value) {
        switch (value) {
            case Node.Apply apply ->
                PtxInstructions.apply(target, apply, TEMPORARY + 0).forEach(this::line);
            case Node.Foreign call -> call(target, call);
            default -> line(PtxInstructions.move(target, value));
        }
    }

    private void call(Node target, Node.Foreign call) {
        List<String> arguments =
                call.operands().stream().map(PtxInstructions::operand).toList();
        text.append(new PtxFunction(call.function()).inline(operand(target), arguments, "call" + labels++));
    }

    private void loadRow(Statement.LoadRow load) {
        Table table = load.table();
        int bytes = table.type().bytes();
        line("mov.u64 " + POINTER + ", table_" + table.name());
        offset(POINTER, load.row(), bytes * paddedColumns(table));
        int step = Math.min(paddedColumns(table), ProgramBuilder.ACCESS_BYTES / bytes);
        for (int from = 0; from < load.targets().size(); from += step) {
            List<String> registers = IntStream.range(from, from + step)
                    .mapToObj(column -> column < load.targets().size()
                            ? operand(load.targets().get(column))
                            : bytes == Long.BYTES ? "%spare" : TEMPORARY + column % step)
                    .toList();
            line("ld.global.nc" + (step > 1 ? ".v" + step : "") + "." + bits(table.type()) + " " + vector(registers)
                    + ", [" + POINTER + "+" + bytes * from + "]");
        }
    }

    private void paired(Statement.Paired paired) {
        var operands = new StringBuilder();
        for (int k = 0; k < paired.operands().size(); k++) {
            line("mov.b32 " + TEMPORARY + k + ", " + pair(paired.operands().get(k), 0));
            operands.append(", " + TEMPORARY + k);
        }
        line(paired.op().name().toLowerCase(Locale.ROOT) + ".rn.f16x2 %t3" + operands);
        line("mov.b32 " + pair(paired.targets(), 0) + ", %t3");
    }

    private void matrixProduct(Statement.MatrixProduct product) {
        String shape = product.unit() == MatrixUnit.MMA_8X8 ? "m8n8k16" : "m16n8k32";
        line(Stream.of(product.sums(), product.first(), product.second(), product.sums())
                .map(values -> "{" + String.join(", ", carriers(values)) + "}")
                .collect(Collectors.joining(", ", "mma.sync.aligned." + shape + ".row.col.s32.s8.s8.s32 ", "")));
    }

    private void query(Statement.Query query) {
        String register = switch (query.builtin()) {
            case THREAD -> "%tid.x";
            case GROUP -> "%ctaid.x";
            case GROUP_COUNT -> "%nctaid.x";
            case CLOCK -> "%clock64";
        };
        line("mov.u" + 8 * query.target().type().bytes() + " " + operand(query.target()) + ", " + register);
    }

    private void load(Statement.Load load) {
        String address = locate(load.region(), load.index(), load.displacement());
        List<String> registers = carriers(load.targets());
        line("ld." + access(load.region(), load.targets()) + " " + vector(registers) + ", " + address);
        for (int k = 0; inPairs(load.targets()) && k < registers.size(); k++) {
            line("mov.b32 " + pair(load.targets(), k) + ", " + registers.get(k));
        }
    }

    private void store(Statement.Store store) {
        String address = locate(store.region(), store.index(), store.displacement());
        List<String> registers = carriers(store.values());
        for (int k = 0; inPairs(store.values()) && k < registers.size(); k++) {
            line("mov.b32 " + registers.get(k) + ", " + pair(store.values(), k));
        }
        line("st." + access(store.region(), store.values()) + " " + address + ", " + vector(registers));
    }

    private void atomic(Statement.Atomic atomic) {
        String address = locate(atomic.region(), atomic.index(), 0);
        // ptxas merges a warp's additions of 1 to the same address into one only if they are unsigned.
        String operation = atomic.op() == Op.ADD ? ".add.u32 " : ".max.s32 ";
        line("atom." + space(atomic.region()) + operation + operand(atomic.target()) + ", " + address + ", "
                + operand(atomic.value()));
    }

    /** An access has at most four parts, so halves travel two to a word. */
    private static boolean inPairs(List<Node.Variable> values) {
        return values.size() > 1 && values.getFirst().type() == Type.F16;
    }

    private static List<String> carriers(List<Node.Variable> values) {
        return inPairs(values)
                ? IntStream.range(0, values.size() / 2)
                        .mapToObj(k -> TEMPORARY + k)
                        .toList()
                : values.stream().map(PtxInstructions::operand).toList();
    }

    private static String pair(List<Node.Variable> values, int k) {
        return vector(List.of(operand(values.get(2 * k)), operand(values.get(2 * k + 1))));
    }

    private static String vector(List<String> registers) {
        return registers.size() == 1 ? registers.getFirst() : "{" + String.join(", ", registers) + "}";
    }

    private static String access(Region region, List<Node.Variable> values) {
        int parts = carriers(values).size();
        return space(region) + (parts > 1 ? ".v" + parts : "") + "." + "b"
                + (inPairs(values) ? Integer.SIZE : 8 * region.type().bytes());
    }

    private static String space(Region region) {
        return switch (region.space()) {
            case GLOBAL -> "global";
            case SHARED -> "shared";
            case PRIVATE -> "local";
        };
    }

    private String locate(Region region, Node index, int displacement) {
        if (region.space() == Region.Space.GLOBAL) {
            offset("%base" + region.id(), index, region.type().bytes());
        } else {
            line("mov.u64 " + POINTER + ", region" + region.id());
            offset(POINTER, index, region.type().bytes());
        }
        return "[" + POINTER
                + (displacement == 0 ? "" : "+" + displacement * region.type().bytes()) + "]";
    }

    private void offset(String base, Node index, int stride) {
        String multiply = index.type() == Type.I64 ? "mad.lo.s64 " : "mad.wide.u32 ";
        line(multiply + POINTER + ", " + operand(index) + ", " + stride + ", " + base);
    }

    private void shuffle(Statement.Shuffle shuffle) {
        if (shuffle.value().type().bytes() == Integer.BYTES) {
            shuffleWord(operand(shuffle.target()), operand(shuffle.value()), shuffle.distance());
            return;
        }
        line("mov.b64 {%t0, %t1}, " + operand(shuffle.value()));
        shuffleWord("%t2", "%t0", shuffle.distance());
        shuffleWord("%t3", "%t1", shuffle.distance());
        line("mov.b64 " + operand(shuffle.target()) + ", {%t2, %t3}");
    }

    private void shuffleWord(String target, String value, int distance) {
        line("shfl.sync.bfly.b32 " + target + ", " + value + ", " + distance + ", 31, 0xffffffff");
    }

    private void branch(Statement.If branch) {
        String otherwise = label();
        line("@!" + operand(branch.condition()) + " bra " + otherwise);
        print(branch.then());
        if (branch.otherwise().isEmpty()) {
            place(otherwise);
            return;
        }
        String end = label();
        line("bra " + end);
        place(otherwise);
        print(branch.otherwise());
        place(end);
    }

    private void loop(Statement.While loop) {
        String start = label();
        String end = label();
        place(start);
        if (!loop.mayUnroll()) {
            line(".pragma \"nounroll\"");
        }
        print(loop.test());
        line("@!" + operand(loop.condition()) + " bra " + end);
        print(loop.body());
        line("bra " + start);
        place(end);
    }

    private String label() {
        return "$L" + labels++;
    }

    private void place(String label) {
        text.append(label).append(":\n");
    }

    private void line(String instruction) {
        text.append("  ").append(instruction).append(";\n");
    }
}
