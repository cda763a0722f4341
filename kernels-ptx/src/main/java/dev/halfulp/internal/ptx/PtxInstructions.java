package dev.halfulp.internal.ptx;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints operations as PTX instructions. Float arithmetic always says {@code .rn}, or ptxas would fuse it. */
final class PtxInstructions {
    private PtxInstructions() {}

    /** The type of the register that holds a value. */
    static String bits(Type type) {
        return type == Type.BOOL ? "pred" : "b" + registerBits(type);
    }

    /** A byte lies in the low bits of the narrowest register, whose other bits mean nothing. */
    private static int registerBits(Type type) {
        return Math.max(8 * type.bytes(), Short.SIZE);
    }

    static String registerPrefix(Type type) {
        return switch (type) {
            case BOOL -> "%p";
            case I8 -> "%sb";
            case U8 -> "%ub";
            case I32 -> "%r";
            case I64 -> "%rd";
            case F16 -> "%h";
            case F32 -> "%f";
            case F64 -> "%fd";
        };
    }

    static String operand(Node node) {
        if (node instanceof Node.Variable variable) {
            return registerPrefix(node.type()) + variable.id();
        }
        long pattern = ((Node.Constant) node).pattern();
        return switch (node.type()) {
            case F32 -> "0f" + HexFormat.of().withUpperCase().toHexDigits((int) pattern);
            case F64 -> "0d" + HexFormat.of().withUpperCase().toHexDigits(pattern);
            case I32 -> Integer.toString((int) pattern);
            case BOOL, I8, U8, I64, F16 -> "0x" + Long.toHexString(pattern);
        };
    }

    static String move(Node target, Node value) {
        return "mov." + bits(target.type()) + " " + operand(target) + ", " + operand(value);
    }

    /** The instructions of an operation, which may use a spare register of 32 bits. */
    static List<String> apply(Node target, Node.Apply node, String spare) {
        var instructions = new ArrayList<String>();
        List<String> operands =
                node.operands().stream().map(PtxInstructions::operand).collect(Collectors.toCollection(ArrayList::new));
        switch (node.op()) {
            case SELECT -> operands.add(operands.removeFirst());
            case SHIFT_LEFT, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> {
                // A shift count is 32 bits wide, whatever the width of the value.
                if (node.operands().getLast() instanceof Node.Constant count) {
                    operands.set(1, operand(new Node.Constant(Type.I32, count.pattern())));
                } else if (node.type() == Type.I64) {
                    instructions.add("cvt.s32.s64 " + spare + ", " + operands.set(1, spare));
                }
            }
            default -> {}
        }
        instructions.add(opcode(node) + " " + operand(target) + ", " + String.join(", ", operands));
        return instructions;
    }

    private static String opcode(Node.Apply node) {
        Type from = node.operands().getLast().type();
        String name = node.op().name().toLowerCase(Locale.ROOT);
        String type = "." + number(from);
        return switch (node.op()) {
            case ADD, SUB, DIV, FMA, SQRT -> name + (from.isFloat() ? ".rn" : "") + type;
            case MUL -> name + (from.isFloat() ? ".rn" : ".lo") + type;
            case NEG, ABS, MIN, MAX -> name + type;
            case AND, OR, XOR -> name + "." + bits(from);
            case SHIFT_LEFT -> "shl." + bits(from);
            case SHIFT_RIGHT -> "shr" + type;
            case SHIFT_RIGHT_UNSIGNED -> "shr.u" + 8 * from.bytes();
            case EQUAL -> "setp.eq" + type;
            case NOT_EQUAL -> (from.isFloat() ? "setp.neu" : "setp.ne") + type;
            case LESS -> "setp.lt" + type;
            case LESS_OR_EQUAL -> "setp.le" + type;
            case SELECT -> "selp" + type;
            case CONVERT -> {
                // PTX demands a rounding mode exactly where a conversion could round.
                boolean rounds =
                        node.type().isFloat() && (!from.isFloat() || node.type().bytes() < from.bytes());
                String source = from == Type.I8 ? ".s8" : from == Type.U8 ? ".u8" : type;
                yield (rounds ? "cvt.rn." : "cvt.") + number(node.type()) + source;
            }
            case BITCAST ->
                from.bytes() == node.type().bytes()
                        ? "mov." + bits(from)
                        : "cvt.u" + 8 * node.type().bytes() + ".u" + 8 * from.bytes();
        };
    }

    private static String number(Type type) {
        return (type.isFloat() ? "f" : "s") + registerBits(type);
    }
}
