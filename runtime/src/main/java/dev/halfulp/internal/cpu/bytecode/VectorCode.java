package dev.halfulp.internal.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.halfulp.internal.ir.Type;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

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

    private static final ClassDesc SEGMENT = LoopCode.describe(MemorySegment.class);

    private static final ClassDesc THIS = LoopCode.describe(VectorCode.class);

    /** The class of every segment here. Generated code reads this. */
    static final Class<?> SEGMENT_CLASS = MemorySegment.NULL.getClass();

    private final LoopCode loop;
    private final CodeBuilder code;
    private final int lanes;
    private final List<LoopCode.Local> segments = new ArrayList<>();
    private final List<LoopCode.Local> offsets = new ArrayList<>();

    /** Emits the fetching of the frame's arrays, at the current block of any enclosing loop. */
    VectorCode(LoopCode loop, int lanes, int arrays) {
        this.loop = loop;
        this.code = loop.code;
        this.lanes = lanes;
        for (int array = 0; array < arrays; array++) {
            loop.pushField("segments", SEGMENT.arrayType()).loadConstant(array).aaload();
            LoopCode.Local segment = loop.keep(TypeKind.REFERENCE);
            requireNative(segment);
            loop.pushField("offsets", CD_long.arrayType()).loadConstant(array).laload();
            if (loop.isInLoop()) {
                loop.pushField("strides", CD_long.arrayType())
                        .loadConstant(array)
                        .laload();
                loop.pushIndex().i2l().lmul().ladd();
            }
            // A slice would be as good, but the JIT does not always inline the making of one, and then it is allocated.
            offsets.add(loop.keep(TypeKind.LONG));
            segments.add(segment);
        }
    }

    /** Tells the JIT the segment's class, or it would test for every other kind that the process has used. */
    private void requireNative(LoopCode.Local segment) {
        ClassDesc error = LoopCode.describe(AssertionError.class);
        loop.push(segment)
                .invokevirtual(CD_Object, "getClass", MethodTypeDesc.of(CD_Class))
                .getstatic(THIS, "SEGMENT_CLASS", CD_Class)
                .ifThen(
                        Opcode.IF_ACMPNE,
                        _ -> code.new_(error)
                                .dup()
                                .invokespecial(error, "<init>", MethodTypeDesc.of(CD_void))
                                .athrow());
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
        var signature =
                MethodTypeDesc.of(vector(kind), SPECIES, kind.upperBound().arrayType(), CD_int);
        code.invokestatic(vector(kind), "fromArray", signature);
    }

    /** Vector. */
    void lane(TypeKind kind, int index) {
        code.loadConstant(index).invokevirtual(vector(kind), "lane", MethodTypeDesc.of(kind.upperBound(), CD_int));
    }

    /** Pushes the vector that starts {@code ahead} past the current element of an array. Halves widen to ints. */
    void load(int array, Type type, int ahead) {
        TypeKind kind = type == Type.F16 ? TypeKind.SHORT : LoopCode.kindOf(type);
        pushSpecies(kind);
        pushAddress(array, type, ahead);
        var signature = MethodTypeDesc.of(vector(kind), SPECIES, SEGMENT, CD_long, BYTE_ORDER);
        code.invokestatic(vector(kind), "fromMemorySegment", signature);
        if (type == Type.F16) {
            convert(kind, TypeKind.INT);
        }
    }

    /** Vector. Stores it as {@link #load} reads one. */
    void store(int array, Type type, int ahead) {
        TypeKind kind = type == Type.F16 ? TypeKind.SHORT : LoopCode.kindOf(type);
        if (type == Type.F16) {
            convert(TypeKind.INT, kind);
        }
        pushAddress(array, type, ahead);
        code.invokevirtual(vector(kind), "intoMemorySegment", MethodTypeDesc.of(CD_void, SEGMENT, CD_long, BYTE_ORDER));
    }

    private void pushAddress(int array, Type type, int ahead) {
        loop.push(segments.get(array));
        loop.pushIndex().i2l().loadConstant((long) type.bytes()).lmul();
        loop.push(offsets.get(array))
                .loadConstant((long) ahead * type.bytes())
                .ladd()
                .ladd();
        code.getstatic(BYTE_ORDER, ByteOrder.nativeOrder().toString(), BYTE_ORDER);
    }

    /** Vector, for an operator such as {@code AND}. */
    void applyConstant(TypeKind kind, String operator, long value) {
        pushBinary(operator);
        code.loadConstant(value).conversion(TypeKind.LONG, kind);
        lanewise(kind, true);
    }

    void pushBinary(String operator) {
        pushOperator(operator, operator.equals("AND") || operator.equals("XOR") ? "Associative" : "Binary");
    }

    /** The given number of vectors, for a method such as {@code add}. */
    void call(TypeKind kind, String method, int arity) {
        code.invokevirtual(
                vector(kind), method, MethodTypeDesc.of(vector(kind), Collections.nCopies(arity - 1, VECTOR)));
    }

    /** Pushes a constant of {@code VectorOperators}, and gives its type. */
    ClassDesc pushOperator(String name, String category) {
        code.getstatic(OPERATORS, name, OPERATORS.nested(category));
        return OPERATORS.nested(category);
    }

    /** Vector, operator, and a vector or else a primitive. */
    void lanewise(TypeKind kind, boolean byPrimitive) {
        ClassDesc second = byPrimitive ? kind.upperBound() : VECTOR;
        code.invokevirtual(
                vector(kind), "lanewise", MethodTypeDesc.of(vector(kind), OPERATORS.nested("Binary"), second));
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
        ClassDesc conversion =
                pushOperator(from.name().charAt(0) + "2" + to.name().charAt(0), "Conversion");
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
