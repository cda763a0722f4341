package dev.halfulp.internal.opencl;

import dev.halfulp.internal.gpu.program.Program;
import dev.halfulp.internal.gpu.program.Region;
import dev.halfulp.internal.gpu.program.Statement;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints a program as OpenCL C. */
public final class OpenClEmitter {
    /** The build options for a device whose own f32 division and square root can round correctly. */
    public static final String EXACT_DIVIDE_OPTIONS = "-cl-fp32-correctly-rounded-divide-sqrt -DHALFULP_EXACT_DIVIDE";

    private static final String PRELUDE = """
        #if defined(__FAST_RELAXED_MATH__) || __FINITE_MATH_ONLY__
        #error halfulp kernels must not be built with fast math
        #endif
        #pragma OPENCL FP_CONTRACT OFF
        #pragma OPENCL EXTENSION cl_khr_fp64 : enable

        """;

    /** The functions that expressions may call. Each is printed only where it is used. */
    private static final List<Map.Entry<String, String>> HELPERS = List.of(
            Map.entry("halfulp_divide(", """
                #ifdef HALFULP_EXACT_DIVIDE
                #define halfulp_divide(a, b) ((a) / (b))
                #else
                #define halfulp_divide(a, b) ((float) ((double) (a) / (double) (b)))
                #endif
                """),
            Map.entry("halfulp_sqrt(", """
                #ifdef HALFULP_EXACT_DIVIDE
                #define halfulp_sqrt(a) sqrt(a)
                #else
                #define halfulp_sqrt(a) ((float) sqrt((double) (a)))
                #endif
                """),
            Map.entry("as_half2(", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"),
            Map.entry("halfulp_dot4(", """
                static int halfulp_dot4(int a, int b, int sum) {
                #if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) \\
                    || defined(__gfx950__) || defined(__gfx1030__) || defined(__gfx1031__) || defined(__gfx1032__)
                  return __builtin_amdgcn_sdot4(a, b, sum, false);
                #elif defined(__GFX11__) || defined(__GFX12__)
                  return __builtin_amdgcn_sudot4(true, a, true, b, sum, false);
                #else
                  int4 products = convert_int4(as_char4(a)) * convert_int4(as_char4(b));
                  return sum + products.x + products.y + products.z + products.w;
                #endif
                }
                """),
            Map.entry("halfulp_mfma(", """
                    static int4 halfulp_mfma(int2 a, int2 b, int4 sums) {
                    #if defined(__gfx908__) || defined(__gfx90a__)
                      sums = __builtin_amdgcn_mfma_i32_16x16x16i8(a.x, b.x, sums, 0, 0, 0);
                      return __builtin_amdgcn_mfma_i32_16x16x16i8(a.y, b.y, sums, 0, 0, 0);
                    #else
                      return __builtin_amdgcn_mfma_i32_16x16x32_i8(as_long(a), as_long(b), sums, 0, 0, 0);
                    #endif
                    }
                    """),
            Map.entry("halfulp_wmma(", """
                    static int8 halfulp_wmma(int4 a, int4 b, int8 sums) {
                      return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, sums, false);
                    }
                    """),
            Map.entry("halfulp_clock(", """
                    static ulong halfulp_clock(void) {
                    #ifdef __AMDGCN__
                      return __builtin_readcyclecounter();
                    #else
                      ulong cycles;
                      __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
                      return cycles;
                    #endif
                    }
                    """),
            // PoCL's own conversions are long routines with branches, which it copies into every use. Clang's are one
            // instruction.
            Map.entry("halfulp_widen(", """
                static float halfulp_widen(ushort bits) {
                #if defined(__F16C__) || defined(__aarch64__)
                  return __builtin_load_halff((__private half *) &bits);
                #else
                  return vload_half(0, (__private half *) &bits);
                #endif
                }
                """),
            // For AMD, LLVM would merge the narrowing into the operation before it. A quotient would then come from a
            // reciprocal, a product would lose the sign of zero, and an fma would skip its rounding to f32.
            Map.entry("halfulp_narrow(", """
                static ushort halfulp_narrow(float value) {
                  ushort bits;
                #ifdef __AMDGCN__
                  __asm__("" : "+v"(value));
                #endif
                #if defined(__F16C__) || defined(__aarch64__)
                  __builtin_store_halff(value, (__private half *) &bits);
                #else
                  vstore_half_rte(value, 0, (__private half *) &bits);
                #endif
                  return bits;
                }
                """));

    private final Program program;
    private final OptionalInt tornadoOffset;
    private final StringBuilder text = new StringBuilder();
    private int depth = 1;

    private OpenClEmitter(Program program, OptionalInt tornadoOffset) {
        this.program = program;
        this.tornadoOffset = tornadoOffset;
    }

    public static String emit(Program program) {
        return new OpenClEmitter(program, OptionalInt.empty()).source();
    }

    /**
     * Prints a program as a prebuilt task of TornadoVM, which passes four arguments of its own first.
     *
     * @param dataOffset how many bytes into each array the elements start
     */
    public static String emitForTornado(Program program, int dataOffset) {
        return new OpenClEmitter(program, OptionalInt.of(dataOffset)).source();
    }

    private String source() {
        declare();
        tornadoOffset.ifPresent(offset ->
                IntStream.range(0, program.pointers()).forEach(pointer -> line("p" + pointer + " += " + offset + ";")));
        print(program.body());
        var source = new StringBuilder(PRELUDE);
        for (Map.Entry<String, String> helper : HELPERS) {
            if (text.indexOf(helper.getKey()) >= 0) {
                source.append(helper.getValue()).append('\n');
            }
        }
        program.foreign().forEach(function -> source.append(function.source()).append('\n'));
        source.append(program.tables().isEmpty() ? "" : tables());
        return source + "__kernel __attribute__((reqd_work_group_size(" + program.groupSize() + ", 1, 1)))\nvoid "
                + program.name() + "(" + String.join(", ", parameters()) + ") {\n" + text + "}\n";
    }

    private List<String> parameters() {
        var parameters = new ArrayList<String>();
        if (tornadoOffset.isPresent()) {
            parameters.addAll(List.of(
                    "__global long *context",
                    "__constant uchar *constants",
                    "__local uchar *locals",
                    "__global int *atomics"));
        }
        for (int pointer = 0; pointer < program.pointers(); pointer++) {
            parameters.add("__global uchar *p" + pointer);
        }
        for (int word = 0; word < program.words(); word++) {
            parameters.add("ulong w" + word);
        }
        return parameters;
    }

    /**
     * Prints all tables as members of one struct, since a device need allow only eight variables in constant memory.
     */
    private String tables() {
        var members = new StringBuilder();
        for (Table table : program.tables()) {
            members.append("  " + CExpressions.typeName(table.type()) + " of_" + table.name() + "[" + table.rows()
                    + "][" + table.columns().size() + "];\n");
        }
        return "__constant struct {\n" + members + "} halfulp_tables = "
                + program.tables().stream()
                        .map(OpenClEmitter::entries)
                        .collect(Collectors.joining("}, {\n", "{{\n", "}};\n\n"));
    }

    private static String entries(Table table) {
        var rows = new StringBuilder();
        for (int row = 0; row < table.rows(); row++) {
            var entries = new StringJoiner(", ", "  {", "},\n");
            for (int column = 0; column < table.columns().size(); column++) {
                entries.add(CExpressions.literal(table.type(), table.bits(row, column)));
            }
            rows.append(entries);
        }
        return rows.toString();
    }

    private void declare() {
        for (Region region : program.regions()) {
            line(qualifier(region) + " " + CExpressions.typeName(region.type()) + " r" + region.id() + "["
                    + region.length() + "] __attribute__((aligned(16)));");
        }
        for (Type type : Type.values()) {
            program.variables().stream()
                    .filter(variable -> variable.type() == type)
                    .map(CExpressions::of)
                    .gather(Gatherers.windowFixed(16))
                    .forEach(names -> line(CExpressions.typeName(type) + " " + String.join(", ", names) + ";"));
        }
    }

    private void print(List<Statement> statements) {
        for (Statement statement : statements) {
            switch (statement) {
                case Statement.Assign assign -> assign(assign.target(), CExpressions.of(assign.value()));
                case Statement.ReadWord read -> assign(read.target(), "w" + read.word());
                case Statement.Query query -> assign(query.target(), builtin(query.builtin()));
                case Statement.Paired paired -> paired(paired);
                case Statement.Load load -> load(load);
                case Statement.LoadRow row -> loadRow(row);
                case Statement.Store store -> store(store);
                case Statement.Atomic atomic -> atomic(atomic);
                case Statement.ByteDot dot ->
                    assign(
                            dot.sum(),
                            "halfulp_dot4(" + CExpressions.of(dot.left()) + ", " + CExpressions.of(dot.right()) + ", "
                                    + CExpressions.of(dot.sum()) + ")");
                case Statement.MatrixProduct product -> matrixProduct(product);
                case Statement.Barrier _ -> line("barrier(CLK_LOCAL_MEM_FENCE);");
                case Statement.If branch -> branch(branch);
                case Statement.While loop -> loop(loop);
                case Statement.Shuffle _ -> throw new IllegalArgumentException("OpenCL 1.2 has no shuffles");
            }
        }
    }

    private static String builtin(Statement.Builtin builtin) {
        return switch (builtin) {
            case THREAD -> "get_local_id(0)";
            case GROUP -> "get_group_id(0)";
            case GROUP_COUNT -> "get_num_groups(0)";
            case CLOCK -> "halfulp_clock()";
        };
    }

    private void load(Statement.Load load) {
        int count = load.targets().size();
        String source = access(load.region(), load.index(), load.displacement(), count);
        if (count == 1) {
            assign(load.targets().getFirst(), source);
            return;
        }
        unpack(load.targets(), CExpressions.typeName(load.region().type()), source);
    }

    /** Sets some variables to the elements of a vector. */
    private void unpack(List<Node.Variable> targets, String type, String source) {
        var parts = new StringBuilder();
        for (int k = 0; k < targets.size(); k++) {
            parts.append(" " + CExpressions.of(targets.get(k)) + " = t.s" + k + ";");
        }
        line("{ " + type + targets.size() + " t = " + source + ";" + parts + " }");
    }

    private void loadRow(Statement.LoadRow load) {
        for (int column = 0; column < load.targets().size(); column++) {
            assign(
                    load.targets().get(column),
                    CExpressions.tableName(load.table()) + "[" + CExpressions.of(load.row()) + "][" + column + "]");
        }
    }

    private void paired(Statement.Paired paired) {
        String carrier = CExpressions.typeName(paired.targets().getFirst().type()) + "2";
        String number = paired.targets().getFirst().type() == Type.F16 ? "half2" : carrier;
        List<String> operands = paired.operands().stream()
                .map(pair -> "as_" + number + "((" + carrier + ") (" + CExpressions.of(pair.getFirst()) + ", "
                        + CExpressions.of(pair.getLast()) + "))")
                .toList();
        String value = switch (paired.op()) {
            case ADD -> String.join(" + ", operands);
            case SUB -> String.join(" - ", operands);
            case MUL -> String.join(" * ", operands);
            default -> "fma(" + String.join(", ", operands) + ")";
        };
        line("{ " + carrier + " t = as_" + carrier + "(" + value + "); "
                + CExpressions.of(paired.targets().getFirst()) + " = t.s0; "
                + CExpressions.of(paired.targets().getLast()) + " = t.s1; }");
    }

    private void matrixProduct(Statement.MatrixProduct product) {
        String operands = Stream.of(product.first(), product.second(), product.sums())
                .map(values -> values.stream()
                        .map(CExpressions::of)
                        .collect(Collectors.joining(", ", "(int" + values.size() + ") (", ")")))
                .collect(Collectors.joining(", "));
        unpack(
                product.sums(),
                "int",
                "halfulp_" + product.unit().name().toLowerCase(Locale.ROOT) + "(" + operands + ")");
    }

    private void store(Statement.Store store) {
        int count = store.values().size();
        String values = store.values().stream().map(CExpressions::of).collect(Collectors.joining(", "));
        String packed = "(" + CExpressions.typeName(store.region().type()) + count + ") (" + values + ")";
        line(access(store.region(), store.index(), store.displacement(), count) + " = " + (count == 1 ? values : packed)
                + ";");
    }

    private void atomic(Statement.Atomic atomic) {
        assign(
                atomic.target(),
                "atomic_" + atomic.op().name().toLowerCase(Locale.ROOT) + "((volatile " + qualifier(atomic.region())
                        + " int *) &" + access(atomic.region(), atomic.index(), 0, 1) + ", (int) "
                        + CExpressions.of(atomic.value()) + ")");
    }

    private static String access(Region region, Node index, int displacement, int count) {
        String pointer = "(" + qualifier(region) + " " + CExpressions.typeName(region.type());
        String base =
                region.space() == Region.Space.GLOBAL ? "(" + pointer + " *) p" + region.id() + ")" : "r" + region.id();
        String at = CExpressions.of(index) + (displacement == 0 ? "" : " + " + displacement);
        return count == 1 ? base + "[" + at + "]" : "*" + pointer + count + " *) (" + base + " + " + at + ")";
    }

    private static String qualifier(Region region) {
        return switch (region.space()) {
            case GLOBAL -> "__global";
            case SHARED -> "__local";
            case PRIVATE -> "__private";
        };
    }

    private void branch(Statement.If branch) {
        line("if (" + CExpressions.of(branch.condition()) + ") {");
        indented(() -> print(branch.then()));
        if (!branch.otherwise().isEmpty()) {
            line("} else {");
            indented(() -> print(branch.otherwise()));
        }
        line("}");
    }

    private void loop(Statement.While loop) {
        if (!loop.mayUnroll()) {
            line("#pragma unroll 1");
        }
        line("for (;;) {");
        indented(() -> {
            print(loop.test());
            line("if (!" + CExpressions.of(loop.condition()) + ") break;");
            print(loop.body());
        });
        line("}");
    }

    private void indented(Runnable lines) {
        depth++;
        lines.run();
        depth--;
    }

    private void assign(Node target, String value) {
        line(CExpressions.of(target) + " = " + value + ";");
    }

    private void line(String line) {
        text.repeat("  ", depth).append(line).append('\n');
    }
}
