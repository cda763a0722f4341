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

    /** Further operators that are applied to the result in turn, or null. */
    private static final VectorOperators.Unary SECOND = later(1);

    private static final VectorOperators.Unary THIRD = later(2);

    private static VectorOperators.Unary later(int place) {
        return (VectorOperators.Unary) Specialized.constants(MethodHandles.lookup()).stream()
                .skip(place)
                .findFirst()
                .orElse(null);
    }

    @Override
    public void run(float[] x, float[] y, float[] results) {
        for (int i = 0; i < results.length; i += SPECIES.length()) {
            FloatVector value = FloatVector.fromArray(SPECIES, x, i);
            value = OPERATOR instanceof VectorOperators.Binary binary
                    ? value.lanewise(binary, FloatVector.fromArray(SPECIES, y, i))
                    : value.lanewise((VectorOperators.Unary) OPERATOR);
            value = SECOND == null ? value : value.lanewise(SECOND);
            value = THIRD == null ? value : value.lanewise(THIRD);
            value.intoArray(results, i);
        }
    }
}
