package dev.halfulp.internal.bench;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.internal.bridge.Internals;
import dev.halfulp.internal.bridge.PublicFunctions;
import dev.halfulp.internal.gpu.device.FrameworkFunction;
import dev.halfulp.internal.ir.Routine;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** One implementation of a function, in f32 unless it says otherwise. */
public sealed interface Contender {
    String name();

    /** A contender that can be run. */
    sealed interface Present extends Contender {
        /** The function over arrays of a length. */
        Workload load(Testbed testbed, int length);
    }

    /** A contender that a GPU's harness can inline. */
    sealed interface Inlined extends Present {
        Routine routine();
    }

    /** Ours, which runs through the public API. */
    record Ours(MathFunction function, Accuracy accuracy, DType dtype) implements Inlined {
        public Ours(MathFunction function, Accuracy accuracy) {
            this(function, accuracy, DType.F32);
        }

        @Override
        public String name() {
            return "halfulp " + accuracy.name().toLowerCase(Locale.ROOT);
        }

        @Override
        public Routine routine() {
            return function.routine(Internals.type(dtype), Internals.form(accuracy));
        }

        @Override
        public Workload load(Testbed testbed, int length) {
            return new ApiWorkload(
                    testbed,
                    dtype,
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

    /** A C function in a shared library. */
    record Native(String name, MemorySegment address, DType dtype, int arity) implements Present {
        @Override
        public Workload load(Testbed testbed, int length) {
            return new NativeWorkload(address, dtype, arity, length);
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

    /** A contender that cannot be run. Its row says why. */
    record Absent(String name, String reason) implements Contender {}
}
