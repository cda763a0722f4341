package dev.halfulp.onnx;

import java.util.List;
import java.util.Optional;

/**
 * What a model's file declares about one of its inputs or outputs.
 *
 * @param shape the size of each dimension, or -1 where any size will do; empty if the file does not state the rank
 */
public record TensorInfo(String name, ElementType type, Optional<List<Long>> shape) {}
