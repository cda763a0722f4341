package dev.halfulp.internal.bench;

import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** A Vector API function as a user would loop over it. {@link VectorApi} loads a copy for each operator. */
final class OperatorLoop implements HostWorkload.Loop {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final VectorOperators.Operator OPERATOR = (VectorOperators.Operator)
            Specialized.constants(MethodHandles.lookup()).getFirst();

    /** What is applied to the result, or null. */
    private static final VectorOperators.Unary NEXT =
            (VectorOperators.Unary) Specialized.constants(MethodHandles.lookup()).stream()
                    .skip(1)
                    .findFirst()
                    .orElse(null);

    @Override
    public void run(float[] x, float[] y, float[] results) {
        for (int i = 0; i < results.length; i += SPECIES.length()) {
            FloatVector first = FloatVector.fromArray(SPECIES, x, i);
            if (OPERATOR instanceof VectorOperators.Binary binary) {
                first.lanewise(binary, FloatVector.fromArray(SPECIES, y, i)).intoArray(results, i);
            } else if (NEXT != null) {
                first.lanewise((VectorOperators.Unary) OPERATOR).lanewise(NEXT).intoArray(results, i);
            } else {
                first.lanewise((VectorOperators.Unary) OPERATOR).intoArray(results, i);
            }
        }
    }
}
