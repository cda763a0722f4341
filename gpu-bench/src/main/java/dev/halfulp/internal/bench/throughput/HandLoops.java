package dev.halfulp.internal.bench.throughput;

import dev.halfulp.internal.bench.HostWorkload;
import dev.halfulp.internal.bench.Specialized;
import java.util.List;
import java.util.Map;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The dense kernels as a careful user would write them with the Vector API. Each takes two arguments and an array that it
 * updates, or whose first element gets its result. Reductions keep four sums, to hide the latency of an addition.
 */
final class HandLoops {
    static final float A = -1;
    static final float B = 0.25f;

    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int STEP = SPECIES.length();

    private HandLoops() {}

    private static FloatVector at(float[] array, int index) {
        return FloatVector.fromArray(SPECIES, array, index);
    }

    /** The loops of the maps, by the kernel's name. */
    static Map<String, HostWorkload.Loop> maps() {
        return Map.of(
                "AddScalarU",
                        (_, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(d, i).add(A).intoArray(d, i);
                            }
                        },
                "Scale",
                        (_, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(d, i).mul(A).intoArray(d, i);
                            }
                        },
                "ScaleSrcU",
                        (s, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(s, i).mul(A).intoArray(d, i);
                            }
                        },
                "ScaleAddU",
                        (_, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(d, i).add(B).mul(A).intoArray(d, i);
                            }
                        },
                "AddU",
                        (s, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(d, i).add(at(s, i)).intoArray(d, i);
                            }
                        },
                "AddScaleU",
                        (s, _, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(d, i).add(at(s, i).mul(A)).intoArray(d, i);
                            }
                        },
                "AddScaleCopyU",
                        (s, t, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(t, i).add(at(s, i).mul(A)).intoArray(d, i);
                            }
                        },
                "MulElementWiseU",
                        (s, t, d) -> {
                            for (int i = 0; i < d.length; i += STEP) {
                                at(s, i).mul(at(t, i)).intoArray(d, i);
                            }
                        },
                "SdcaL1UpdateU",
                        (s, v, w) -> {
                            for (int i = 0; i < w.length; i += STEP) {
                                FloatVector updated = at(v, i).add(at(s, i).mul(A));
                                updated.intoArray(v, i);
                                FloatVector.zero(SPECIES)
                                        .blend(updated.add(B), updated.lt(-B))
                                        .blend(updated.sub(B), updated.compare(VectorOperators.GT, B))
                                        .intoArray(w, i);
                            }
                        });
    }

    /** The loop of a reduction. Its length must be a multiple of four vectors. */
    static HostWorkload.Loop reduction(Step step, boolean largest) {
        return Specialized.copyOf(ReductionLoop.class, HostWorkload.Loop.class, List.of(step, largest));
    }

    /** What a reduction does with a vector of each argument. */
    interface Step {
        FloatVector apply(FloatVector total, FloatVector x, FloatVector y);
    }
}
