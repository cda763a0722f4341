package dev.halfulp.internal.opencl;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Table;
import dev.halfulp.internal.ir.Type;
import java.util.List;
import java.util.stream.Collectors;

/** Prints values in OpenCL C. Integers are unsigned, so that they wrap, and halves are their bits in a ushort. */
final class CExpressions {
    private CExpressions() {}

    static String typeName(Type type) {
        return switch (type) {
            case BOOL -> "bool";
            case I32 -> "uint";
            case I64 -> "ulong";
            case I8 -> "char";
            case U8 -> "uchar";
            case F16 -> "ushort";
            case F32 -> "float";
            case F64 -> "double";
        };
    }

    static String tableName(Table table) {
        return "halfulp_tables.of_" + table.name();
    }

    static String of(Node node) {
        return switch (node) {
            case Node.Variable variable -> "v" + variable.id();
            case Node.Constant constant -> literal(constant.type(), constant.pattern());
            case Node.Apply apply -> operation(apply);
            case Node.Foreign call ->
                call.operands().stream()
                        .map(CExpressions::of)
                        .collect(Collectors.joining(", ", call.function().symbol() + "(", ")"));
            case Node.Input _, Node.Scalar _, Node.Lookup _, Node.Rare _, Node.Call _ ->
                throw new IllegalArgumentException("not lowered");
        };
    }

    static String literal(Type type, long bits) {
        if (type != Type.F32 && type != Type.F64) {
            String digits = bits >= 0 && bits <= 4096 ? Long.toString(bits) : "0x" + Long.toHexString(bits);
            return digits + (type == Type.I64 ? "ul" : "u");
        }
        double value = type.decode(bits);
        if (!Double.isFinite(value)) {
            return "as_" + typeName(type) + "(" + literal(type.bitsType(), bits) + ")";
        }
        return Double.toHexString(value) + (type == Type.F32 ? "f" : "");
    }

    private static String operation(Node.Apply node) {
        List<String> operands = node.operands().stream().map(CExpressions::of).toList();
        Type from = node.operands().getLast().type();
        String a = operands.getFirst();
        String b = operands.getLast();
        String result = typeName(node.type());
        return switch (node.op()) {
            case ADD -> a + " + " + b;
            case SUB -> a + " - " + b;
            case MUL -> a + " * " + b;
            case DIV -> from == Type.F32 ? "halfulp_divide(" + a + ", " + b + ")" : a + " / " + b;
            case FMA -> "fma(" + String.join(", ", operands) + ")";
            case SQRT -> (from == Type.F32 ? "halfulp_sqrt(" : "sqrt(") + a + ")";
            case NEG -> "-(" + a + ")";
            case ABS -> "fabs(" + a + ")";
            case MIN -> "min(" + signed(from, a) + ", " + signed(from, b) + ")";
            case MAX -> "max(" + signed(from, a) + ", " + signed(from, b) + ")";
            case AND -> a + " & " + b;
            case OR -> a + " | " + b;
            case XOR -> a + " ^ " + b;
            case SHIFT_LEFT -> a + " << " + b;
            case SHIFT_RIGHT -> signed(from, a) + " >> " + b;
            case SHIFT_RIGHT_UNSIGNED -> a + " >> " + b;
            case EQUAL -> a + " == " + b;
            case NOT_EQUAL -> a + " != " + b;
            case LESS -> signed(from, a) + " < " + signed(from, b);
            case LESS_OR_EQUAL -> signed(from, a) + " <= " + signed(from, b);
            case SELECT -> a + " ? " + operands.get(1) + " : " + b;
            case CONVERT -> {
                if (from == Type.F16 || node.type() == Type.F16) {
                    yield (from == Type.F16 ? "halfulp_widen(" : "halfulp_narrow(") + a + ")";
                }
                yield "(" + result + ") " + signed(from, a);
            }
            case BITCAST -> from == Type.F16 || node.type() == Type.F16 ? a : "as_" + result + "(" + a + ")";
        };
    }

    private static String signed(Type type, String value) {
        return switch (type) {
            case I32 -> "(int) " + value;
            case I64 -> "(long) " + value;
            default -> value;
        };
    }
}
