package dev.halfulp.internal.bench.throughput;

import dev.halfulp.internal.bench.HostWorkload;
import dev.halfulp.internal.bench.Specialized;
import java.lang.invoke.MethodHandles;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The loop of a hand-written reduction. It is loaded once for each step, which the JIT then inlines. */
public final class ReductionLoop implements HostWorkload.Loop {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final List<?> CONSTANTS = Specialized.constants(MethodHandles.lookup());
    private static final HandLoops.Step STEP = (HandLoops.Step) CONSTANTS.getFirst();
    private static final boolean LARGEST = (Boolean) CONSTANTS.getLast();

    @Override
    public void run(float[] x, float[] y, float[] result) {
        FloatVector a = FloatVector.zero(SPECIES);
        FloatVector b = a;
        FloatVector c = a;
        FloatVector d = a;
        int lanes = SPECIES.length();
        for (int i = 0; i < x.length; i += 4 * lanes) {
            a = STEP.apply(a, FloatVector.fromArray(SPECIES, x, i), FloatVector.fromArray(SPECIES, y, i));
            b = STEP.apply(
                    b, FloatVector.fromArray(SPECIES, x, i + lanes), FloatVector.fromArray(SPECIES, y, i + lanes));
            c = STEP.apply(
                    c,
                    FloatVector.fromArray(SPECIES, x, i + 2 * lanes),
                    FloatVector.fromArray(SPECIES, y, i + 2 * lanes));
            d = STEP.apply(
                    d,
                    FloatVector.fromArray(SPECIES, x, i + 3 * lanes),
                    FloatVector.fromArray(SPECIES, y, i + 3 * lanes));
        }
        result[0] = LARGEST
                ? a.max(b).max(c.max(d)).reduceLanes(VectorOperators.MAX)
                : a.add(b).add(c.add(d)).reduceLanes(VectorOperators.ADD);
    }
}
