package dev.halfulp.internal.cpu;

import java.nio.ByteOrder;
import java.lang.constant.ClassDesc;
import java.lang.classfile.CodeBuilder;
import java.util.Collections;
import java.util.Locale;
import java.lang.constant.MethodTypeDesc;
import java.lang.classfile.TypeKind;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CD_int;

/**
 * Emits calls of the Vector API, on operands that are on the stack. All vectors of one loop have the same number of
 * lanes, so in a loop with 64-bit values the 32-bit ones take half a register.
 */
final class VectorCode {
    private static final String PACKAGE = "jdk.incubator.vector";
    private static final ClassDesc VECTOR = ClassDesc.of(PACKAGE, "Vector");
    private static final ClassDesc MASK = ClassDesc.of(PACKAGE, "VectorMask");
    private static final ClassDesc SPECIES = ClassDesc.of(PACKAGE, "VectorSpecies");
    private static final ClassDesc OPERATORS = ClassDesc.of(PACKAGE, "VectorOperators");
    private static final ClassDesc BYTE_ORDER = ClassDesc.of(ByteOrder.class.getName());

    private final CodeBuilder code;
    private final int lanes;

    VectorCode(CodeBuilder code, int lanes) {
        this.code = code;
        this.lanes = lanes;
    }

    /** The name that the API gives to elements of a kind: Int, Float and so on. */
    private static String title(TypeKind kind) {
        return kind.name().charAt(0) + kind.name().substring(1).toLowerCase(Locale.ROOT);
    }

    private static ClassDesc vector(TypeKind kind) {
        return ClassDesc.of(PACKAGE, title(kind) + "Vector");
    }

    void pushSpecies(TypeKind kind) {
        int bits = kind == TypeKind.SHORT ? Short.SIZE : Integer.SIZE * kind.slotSize();
        code.getstatic(vector(kind), "SPECIES_" + bits * lanes, SPECIES);
    }

    /** Species, primitive. */
    void broadcast(TypeKind kind) {
        code.invokestatic(vector(kind), "broadcast", MethodTypeDesc.of(vector(kind), SPECIES, kind.upperBound()));
    }

    /** Species, array, index. */
    void fromArray(TypeKind kind) {
        var signature = MethodTypeDesc.of(vector(kind), SPECIES, kind.upperBound().arrayType(), CD_int);
        code.invokestatic(vector(kind), "fromArray", signature);
    }

    /** Species, segment, offset. */
    void load(TypeKind kind) {
        pushByteOrder();
        var signature = MethodTypeDesc.of(vector(kind), SPECIES, LoopCode.SEGMENT, CD_long, BYTE_ORDER);
        code.invokestatic(vector(kind), "fromMemorySegment", signature);
    }

    /** Vector, segment, offset. */
    void store(TypeKind kind) {
        pushByteOrder();
        var signature = MethodTypeDesc.of(CD_void, LoopCode.SEGMENT, CD_long, BYTE_ORDER);
        code.invokevirtual(vector(kind), "intoMemorySegment", signature);
    }

    private void pushByteOrder() {
        code.getstatic(BYTE_ORDER, ByteOrder.nativeOrder().toString(), BYTE_ORDER);
    }

    /** The given number of vectors, for a method such as {@code add}. */
    void call(TypeKind kind, String method, int arity) {
        code.invokevirtual(vector(kind), method, MethodTypeDesc.of(vector(kind), Collections.nCopies(arity - 1, VECTOR)));
    }

    /** Pushes a constant of {@code VectorOperators}, and gives its type. */
    ClassDesc pushOperator(String name, String category) {
        code.getstatic(OPERATORS, name, OPERATORS.nested(category));
        return OPERATORS.nested(category);
    }

    /** Vector, operator, and a vector or else a primitive. */
    void lanewise(TypeKind kind, boolean byPrimitive) {
        ClassDesc second = byPrimitive ? kind.upperBound() : VECTOR;
        code.invokevirtual(vector(kind), "lanewise", MethodTypeDesc.of(vector(kind), OPERATORS.nested("Binary"), second));
    }

    /** Vector, operator, vector. */
    void compare(TypeKind kind) {
        code.invokevirtual(vector(kind), "compare", MethodTypeDesc.of(MASK, OPERATORS.nested("Comparison"), VECTOR));
    }

    /** The vector for lanes that are clear, the vector for lanes that are set, mask. */
    void blend(TypeKind kind) {
        code.invokevirtual(vector(kind), "blend", MethodTypeDesc.of(vector(kind), VECTOR, MASK));
    }

    /** Vector. */
    void reinterpret(TypeKind from, TypeKind to) {
        if (from != to) {
            code.invokevirtual(vector(from), "reinterpretAs" + title(to) + "s", MethodTypeDesc.of(vector(to)));
        }
    }

    /** Vector. Shorts widen with their sign. */
    void convert(TypeKind from, TypeKind to) {
        ClassDesc conversion = pushOperator(from.name().charAt(0) + "2" + to.name().charAt(0), "Conversion");
        pushSpecies(to);
        code.iconst_0()
                .invokevirtual(vector(from), "convertShape", MethodTypeDesc.of(VECTOR, conversion, SPECIES, CD_int))
                .checkcast(vector(to));
    }

    /** Mask. */
    void castMask(TypeKind from, TypeKind to) {
        if (from != to) {
            pushSpecies(to);
            code.invokevirtual(MASK, "cast", MethodTypeDesc.of(MASK, SPECIES));
        }
    }

    /** Two masks, for {@code and} or {@code or}. */
    void combineMasks(String method) {
        code.invokevirtual(MASK, method, MethodTypeDesc.of(MASK, MASK));
    }

    /** Mask. Leaves an int with a bit for each lane. */
    void maskToBits() {
        code.invokevirtual(MASK, "toLong", MethodTypeDesc.of(CD_long)).l2i();
    }
}
