package dev.halfulp.internal.cpu.trees;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.halfulp.internal.ir.Type;
import java.lang.foreign.MemorySegment;

/** A row-major matrix of f32 or f64 in host memory. The offset is in elements. */
record HostMatrix(Type type, MemorySegment segment, long offset, int features) {
    long index(long row, int feature) {
        return offset + row * features + feature;
    }

    double value(long row, int feature) {
        long index = index(row, feature);
        return type == Type.F32 ? segment.getAtIndex(JAVA_FLOAT, index) : segment.getAtIndex(JAVA_DOUBLE, index);
    }
}
