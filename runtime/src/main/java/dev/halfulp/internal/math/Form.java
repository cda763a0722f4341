package dev.halfulp.internal.math;

/** Which way of computing a function is wanted. */
public enum Form {
    EXACT,
    FAST
}
