package dev.halfulp.internal.cpu.codegen;

import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;

/** A processor's instructions for what moves data between lanes. Each array holds the registers of some whole vectors. */
public interface Shuffles {
    /** Any conversion of the IR but those between f16 and f64. */
    Value[] convert(Type from, Type to, Value[] parts);

    /** Between f16 and its bits in an i32. */
    Value[] bitcastHalves(Type to, Value[] parts);

    /** A condition in as many registers as the values that it is to choose between. */
    Value[] resize(Value[] condition, int registers);

    /** A vector whose first lanes are those from some bytes on, which are a half, a quarter or less of a register. */
    Value shiftedDown(Value vector, int bytes);

    /** The entries of a column. It reads nothing outside the table, whatever the rows are. */
    Value[] lookup(Table table, int column, Value[] rows);
}
