package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Type;

/** A processor's loads and stores. Those of a whole register move as many elements of a type as the register holds. */
public interface Transfers {
    /** Whether loads and stores of a type can be held to the lanes of a condition. */
    boolean takesMask(Type type);

    /** Takes a mask or null. The lanes outside a mask are zero. */
    Value load(Type type, Address source, Value mask);

    void store(Type type, Address target, Value value, Value mask);

    /** An array of f16 as f32. */
    Value loadWidened(Address source);

    /** Loads one element into every lane. */
    Value broadcast(Type type, Address source);

    /** Stores the first lane. */
    void storeElement(Type type, Address target, Value value);
}
