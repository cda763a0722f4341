package dev.halfulp.internal.gpu.product;

import dev.halfulp.internal.gpu.device.Driver;
import dev.halfulp.internal.gpu.device.GpuDevice;
import dev.halfulp.internal.gpu.map.KernelLaunch;
import dev.halfulp.internal.gpu.program.Dialect;
import dev.halfulp.internal.gpu.program.WorkGroups;
import dev.halfulp.internal.ir.Contraction;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.spi.Arguments;
import dev.halfulp.internal.spi.Factors;
import dev.halfulp.internal.spi.Memory;
import dev.halfulp.internal.spi.Multiplier;
import java.util.List;

/**
 * The host's side of a {@link ProductProgram}. For a product of integers, it first quantises and packs each factor that
 * is not a {@link CodedMatrix} yet.
 */
public final class GpuProduct implements Multiplier {

    /** The most work-groups that code a factor in one launch. */
    private static final int MOST_CODED = 1 << 18;

    private record Key(String contraction, ProductProgram program) {}

    private final GpuDevice device;
    private final Dialect dialect;
    private final Contraction contraction;
    private final String fingerprint;

    /** {@code dialect} is the device's own, or that without its matrix unit. */
    public GpuProduct(GpuDevice device, Dialect dialect, Contraction contraction) {
        this.device = device;
        this.dialect = dialect;
        this.contraction = contraction;
        this.fingerprint = contraction.fingerprint();
    }

    @Override
    public void run(Factors factors, Arguments epilogue) {
        if (!contraction.order().isInteger()) {
            multiply(factors, epilogue);
            return;
        }
        boolean isCoded = factors.right().isCoded();
        device.inBatch(() -> {
            try (Memory rows = roomFor(factors.left(), factors, factors.rows());
                    Memory columns = isCoded ? null : roomFor(factors.right(), factors, factors.columns())) {
                Factors.Factor left = codeAll(factors, true, rows);
                Factors.Factor right = isCoded ? factors.right() : codeAll(factors, false, columns);
                multiply(
                        new Factors(left, right, factors.batches(), factors.rows(), factors.depth(), factors.columns()),
                        epilogue);
            }
        });
    }

    private void multiply(Factors factors, Arguments epilogue) {
        KernelLaunch launch = ProductFrame.launch(contraction, factors, epilogue, dialect);
        var program = ProductProgram.of(contraction, factors, ProductFrame.variant(launch, factors), dialect);
        GroupShape shape = program.shape();
        long groups = shape.groups(factors);
        // The epilogue of an element may cost as much as a block of terms.
        long ofGroup = (long) shape.rows() * shape.columns() * Math.max(factors.depth(), Contraction.BLOCK);
        long most = Math.clamp(
                device.driver().maxWork() / (contraction.left() == Type.F64 ? Driver.COST_OF_F64 : 1) / ofGroup,
                1,
                WorkGroups.MOST);
        // The launches are of equal size, since a short one at the end would not fill the card.
        long each = Math.ceilDiv(groups, Math.ceilDiv(groups, most));
        for (long first = 0; first < groups; first += each) {
            device.launch(
                    new Key(fingerprint, program),
                    () -> program.program(contraction, dialect),
                    (int) Math.min(each, groups - first),
                    launch.memories,
                    launch.wordsAnd(ProductFrame.words(factors, first, program.words(contraction, factors))));
        }
    }

    @Override
    public long codedBytes(int depth, int columns) {
        return contraction.order().isInteger() ? layout().bytes(1, depth, columns) : 0;
    }

    @Override
    public void code(Factors.Factor right, int depth, int columns, Memory target) {
        launchCoding(
                CodeProgram.of(contraction.right(), right, columns, depth, false), right, 1, depth, columns, target);
    }

    private CodedMatrix layout() {
        return CodedMatrix.of(contraction.left());
    }

    private Memory roomFor(Factors.Factor factor, Factors factors, int lines) {
        return device.allocate(layout().bytes(factor.isShared() ? 1 : factors.batches(), factors.depth(), lines));
    }

    /** Codes every matrix of one factor, and gives the result with the words from one matrix to the next. */
    private Factors.Factor codeAll(Factors factors, boolean isLeft, Memory target) {
        Factors.Factor factor = isLeft ? factors.left() : factors.right();
        int lines = isLeft ? factors.rows() : factors.columns();
        var program = CodeProgram.of(
                isLeft ? contraction.left() : contraction.right(),
                factor,
                lines,
                factors.depth(),
                isLeft && dialect.matrices().isNvidias());
        launchCoding(program, factor, factor.isShared() ? 1 : factors.batches(), factors.depth(), lines, target);
        return new Factors.Factor(
                target, 0, 0, 0, factor.isShared() ? 0 : layout().matrixWords(factors.depth(), lines));
    }

    private void launchCoding(
            CodeProgram program, Factors.Factor factor, int matrices, int depth, int lines, Memory target) {
        long groups = CodeProgram.groups(matrices, depth, lines);
        for (long first = 0; first < groups; first += MOST_CODED) {
            device.launch(
                    program,
                    () -> program.program(dialect),
                    (int) Math.min(MOST_CODED, groups - first),
                    List.of(factor.memory(), target),
                    program.words(factor, depth, lines, first));
        }
    }
}
