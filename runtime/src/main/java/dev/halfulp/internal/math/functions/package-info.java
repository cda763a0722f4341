/** One file for each function, headed by its method and its special values. */
package dev.halfulp.internal.math.functions;
