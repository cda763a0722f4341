package dev.halfulp.internal.bench;

import dev.halfulp.Accuracy;
import dev.halfulp.DType;
import dev.halfulp.DeviceException;
import dev.halfulp.internal.conformance.Descriptor;
import dev.halfulp.internal.gpu.device.Wave;
import dev.halfulp.internal.ir.ForeignFunction;
import dev.halfulp.internal.math.MathFunction;
import dev.halfulp.internal.spi.Workload;
import dev.halfulp.internal.toolchain.CudaCompiler;
import dev.halfulp.internal.toolchain.ToolException;
import java.lang.foreign.Linker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lines up the implementations of a function on a device. */
public final class Contenders {
    private Contenders() {}

    /** The contenders that can be timed in f32: ours, then the vendor's, a framework's and the user's. */
    public static List<Contender> of(Testbed testbed, MathFunction function, List<Candidate> candidates) {

        return withCandidates(
                usual(testbed, function),
                testbed,
                function,
                DType.F32,
                candidates.stream().<Candidate>map(Candidate::asSource).toList());
    }

    /** The contenders whose errors are measured. On the CPU they include the system's C library. */
    public static List<Contender> forErrors(
            Testbed testbed, MathFunction function, DType dtype, List<Candidate> candidates) {
        var all = new ArrayList<Contender>(dtype == DType.F32 ? usual(testbed, function) : ours(function, dtype));
        if (testbed.isCpu()) {
            String symbol = cName(function, dtype);
            all.add(Linker.nativeLinker()
                    .defaultLookup()
                    .find(symbol)
                    .<Contender>map(address -> new Contender.Native("libm " + symbol, address, dtype, function.arity()))
                    .orElseGet(() -> new Contender.Absent("libm", "it has no " + symbol)));
        }
        return withCandidates(all, testbed, function, dtype, candidates);
    }

    private static String cName(MathFunction function, DType dtype) {
        return function.cName() + (dtype == DType.F32 ? "f" : "");
    }

    private static List<Contender> usual(Testbed testbed, MathFunction function) {
        var all = new ArrayList<Contender>(ours(function));
        if (testbed.isCpu()) {
            all.add(
                    VectorApi.has(function)
                            ? VectorApi.nearest(function)
                            : new Contender.Absent("Vector API", "it has no " + function.cName()));
        }
        testbed.gpu().ifPresent(gpu -> {
            all.add(
                    testbed.takesPtx()
                            ? libdevice(function)
                            : builtIn(function, gpu.driver().wave().clockBits() == Wave.AMD_GCN.clockBits()));
            gpu.driver()
                    .frameworkFunction(function.cName())
                    .map(Contender.Framework::new)
                    .ifPresent(all::add);
        });
        return all;
    }

    private static List<Contender> withCandidates(
            List<Contender> others, Testbed testbed, MathFunction function, DType dtype, List<Candidate> candidates) {
        var all = new ArrayList<>(others);
        for (Candidate candidate : candidates) {
            if (all.stream().anyMatch(other -> other.name().equals(candidate.name()))) {
                throw new IllegalArgumentException("two contenders are named " + candidate.name());
            }
            all.add(
                    switch (candidate) {
                        case Candidate.Source source -> contender(source, testbed, function, dtype);
                        case Candidate.Compiled compiled -> contender(compiled, function, dtype);
                    });
        }
        return all;
    }

    private static Contender contender(
            Candidate.Source candidate, Testbed testbed, MathFunction function, DType dtype) {
        if (testbed.gpu().isEmpty() || candidate.isPtx() != testbed.takesPtx()) {
            String needed =
                    candidate.isPtx() ? "PTX, which needs --device cuda:N" : "OpenCL C, which needs --device opencl:N";
            throw new IllegalArgumentException("the candidate " + candidate.name() + " is " + needed + ", not "
                    + testbed.device().name());
        }
        return tried(testbed, candidate.contender(function, dtype));
    }

    /** A library does not record the types of its functions, but C's names tell them. */
    private static Contender contender(Candidate.Compiled candidate, MathFunction function, DType dtype) {
        DType other = dtype == DType.F32 ? DType.F64 : DType.F32;
        if (candidate.symbol().equals(cName(function, other))) {
            throw new IllegalArgumentException("C's " + candidate.symbol() + " needs --dtype "
                    + other.name().toLowerCase(Locale.ROOT));
        }
        return new Contender.Native(candidate.name(), candidate.address(), dtype, function.arity());
    }

    public static List<Contender.Ours> ours(MathFunction function) {
        return ours(function, DType.F32);
    }

    public static List<Contender.Ours> ours(MathFunction function, DType dtype) {
        boolean fast = dtype == DType.F64 ? function.hasFastFormInDouble() : function.hasFastForm();
        List<Accuracy> forms = fast ? List.of(Accuracy.values()) : List.of(Accuracy.EXACT);
        return forms.stream()
                .map(accuracy -> new Contender.Ours(function, accuracy, dtype))
                .toList();
    }

    /** NVIDIA's function, as the user's toolkit compiles it. */
    public static Contender libdevice(MathFunction function) {
        String name = Descriptor.of(function).peer().title(called -> "__nv_" + called + "f");
        try {
            String ptx = CudaCompiler.toPtx("extern \"C\" __device__ " + definition(function, "f"));
            // Under our older header, the code runs on a driver that is older than the toolkit.
            String body = ptx.replaceAll("(?m)^\\s*(\\.version|\\.target|\\.address_size|//).*\\R", "");
            return new Contender.Foreign(name, new ForeignFunction("vendor", body).routine(function.arity()));
        } catch (ToolException e) {
            return new Contender.Absent(name, e.getMessage());
        }
    }

    /** OpenCL's function, which on AMD's cards is that of ocml. */
    public static Contender.Foreign builtIn(MathFunction function, boolean amd) {
        String name =
                Descriptor.of(function).peer().title(called -> amd ? "__ocml_" + called + "_f32" : "OpenCL " + called);
        return new Contender.Foreign(
                name, new ForeignFunction("vendor", "static " + definition(function, "")).routine(function.arity()));
    }

    private static String definition(MathFunction function, String suffix) {
        String call = Descriptor.of(function).peer().spelled(called -> called + suffix);
        return "float vendor(float x" + (function.arity() == 1 ? "" : ", float y") + ") { return " + call + "; }\n";
    }

    /** A candidate that does not compile is the user's to mend, and no failure of the device. */
    private static Contender tried(Testbed testbed, Contender.Foreign candidate) {
        try (Workload workload = candidate.load(testbed, 1)) {
            workload.run();
            return candidate;
        } catch (DeviceException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the candidate " + candidate.name() + " does not run: " + e.getMessage(), e);
        }
    }
}
