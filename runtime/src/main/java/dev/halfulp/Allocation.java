package dev.halfulp;

import dev.halfulp.internal.spi.Memory;

/** Device memory that a buffer and its views share. */
record Allocation(Memory memory, Lifetime lifetime) {}
