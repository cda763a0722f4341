package dev.halfulp.internal.gpu.program;

import dev.halfulp.internal.cost.AmdTarget;
import dev.halfulp.internal.cost.CostModel;
import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a target can do, as far as the schedules care.
 *
 * @param shuffles whether threads can exchange values within warps of 32
 * @param fixedArguments whether a launch can change neither parameters passed by value nor name a buffer twice
 * @param paired the types of which one instruction adds or multiplies two
 * @param byteDots whether one instruction adds up four products of bytes
 * @param matrices what multiplies matrices of bytes
 */
public record Dialect(
        boolean shuffles, boolean fixedArguments, Set<Type> paired, boolean byteDots, MatrixUnit matrices) {
    public static final Dialect PTX = new Dialect(true, false, Set.of(Type.F16), true, MatrixUnit.MMA_16X8);
    public static final Dialect OPENCL = new Dialect(false, false, Set.of(), false);
    public static final Dialect TORNADO = new Dialect(false, true, Set.of(), false);

    /** TornadoVM's PTX back end picks the architecture, which may have neither paired f16 arithmetic nor dp4a. */
    public static final Dialect TORNADO_PTX = new Dialect(true, true, Set.of(), false);

    /** A dialect with no matrix unit. */
    public Dialect(boolean shuffles, boolean fixedArguments, Set<Type> paired, boolean byteDots) {
        this(shuffles, fixedArguments, paired, byteDots, MatrixUnit.NONE);
    }

    public Dialect with(MatrixUnit unit) {
        return new Dialect(shuffles, fixedArguments, paired, byteDots, unit);
    }

    /** OpenCL on a card with a name such as {@code gfx90a:sramecc+}. */
    public static Dialect ofAmd(String device) {
        return of(AmdTarget.like(device)).with(MatrixUnit.ofAmd(device));
    }

    /** OpenCL, packed as the cost model advises. */
    public static Dialect of(AmdTarget target) {
        var model = new CostModel(target, CostModel.Kind.THROUGHPUT);
        return new Dialect(
                false,
                false,
                Stream.of(Type.F16, Type.F32)
                        .filter(type -> model.packWidth(type) == 2)
                        .collect(Collectors.toSet()),
                target != AmdTarget.GENERIC);
    }

    /** The dialect of the same target under TornadoVM. */
    public Dialect withFixedArguments() {
        return new Dialect(shuffles, true, paired, byteDots, matrices);
    }

    /** Whether an operation has a form on pairs that keeps its bits. */
    boolean pairs(Node node) {
        return node instanceof Node.Apply apply
                && paired.contains(apply.type())
                && Set.of(Op.ADD, Op.SUB, Op.MUL, Op.FMA).contains(apply.op());
    }
}
