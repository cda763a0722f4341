package dev.halfulp.internal.cpu.codegen.aarch64;

/**
 * The vector instructions on registers that are emitted: each with its fixed bits and the form of its operands. A name is the mnemonic,
 * up to any underscore.
 */
enum NeonOpcode {
    FADD(0x4e20d400, Form.FLOATS),
    FSUB(0x4ea0d400, Form.FLOATS),
    FMUL(0x6e20dc00, Form.FLOATS),
    FDIV(0x6e20fc00, Form.FLOATS),
    FMIN(0x4ea0f400, Form.FLOATS),
    FMAX(0x4e20f400, Form.FLOATS),
    FMLA(0x4e20cc00, Form.FLOATS),
    FMLS(0x4ea0cc00, Form.FLOATS),
    FCMEQ(0x4e20e400, Form.FLOATS),
    FCMGE(0x6e20e400, Form.FLOATS),
    FCMGT(0x6ea0e400, Form.FLOATS),
    FABS(0x4ea0f800, Form.FLOAT),
    FNEG(0x6ea0f800, Form.FLOAT),
    FSQRT(0x6ea1f800, Form.FLOAT),
    SCVTF(0x4e21d800, Form.FLOAT),
    FMUL_ELEMENT(0x4f809000, Form.FLOAT_ELEMENT),
    FMLA_ELEMENT(0x4f801000, Form.FLOAT_ELEMENT),
    FCVTL(0x0e217800, Form.WIDEN_FLOAT),
    FCVTL2(0x4e217800, Form.WIDEN_FLOAT),
    FCVTN(0x0e216800, Form.NARROW_FLOAT),
    FCVTN2(0x4e216800, Form.NARROW_FLOAT),
    ADD(0x4e208400, Form.INTEGERS),
    SUB(0x6e208400, Form.INTEGERS),
    MUL(0x4e209c00, Form.INTEGERS),
    SMIN(0x4e206c00, Form.INTEGERS),
    SMAX(0x4e206400, Form.INTEGERS),
    UMAXP(0x6e20a400, Form.INTEGERS),
    CMEQ(0x6e208c00, Form.INTEGERS),
    CMGT(0x4e203400, Form.INTEGERS),
    CMGE(0x4e203c00, Form.INTEGERS),
    SSHL(0x4e204400, Form.INTEGERS),
    USHL(0x6e204400, Form.INTEGERS),
    ZIP1(0x4e003800, Form.INTEGERS),
    ZIP2(0x4e007800, Form.INTEGERS),
    UZP1(0x4e001800, Form.INTEGERS),
    NEG(0x6e20b800, Form.INTEGER),
    REV64(0x4e200800, Form.INTEGER),
    UADDLP(0x6e202800, Form.ADD_PAIRS),
    UMLAL(0x2e208000, Form.LONG_PRODUCT),
    XTN(0x0e212800, Form.NARROW),
    SXTL(0x0f00a400, Form.WIDEN),
    SXTL2(0x4f00a400, Form.WIDEN),
    UXTL(0x2f00a400, Form.WIDEN),
    SHL(0x4f005400, Form.SHIFT_LEFT),
    SSHR(0x4f000400, Form.SHIFT_RIGHT),
    USHR(0x6f000400, Form.SHIFT_RIGHT),
    USRA(0x6f001400, Form.SHIFT_RIGHT),
    AND(0x4e201c00, Form.BITS),
    BIC(0x4e601c00, Form.BITS),
    ORR(0x4ea01c00, Form.BITS),
    EOR(0x6e201c00, Form.BITS),
    BSL(0x6e601c00, Form.BITS),
    BIT(0x6ea01c00, Form.BITS),
    BIF(0x6ee01c00, Form.BITS),
    MVN(0x6e205800, Form.COMPLEMENT),
    EXT(0x6e000000, Form.EXTRACT),
    SDOT_ELEMENT(0x4f80e000, Form.DOT_ELEMENT),
    UDOT_ELEMENT(0x6f80e000, Form.DOT_ELEMENT),
    USDOT_ELEMENT(0x4f80f000, Form.DOT_ELEMENT),
    SUDOT_ELEMENT(0x4f00f000, Form.DOT_ELEMENT),
    SMMLA(0x4e80a400, Form.MATRICES),
    USMMLA(0x4e80ac00, Form.MATRICES),
    SMLAL_ELEMENT(0x0f402000, Form.SHORT_ELEMENT),
    SMLAL2_ELEMENT(0x4f402000, Form.SHORT_ELEMENT);

