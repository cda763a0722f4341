package dev.halfulp.internal.cost;

import dev.halfulp.internal.ir.Op;
import dev.halfulp.internal.ir.Type;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The cost of an operation on a vector. The vector is widened to one that registers hold, or else split; each part takes
 * an instruction for each element or packed pair; and every 256 bits of a longer vector count as one more part.
 */
public record CostModel(AmdTarget target, Kind kind) {
    private static final int FREE_BITS = 256;

    /** What is counted. */
    public enum Kind {
        THROUGHPUT,
        SIZE
    }

    /** Takes {@link Op#ADD}, {@link Op#MUL} or {@link Op#FMA}. */
    public long cost(Op op, Type type, int width) {
        NavigableSet<Integer> legal = legalWidths(type);
        int powerOfTwo = Integer.highestOneBit(2 * width - 1);
        int partWidth = legal.contains(width) ? width : Math.min(powerOfTwo, legal.last());
        long bits = (long) width * type.bytes() * Byte.SIZE;
        long parts = (width <= partWidth ? 1 : powerOfTwo / partWidth)
                + (bits > FREE_BITS ? Math.ceilDiv(bits, FREE_BITS) : 0);
        boolean paired = type == Type.F16 ? target.packsF16 : type == Type.F32 && target.packsF32;
        AmdTarget.Rate rate = type == Type.F64 ? target.f64 : op == Op.FMA ? target.fma : AmdTarget.Rate.FULL;
        return parts * Math.ceilDiv(partWidth, paired ? 2 : 1) * (kind == Kind.SIZE ? rate.size : rate.cycles);
    }

    /** The narrowest width at which an element costs least. */
    public int packWidth(Type type) {
        return Stream.of(1, 2, 4, 8)
                .min(Comparator.comparingDouble(width -> (double) cost(Op.MUL, type, width) / width))
                .orElseThrow();
    }

    private NavigableSet<Integer> legalWidths(Type type) {
        IntStream widths = switch (type) {
            case F16 -> target.packsF16 ? IntStream.of(1, 2, 4, 8, 16, 32) : IntStream.of(1);
            case F32 -> IntStream.concat(IntStream.rangeClosed(1, 12), IntStream.of(16, 32));
            default -> IntStream.of(1, 2, 3, 4, 8, 16);
        };
        return widths.boxed().collect(Collectors.toCollection(TreeSet::new));
    }
}
