/**
 * The engine: takes a graph of {@link dev.halfulp.internal.engine.Value}s, fuses it into kernels, and runs them on a
 * back end. It knows nothing of the public API, but for its exceptions.
 */
package dev.halfulp.internal.engine;
