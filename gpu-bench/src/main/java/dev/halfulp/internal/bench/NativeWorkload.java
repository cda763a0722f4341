package dev.halfulp.internal.bench;

import dev.halfulp.DType;
import dev.halfulp.internal.formats.NdArray;
import dev.halfulp.internal.spi.Workload;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A C function that is called for each element. Its results count, and not its time, which is mostly that of the call. */
@SuppressWarnings("restricted")
final class NativeWorkload implements Workload {
    /** It takes two doubles and gives one, whatever the function's own type and arity. */
    private final MethodHandle function;

    private final NdArray[] arguments;
    private final NdArray results;

    NativeWorkload(MemorySegment address, DType dtype, int arity, int length) {
        ValueLayout number = dtype == DType.F64 ? ValueLayout.JAVA_DOUBLE : ValueLayout.JAVA_FLOAT;
        MethodHandle call = Linker.nativeLinker()
                .downcallHandle(
                        address,
                        FunctionDescriptor.of(
                                number, Collections.nCopies(arity, number).toArray(new ValueLayout[0])),
                        Linker.Option.critical(false));
        function = MethodHandles.explicitCastArguments(
                arity == 1 ? MethodHandles.dropArguments(call, 1, double.class) : call,
                MethodType.methodType(double.class, double.class, double.class));
        results = NdArray.allocate(List.of((long) length), dtype);
        arguments = Stream.generate(() -> NdArray.allocate(results.shape(), dtype))
                .limit(arity)
                .toArray(NdArray[]::new);
    }

    @Override
    public void upload(int argument, MemorySegment values) {
        arguments[argument].data().copyFrom(values);
    }

    @Override
    public void run() {
        try {
            for (long i = 0; i < results.length(); i++) {
                results.set(i, (double)
                        function.invokeExact(arguments[0].get(i), arguments[arguments.length - 1].get(i)));
            }
        } catch (Throwable e) {
            throw new IllegalStateException("a C function cannot throw", e);
        }
    }

    @Override
    public void download(MemorySegment target) {
        target.copyFrom(results.data());
    }

    @Override
    public void close() {}
}
