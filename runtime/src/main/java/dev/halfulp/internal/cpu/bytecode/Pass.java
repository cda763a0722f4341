package dev.halfulp.internal.cpu.bytecode;

import dev.halfulp.internal.ir.Type;
import java.util.List;

/**
 * A short part of a routine. Each value that it reads or writes lies in a place: the routine's inputs come first, then its outputs,
 * then the values that cross from one pass to another.
 *
 * @param places the place of each of its arrays
 * @param types the type of each of its arrays
 * @param scalarSlots the routine's slot of each of its scalars
 */
record Pass(GeneratedLoop body, List<Integer> places, List<Type> types, List<Integer> scalarSlots) {}
