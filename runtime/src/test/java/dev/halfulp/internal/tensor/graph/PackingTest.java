package dev.halfulp.internal.tensor.graph;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.halfulp.Device;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.tensor.plan.Constants;
import dev.halfulp.internal.tensor.plan.Executor;
import dev.halfulp.internal.tensor.plan.Plan;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackingTest {
    private final SplittableRandom random = new SplittableRandom(1);
    private final Term weights = Term.weights(tensor(40, 40));
    private final Term bias = Term.weights(tensor(40));

    private HostTensor tensor(long... shape) {
        return HostTensor.ofDoubles(
                DataType.F32,
                shape,
                random.doubles(Shapes.size(shape), -0.2, 0.2).toArray());
    }

    /** Two layers that share their weights. Each has attention, a residual, a scale for its sequence and a norm. */
    private List<Term> encoder(HostTensor input) {
        Term x = Term.input(0, DataType.F32, input.shape());
        for (int layer = 0; layer < 2; layer++) {
            Term keys = Arithmetic.add(Products.multiply(x, weights), bias);
            Term mixed = Products.multiply(Products.multiply(keys, Moves.transpose(keys, 0, 2, 1)), keys);
            Term scale = Reductions.sum(Reductions.sum(x, 2), 1);
            Term expanded = Arithmetic.mul(weights, Term.argument(DataType.F32, 2));
            Term y = Arithmetic.add(Arithmetic.mul(Products.multiply(mixed, expanded), scale), x);
            x = Arithmetic.div(y, Reductions.sum(Arithmetic.mul(y, y), 2));
        }
        return List.of(Reductions.sum(x, 1), x);
    }

    @Test
    void eachProductByWeightsIsDoneOnceAndNoBitChanges() {
        List<HostTensor> inputs = List.of(tensor(3, 5, 40), tensor(1, 1, 40), tensor(1, 17, 40), tensor(2, 40, 40));
        List<Term> packed = Packing.of(inputs.stream().map(this::encoder).toList(), 1);
        var order = new Order(packed);
        assertEquals(
                List.of(113, 113, 113, 113),
                IntStream.range(0, order.size())
                        .mapToObj(order::get)
                        .filter(term ->
                                term.definition instanceof Definition.Multiplied && term.operands[1].rank() == 2)
                        .map(Term::rows)
                        .toList());
        try (Device device = Device.open("cpu");
                var constants = new Constants(Internals.executor(device).engine)) {
            Executor executor = Internals.executor(device);
            List<HostTensor> together = Plan.of(executor, constants, packed).run(inputs);
            for (int k = 0; k < together.size(); k++) {
                HostTensor input = inputs.get(k / 2);
                List<HostTensor> apart =
                        Plan.of(executor, constants, encoder(input)).run(List.of(input));
                assertArrayEquals(apart.get(k % 2).floats(), together.get(k).floats());
            }
        }
    }
}
