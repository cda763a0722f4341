package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import java.util.List;

/**
 * A GPU kernel. Its parameters are its pointers, then its 64-bit words.
 *
 * @param variables every variable, in the order of their ids
 * @param regions every region that is not global
 */
public record Program(
        String name,
        int groupSize,
        int pointers,
        int words,
        List<Node.Variable> variables,
        List<Region> regions,
        List<Table> tables,
        List<ForeignFunction> foreign,
        List<Statement> body) {}
