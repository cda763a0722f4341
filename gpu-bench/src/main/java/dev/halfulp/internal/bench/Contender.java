package dev.halfulp.internal.bench;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.gpu.device.FrameworkFunction;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Workload;
import java.util.Locale;

/** One implementation of an f32 function. */
public sealed interface Contender {
    String name();

    /** One that can be run. */
    sealed interface Present extends Contender {
        /** The function over arrays of a length. */
        Workload load(Testbed testbed, int length);
    }

    /** One that a GPU's harness can inline. */
    sealed interface Inlined extends Present {
        Routine routine();
    }

    /** Ours, which runs through the public API. */
    record Ours(MathFunction function, Accuracy accuracy) implements Inlined {
        @Override
        public String name() {
            return "halfulp " + accuracy.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public Routine routine() {
            return function.routine(Type.F32, Internals.form(accuracy));
        }

        @Override
        public Workload load(Testbed testbed, int length) {
            return new ApiWorkload(
                    testbed,
                    DType.F32,
                    function.arity(),
                    length,
                    (arguments, result) -> result.assign(PublicFunctions.apply(function, arguments, accuracy)));
        }
    }

    /** A vendor's or a user's code, which runs in our schedules. */
    record Foreign(String name, Routine routine) implements Inlined {
        @Override
        public Workload load(Testbed testbed, int length) {
            return new KernelWorkload(testbed, routine, length);
        }
    }

    /** Java code on the host. */
    record OnHost(String name, int arity, HostWorkload.Loop loop) implements Present {
        @Override
        public Workload load(Testbed testbed, int length) {
            return new HostWorkload(arity, length, loop);
        }
    }

    record Framework(FrameworkFunction function) implements Present {
        @Override
        public String name() {
            return function.name();
        }

        @Override
        public Workload load(Testbed testbed, int length) {
            return function.map(length);
        }
    }

    /** One that has a row only to say why it has no figures. */
    record Absent(String name, String reason) implements Contender {}
}
