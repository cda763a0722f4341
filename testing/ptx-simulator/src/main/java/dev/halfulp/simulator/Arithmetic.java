package dev.halfulp.simulator;

import java.util.Collections;
import java.util.List;

/** The instructions that compute a register from registers. Anything not listed is refused. */
final class Arithmetic {
    /** A function of up to three operands, on bits. */
    interface Function3 {
        long apply(long a, long b, long c);
    }

    /** What an instruction does, and the bits of its result and of each operand. */
    record Operation(Function3 function, List<Integer> widths) {}

    private Arithmetic() {}

    static int bitsOf(String type) {
        if (!type.matches("pred|[bsu]8|[bsuf](16|32|64)")) {
            throw Fault.invalidPtx("unknown type ." + type);
        }
        return type.equals("pred") ? 1 : Integer.parseInt(type.substring(1));
    }

    static Operation decode(String opcode) {
        int dot = opcode.lastIndexOf('.');
        if (dot < 0) {
            throw unknown(opcode);
        }
        if (opcode.endsWith(".f16x2")) {
            return onPairs(opcode);
        }
        String name = opcode.substring(0, dot);
        String type = opcode.substring(dot + 1);
        int n = bitsOf(type);
        if (name.startsWith("cvt.")) {
            return convert(opcode);
        }
        return switch (name) {
            case "mov", "cvta.to.global" -> of((a, _, _) -> a, n, n);
            case "selp" -> of((a, b, c) -> c != 0 ? a : b, n, n, n, 1);
            default -> type.matches("f32|f64") ? onFloats(name, n, opcode) : onIntegers(name, type, opcode);
        };
    }

    private static Operation onFloats(String name, int n, String opcode) {
        return switch (name) {
            case "add.rn" -> of((a, b, _) -> pack(n, real(n, a) + real(n, b)), n, n, n);
            case "sub.rn" -> of((a, b, _) -> pack(n, real(n, a) - real(n, b)), n, n, n);
            case "mul.rn" -> of((a, b, _) -> pack(n, real(n, a) * real(n, b)), n, n, n);
            case "div.rn" -> of((a, b, _) -> pack(n, real(n, a) / real(n, b)), n, n, n);
            case "sqrt.rn" -> of((a, _, _) -> pack(n, Math.sqrt(real(n, a))), n, n);
            case "fma.rn" -> of((a, b, c) -> pack(n, fma(n, real(n, a), real(n, b), real(n, c))), n, n, n, n);
            case "neg" -> of((a, _, _) -> pack(n, -real(n, a)), n, n);
            case "abs" -> of((a, _, _) -> pack(n, Math.abs(real(n, a))), n, n);
            case "setp.eq" -> of((a, b, _) -> real(n, a) == real(n, b) ? 1 : 0, 1, n, n);
            case "setp.neu" -> of((a, b, _) -> real(n, a) != real(n, b) ? 1 : 0, 1, n, n);
            case "setp.lt" -> of((a, b, _) -> real(n, a) < real(n, b) ? 1 : 0, 1, n, n);
            case "setp.le" -> of((a, b, _) -> real(n, a) <= real(n, b) ? 1 : 0, 1, n, n);
            case "add", "sub", "mul", "div", "sqrt", "fma", "mad" -> throw Fault.invalidPtx(opcode + " lacks .rn");
            default -> throw unknown(opcode);
        };
    }

    /** Sums and products of halves are exact in double. */
    private static Operation onPairs(String opcode) {
        Function3 one = switch (opcode) {
            case "add.rn.f16x2" -> (a, b, _) -> packHalf(half(a) + half(b));
            case "sub.rn.f16x2" -> (a, b, _) -> packHalf(half(a) - half(b));
            case "mul.rn.f16x2" -> (a, b, _) -> packHalf(half(a) * half(b));
            case "fma.rn.f16x2" -> (a, b, c) -> packHalf(half(a) * half(b) + half(c));
            default -> throw opcode.contains(".rn.") ? unknown(opcode) : Fault.invalidPtx(opcode + " lacks .rn");
        };
        Function3 both = (a, b, c) -> one.apply(a, b, c) | (one.apply(a >> 16, b >> 16, c >> 16) << 16);
        return new Operation(both, Collections.nCopies(opcode.startsWith("fma") ? 4 : 3, 32));
    }

    private static double half(long bits) {
        return Float.float16ToFloat((short) bits);
    }

    private static long packHalf(double value) {
        double unit = Math.scalb(1.0, Math.max(Math.getExponent(value), -14) - 10);
        return Double.isNaN(value)
                ? 0x7fff
                : Short.toUnsignedLong(Float.floatToFloat16((float) (Math.rint(value / unit) * unit)));
    }