    /**
     * The operands, with the bytes of an element where that varies: the narrower one, in a conversion. In the text, T is a whole register of
     * those elements, H the half or the whole that the instruction's name selects, W a register of elements twice as wide, and E one element.
     */
    enum Form {
        FLOATS("vD.T, vN.T, vM.T"),
        FLOAT("vD.T, vN.T"),
        FLOAT_ELEMENT("vD.T, vN.T, vM.E[I]"),
        WIDEN_FLOAT("vD.W, vN.H"),
        NARROW_FLOAT("vD.H, vN.W"),
        INTEGERS("vD.T, vN.T, vM.T"),
        INTEGER("vD.T, vN.T"),
        ADD_PAIRS("vD.W, vN.T"),
        LONG_PRODUCT("vD.W, vN.H, vM.H"),
        WIDEN("vD.W, vN.H"),
        NARROW("vD.H, vN.W"),
        SHIFT_LEFT("vD.T, vN.T, #I"),
        SHIFT_RIGHT("vD.T, vN.T, #I"),
        BITS("vD.16b, vN.16b, vM.16b"),
        COMPLEMENT("vD.16b, vN.16b"),
        EXTRACT("vD.16b, vN.16b, vM.16b, #I"),
        DOT_ELEMENT("vD.4s, vN.16b, vM.4b[I]"),
        MATRICES("vD.4s, vN.16b, vM.16b"),
        /** The element must be in one of the first 16 registers. */
        SHORT_ELEMENT("vD.W, vN.H, vM.h[I]");

        private final String text;

        Form(String text) {
            this.text = text;
        }
    }

    /** The bit that selects a whole register, or the upper half of one. */
    private static final int Q = 1 << 30;

    final Form form;

    private final int bits;

    NeonOpcode(int bits, Form form) {
        this.bits = bits;
        this.form = form;
    }

    /** The instruction. A second source that it lacks is {@link Assembler#NONE}. */
    int encode(int bytes, int target, int first, int second, int immediate) {
        int width = bytes * Byte.SIZE;
        int variable = switch (form) {
            case FLOATS, FLOAT -> (bytes / Long.BYTES) << 22;
            case FLOAT_ELEMENT -> (bytes / Long.BYTES) << 22 | element(immediate * bytes / Integer.BYTES);
            case DOT_ELEMENT -> element(immediate);
            case WIDEN_FLOAT, NARROW_FLOAT -> (bytes / Float.BYTES) << 22;
            case INTEGERS, INTEGER, ADD_PAIRS, LONG_PRODUCT, NARROW -> Integer.numberOfTrailingZeros(bytes) << 22;
            case WIDEN -> width << 16;
            case SHIFT_LEFT -> (width + immediate) << 16;
            case SHIFT_RIGHT -> (2 * width - immediate) << 16;
            case EXTRACT -> immediate << 11;
            case SHORT_ELEMENT -> element(immediate >> 1) | (immediate & 1) << 20;
            case BITS, COMPLEMENT, MATRICES -> 0;
        };
        return bits | variable | Math.max(second, 0) << 16 | first << 5 | target;
    }

    /** The fields H and L, which number a register's words. */
    private static int element(int word) {
        return (word >> 1) << 11 | (word & 1) << 21;
    }

    /** The instruction as assembly. */
    String text(int bytes, int target, int first, int second, int immediate) {
        var text = new StringBuilder(name().split("_", -1)[0]).append(' ');
        for (int k = 0; k < form.text.length(); k++) {
            char letter = form.text.charAt(k);
            text.append(
                    switch (letter) {
                        case 'D' -> target;
                        case 'N' -> first;
                        case 'M' -> second;
                        case 'I' -> immediate;
                        case 'T' -> arrangement(16, bytes);
                        case 'H' -> arrangement((bits & Q) == 0 ? 8 : 16, bytes);
                        case 'W' -> arrangement(16, 2 * bytes);
                        case 'E' -> letter(bytes);
                        default -> String.valueOf(letter);
                    });
        }
        return text.toString();
    }

    static String arrangement(int vectorBytes, int elementBytes) {
        return vectorBytes / elementBytes + letter(elementBytes);
    }

    /** The letter that stands for some bytes in an operand. */
    static String letter(int bytes) {
        int size = Integer.numberOfTrailingZeros(bytes);
        return "bhsdq".substring(size, size + 1);
    }
}
