package dev.halfulp.internal.cpu.bytecode;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The bytecode of one {@link GeneratedLoop}: its class, its loop, and its access to the {@link LoopFrame}. */
final class LoopCode {
    static final ClassDesc FRAME = describe(LoopFrame.class);

    private static final int FRAME_SLOT = 1;
    private static final int COUNT_SLOT = 2;

    final CodeBuilder code;
    private final List<Object> tables;
    private Local index;

    /** A local variable. */
    record Local(TypeKind kind, int slot) {}

    private LoopCode(CodeBuilder code, List<Object> tables) {
        this.code = code;
        this.tables = tables;
    }

    /** Defines a loop as a hidden class, which is unloaded once nothing uses it. */
    static GeneratedLoop define(String name, Consumer<LoopCode> body) {
        var tables = new ArrayList<Object>();
        var noArguments = MethodTypeDesc.of(CD_void);
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of(GeneratedLoop.class.getPackageName(), name),
                        type -> type.withInterfaceSymbols(describe(GeneratedLoop.class))
                                .withMethodBody(
                                        "<init>",
                                        noArguments,
                                        0,
                                        code -> code.aload(0)
                                                .invokespecial(CD_Object, "<init>", noArguments)
                                                .return_())
                                .withMethodBody(
                                        "run",
                                        MethodTypeDesc.of(CD_void, FRAME, CD_int),
                                        ClassFile.ACC_PUBLIC,
                                        code -> {
                                            body.accept(new LoopCode(code, tables));
                                            code.return_();
                                        }));
        try {
            return MethodHandles.lookup()
                    .defineHiddenClassWithClassData(bytes, List.copyOf(tables), true)
                    .lookupClass()
                    .asSubclass(GeneratedLoop.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot load a generated loop", e);
        }
    }

    /** The Java type that holds a value. Conditions and the bits of halves are ints. */
    static TypeKind kindOf(Type type) {
        return switch (type) {
            case BOOL, I8, U8, I32, F16 -> TypeKind.INT;
            case I64 -> TypeKind.LONG;
            case F32 -> TypeKind.FLOAT;
            case F64 -> TypeKind.DOUBLE;
        };
    }

    /** The Java type that holds a value's bits in memory. */
    static TypeKind storageKindOf(Type type) {
        return type.isByte() ? TypeKind.BYTE : type == Type.F16 ? TypeKind.SHORT : kindOf(type.bitsType());
    }

    static ClassDesc describe(Class<?> type) {
        return ClassDesc.of(type.getName());
    }

    /** Moves the top of the stack to a new local. */
    Local keep(TypeKind kind) {
        var local = new Local(kind, code.allocateLocal(kind));
        pop(local);
        return local;
    }

    void pop(Local local) {
        code.storeLocal(local.kind(), local.slot());
    }

    CodeBuilder push(Local local) {
        return code.loadLocal(local.kind(), local.slot());
    }

    private CodeBuilder pushField(String name, ClassDesc type) {
        return code.aload(FRAME_SLOT).getfield(FRAME, name, type);
    }

    CodeBuilder pushIndex() {
        return push(index);
    }

    /** Pushes the {@link Staging} copy of an array. */
    CodeBuilder pushStaged(int array, Type type) {
        return pushField("arrays", CD_Object.arrayType())
                .loadConstant(array)
                .aaload()
                .checkcast(storageKindOf(type).upperBound().arrayType());
    }

    /** Pushes the primitive value of a constant or a scalar argument. */
    void pushUniform(Node node) {
        Type type = node.type();
        if (node instanceof Node.Constant constant) {
            switch (type) {
                case BOOL, I8, U8, I32, F16 -> code.loadConstant((int) constant.pattern());
                case I64 -> code.loadConstant(constant.pattern());
                case F32 -> code.loadConstant(Float.intBitsToFloat((int) constant.pattern()));
                case F64 -> code.loadConstant(Double.longBitsToDouble(constant.pattern()));
            }
            return;
        }
        pushField("scalars", CD_long.arrayType())
                .loadConstant(((Node.Scalar) node).slot())
                .laload();
        code.conversion(TypeKind.LONG, kindOf(type.bitsType()));
        fromBits(type);
    }

    /** Turns the int or long on the stack into the value with those bits. */
    void fromBits(Type type) {
        if (type == Type.F32) {
            code.invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
        } else if (type == Type.F64) {
            code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
        }
    }

    /** Turns the value on the stack into the int or long with its bits. */
    void toBits(Type type) {
        if (type == Type.F32) {
            code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float));
        } else if (type == Type.F64) {
            code.invokestatic(CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
        }
    }

    /**
     * Pushes the bits of a table's column as an int or long array. Call it
     * ahead of any branch: the JIT refuses a method with a constant that has never been loaded.
     */
    void pushColumn(Table table, int column) {
        LongStream bits = IntStream.range(0, table.rows()).mapToLong(row -> table.bits(row, column));
        boolean wide = table.type().bytes() == Long.BYTES;
        pushConstant(
                wide ? bits.toArray() : bits.mapToInt(entry -> (int) entry).toArray(),
                (wide ? CD_long : CD_int).arrayType());
    }

    /**
     * Pushes any object. Call it ahead of any branch: the JIT refuses a method with a constant that was never loaded.
     */
    void pushConstant(Object value, ClassDesc type) {
        tables.add(value);
        code.ldc(DynamicConstantDesc.ofNamed(
                ConstantDescs.BSM_CLASS_DATA_AT, ConstantDescs.DEFAULT_NAME, type, tables.size() - 1));
    }

    CodeBuilder pushFrame() {
        return code.aload(FRAME_SLOT);
    }

    /** Emits the loop over the count that {@link GeneratedLoop#run} was given. */
    void forEach(Runnable body) {
        code.iconst_0();
        index = keep(TypeKind.INT);
        var end = code.newLabel();
        var start = code.newBoundLabel();
        pushIndex().iload(COUNT_SLOT).if_icmpge(end);
        body.run();
        code.iinc(index.slot(), 1).goto_(start).labelBinding(end);
    }
}