    private static Operation onIntegers(String name, String type, String opcode) {
        int n = bitsOf(type);
        return switch (name + "." + type.charAt(0)) {
            case "add.s" -> of((a, b, _) -> a + b, n, n, n);
            case "sub.s" -> of((a, b, _) -> a - b, n, n, n);
            case "mul.lo.s" -> of((a, b, _) -> a * b, n, n, n);
            case "mad.lo.s" -> of((a, b, c) -> a * b + c, n, n, n, n);
            case "mad.wide.u" -> of((a, b, c) -> a * b + c, 2 * n, n, n, 2 * n);
            case "div.s" -> of((a, b, _) -> signed(n, a) / signed(n, b), n, n, n);
            case "dp4a.s32.s" -> of(Arithmetic::addByteProducts, 32, 32, 32, 32);
            case "min.s" -> of((a, b, _) -> Math.min(signed(n, a), signed(n, b)), n, n, n);
            case "max.s" -> of((a, b, _) -> Math.max(signed(n, a), signed(n, b)), n, n, n);
            case "and.b", "and.p" -> of((a, b, _) -> a & b, n, n, n);
            case "or.b", "or.p" -> of((a, b, _) -> a | b, n, n, n);
            case "xor.b" -> of((a, b, _) -> a ^ b, n, n, n);
            case "shl.b" -> of((a, b, _) -> b >= n ? 0 : a << b, n, n, 32);
            case "shr.u" -> of((a, b, _) -> b >= n ? 0 : a >>> b, n, n, 32);
            case "shr.s" -> of((a, b, _) -> signed(n, a) >> Math.min(b, 63), n, n, 32);
            case "setp.eq.s" -> of((a, b, _) -> a == b ? 1 : 0, 1, n, n);
            case "setp.ne.s" -> of((a, b, _) -> a != b ? 1 : 0, 1, n, n);
            case "setp.lt.s" -> of((a, b, _) -> signed(n, a) < signed(n, b) ? 1 : 0, 1, n, n);
            case "setp.le.s" -> of((a, b, _) -> signed(n, a) <= signed(n, b) ? 1 : 0, 1, n, n);
            default -> throw unknown(opcode);
        };
    }

    static long addByteProducts(long a, long b, long c) {
        long sum = c;
        for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
            sum += (long) (byte) (a >> shift) * (byte) (b >> shift);
        }
        return sum;
    }

    private static Operation convert(String opcode) {
        return switch (opcode) {
            case "cvt.f32.f16" -> of((a, _, _) -> pack(32, Float.float16ToFloat((short) a)), 32, 16);
            case "cvt.rn.f16.f32" ->
                of((a, _, _) -> Double.isNaN(real(32, a)) ? 0x7fff : Float.floatToFloat16((float) real(32, a)), 16, 32);
            case "cvt.f64.f32" -> of((a, _, _) -> pack(64, real(32, a)), 64, 32);
            case "cvt.rn.f32.f64" -> of((a, _, _) -> pack(32, real(64, a)), 32, 64);
            case "cvt.rn.f32.s32" -> of((a, _, _) -> pack(32, (int) a), 32, 32);
            case "cvt.rn.f64.s32" -> of((a, _, _) -> pack(64, (int) a), 64, 32);
            case "cvt.s64.s32" -> of((a, _, _) -> (int) a, 64, 32);
            case "cvt.s32.s64" -> of((a, _, _) -> a, 32, 64);
            case "cvt.s32.s8" -> of((a, _, _) -> (byte) a, 32, 16);
            case "cvt.s32.u8" -> of((a, _, _) -> a & 0xff, 32, 16);
            case "cvt.u32.u16" -> of((a, _, _) -> a, 32, 16);
            case "cvt.u16.u32", "cvt.s16.s32" -> of((a, _, _) -> a, 16, 32);
            default -> throw unknown(opcode);
        };
    }

    private static Operation of(Function3 function, Integer... widths) {
        return new Operation(function, List.of(widths));
    }

    private static double fma(int bits, double a, double b, double c) {
        return bits == 32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c);
    }

    private static long signed(int bits, long value) {
        return value << (64 - bits) >> (64 - bits);
    }

    private static double real(int bits, long value) {
        return bits == 32 ? Float.intBitsToFloat((int) value) : Double.longBitsToDouble(value);
    }

    /** A NaN comes out as it does on the hardware, which is not as the contract stores it. */
    private static long pack(int bits, double value) {
        if (Double.isNaN(value)) {
            return bits == 32 ? 0x7fffffff : 0xfff8000000000000L;
        }
        return bits == 32 ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private static Fault unknown(String opcode) {
        return Fault.invalidPtx("unknown instruction " + opcode);
    }
}
