package dev.halfulp.internal.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.cost.CostModel;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.toolchain.Tool;
import dev.halfulp.internal.toolchain.Workspace;
import dev.halfulp.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CostModelTest {
    @Test
    void reproducesThePublishedTable() throws IOException {
        List<String> rows = Files.readAllLines(Needs.sharedData("amdgpu-fmul-cost.csv"));
        assertEquals(1 + 114, rows.size());
        for (String row : rows.subList(1, rows.size())) {
            String[] cells = row.toUpperCase(Locale.ROOT).split(",", -1);
            var model = new CostModel(AmdTarget.valueOf(cells[0]), CostModel.Kind.valueOf(cells[1]));
            assertEquals(
                    Long.parseLong(cells[4]),
                    model.cost(Op.MUL, Type.valueOf(cells[2]), Integer.parseInt(cells[3])),
                    row);
        }
    }

    @ParameterizedTest
    @EnumSource(AmdTarget.class)
    void agreesWithLlvm(AmdTarget target) {
        Needs.tools(Tool.OPT);
        for (CostModel.Kind kind : CostModel.Kind.values()) {
            var source = new StringBuilder("define void @f() {\n");
            var expected = new ArrayList<Long>();
            for (Type type : List.of(Type.F16, Type.F32, Type.F64)) {
                for (int width = 1; width <= 70; width++) {
                    String element = type == Type.F16 ? "half" : type == Type.F32 ? "float" : "double";
                    String vector = width == 1 ? element : "<" + width + " x " + element + ">";
                    String suffix = (width == 1 ? "f" : "v" + width + "f") + 8 * type.bytes();
                    source.append(
                            "fadd T undef, undef\nfmul T undef, undef\ncall T @llvm.fma.S(T undef, T undef, T undef)\n"
                                    .replace("T", vector)
                                    .replace("S", suffix));
                    for (Op op : List.of(Op.ADD, Op.MUL, Op.FMA)) {
                        expected.add(new CostModel(target, kind).cost(op, type, width));
                    }
                }
            }
            try (var workspace = new Workspace()) {
                workspace.write("costs.ll", source + "ret void\n}\n");
                String report = workspace.run(
                        Tool.OPT,
                        "-passes=print<cost-model>",
                        "-disable-output",
                        "-mtriple=amdgcn-unknown-amdhsa",
                        "costs.ll",
                        "-cost-kind=" + (kind == CostModel.Kind.SIZE ? "code-size" : "throughput"),
                        "-mcpu=" + (target == AmdTarget.GENERIC ? "" : target.title()),
                        "-mattr=" + (target == AmdTarget.GFX900 ? "+" : "-") + "half-rate-64-ops");
                assertEquals(
                        expected,
                        Pattern.compile("cost of (\\d+)")
                                .matcher(report)
                                .results()
                                .limit(expected.size())
                                .map(cost -> Long.valueOf(cost.group(1)))
                                .toList());
            }
        }
    }
}
