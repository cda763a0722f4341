package dev.halfulp.internal.onnx.plan;

import dev.halfulp.internal.engine.Value;

/** Builds an elementwise operation of the engine from the values of its operands. */
@FunctionalInterface
public interface Formula {
    Value apply(Value[] operands);
}
