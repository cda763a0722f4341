package dev.halfulp.internal.cpu.codegen.x86;

/**
 * The vector instructions that are emitted: each with its mandatory prefix, its opcode map, its opcode, its operands and the
 * bytes of its elements. A name is the mnemonic, up to any underscore.
 */
enum Opcode {
    VADDPS(0x00, 0x0f, 0x58, Form.COMMUTATIVE, 4),
    VADDPD(0x66, 0x0f, 0x58, Form.COMMUTATIVE, 8),
    VADDSS(0xf3, 0x0f, 0x58, Form.INSERT_ELEMENT, 4),
    VADDSD(0xf2, 0x0f, 0x58, Form.INSERT_ELEMENT, 8),
    VCVTSS2SD(0xf3, 0x0f, 0x5a, Form.INSERT_ELEMENT, 4),
    VUCOMISD(0x66, 0x0f, 0x2e, Form.COMPARE_ELEMENT, 8),
    VMULPS(0x00, 0x0f, 0x59, Form.COMMUTATIVE, 4),
    VMULPD(0x66, 0x0f, 0x59, Form.COMMUTATIVE, 8),
    VSUBPS(0x00, 0x0f, 0x5c, Form.BINARY, 4),
    VSUBPD(0x66, 0x0f, 0x5c, Form.BINARY, 8),
    VDIVPS(0x00, 0x0f, 0x5e, Form.BINARY, 4),
    VDIVPD(0x66, 0x0f, 0x5e, Form.BINARY, 8),
    VMINPS(0x00, 0x0f, 0x5d, Form.BINARY, 4),
    VMINPD(0x66, 0x0f, 0x5d, Form.BINARY, 8),
    VMAXPS(0x00, 0x0f, 0x5f, Form.BINARY, 4),
    VMAXPD(0x66, 0x0f, 0x5f, Form.BINARY, 8),
    VSQRTPS(0x00, 0x0f, 0x51, Form.UNARY, 4),
    VSQRTPD(0x66, 0x0f, 0x51, Form.UNARY, 8),
    VCMPPS(0x00, 0x0f, 0xc2, Form.COMPARE, 4),
    VCMPPD(0x66, 0x0f, 0xc2, Form.COMPARE, 8),
    VFMADD132PS(0x66, 0x0f38, 0x98, Form.BINARY, 4),
    VFMADD213PS(0x66, 0x0f38, 0xa8, Form.BINARY, 4),
    VFMADD231PS(0x66, 0x0f38, 0xb8, Form.BINARY, 4),
    VFMADD132PD(0x66, 0x0f38, 0x98, Form.BINARY, 8, Flag.VEX_W1),
    VFMADD213PD(0x66, 0x0f38, 0xa8, Form.BINARY, 8, Flag.VEX_W1),
    VFMADD231PD(0x66, 0x0f38, 0xb8, Form.BINARY, 8, Flag.VEX_W1),
    VFMSUB132PS(0x66, 0x0f38, 0x9a, Form.BINARY, 4),
    VFMSUB213PS(0x66, 0x0f38, 0xaa, Form.BINARY, 4),
    VFMSUB231PS(0x66, 0x0f38, 0xba, Form.BINARY, 4),
    VFMSUB132PD(0x66, 0x0f38, 0x9a, Form.BINARY, 8, Flag.VEX_W1),
    VFMSUB213PD(0x66, 0x0f38, 0xaa, Form.BINARY, 8, Flag.VEX_W1),
    VFMSUB231PD(0x66, 0x0f38, 0xba, Form.BINARY, 8, Flag.VEX_W1),
    VFNMADD132PS(0x66, 0x0f38, 0x9c, Form.BINARY, 4),
    VFNMADD213PS(0x66, 0x0f38, 0xac, Form.BINARY, 4),
    VFNMADD231PS(0x66, 0x0f38, 0xbc, Form.BINARY, 4),
    VFNMADD132PD(0x66, 0x0f38, 0x9c, Form.BINARY, 8, Flag.VEX_W1),
    VFNMADD213PD(0x66, 0x0f38, 0xac, Form.BINARY, 8, Flag.VEX_W1),
    VFNMADD231PD(0x66, 0x0f38, 0xbc, Form.BINARY, 8, Flag.VEX_W1),
    VANDPS(0x00, 0x0f, 0x54, Form.COMMUTATIVE, 4),
    VANDNPS(0x00, 0x0f, 0x55, Form.BINARY, 4),
    VORPS(0x00, 0x0f, 0x56, Form.COMMUTATIVE, 4),
    VXORPS(0x00, 0x0f, 0x57, Form.COMMUTATIVE, 4),
    VPADDD(0x66, 0x0f, 0xfe, Form.COMMUTATIVE, 4),
    VPADDQ(0x66, 0x0f, 0xd4, Form.COMMUTATIVE, 8),
    VPSUBD(0x66, 0x0f, 0xfa, Form.BINARY, 4),
    VPSUBQ(0x66, 0x0f, 0xfb, Form.BINARY, 8),
    VPMULLD(0x66, 0x0f38, 0x40, Form.COMMUTATIVE, 4),
    VPMULLQ(0x66, 0x0f38, 0x40, Form.COMMUTATIVE, 8, Flag.EVEX_ONLY),
    VPMULUDQ(0x66, 0x0f, 0xf4, Form.COMMUTATIVE, 8),
    VPMADDUBSW(0x66, 0x0f38, 0x04, Form.BINARY, 2),
    VPMADDWD(0x66, 0x0f, 0xf5, Form.COMMUTATIVE, 4),
    /** This and the next need VNNI. */
    VPDPBUSD(0x66, 0x0f38, 0x50, Form.BINARY, 4),
    VPDPWSSD(0x66, 0x0f38, 0x52, Form.BINARY, 4),
    VPMOVSXBW(0x66, 0x0f38, 0x20, Form.WIDEN, 1),
    VPMOVZXBW(0x66, 0x0f38, 0x30, Form.WIDEN, 1),
    VPMINSD(0x66, 0x0f38, 0x39, Form.COMMUTATIVE, 4),
    VPMINSQ(0x66, 0x0f38, 0x39, Form.COMMUTATIVE, 8, Flag.EVEX_ONLY),
    VPMAXSD(0x66, 0x0f38, 0x3d, Form.COMMUTATIVE, 4),
    VPMAXSQ(0x66, 0x0f38, 0x3d, Form.COMMUTATIVE, 8, Flag.EVEX_ONLY),
    VPSLLD(0x66, 0x0f, 0x672, Form.SHIFT, 4),
    VPSLLQ(0x66, 0x0f, 0x673, Form.SHIFT, 8),
    VPSRLD(0x66, 0x0f, 0x272, Form.SHIFT, 4),
    VPSRLQ(0x66, 0x0f, 0x273, Form.SHIFT, 8),
    VPSRAD(0x66, 0x0f, 0x472, Form.SHIFT, 4),
    VPSRAQ(0x66, 0x0f, 0x472, Form.SHIFT, 8, Flag.EVEX_ONLY),
    VPSLLVD(0x66, 0x0f38, 0x47, Form.BINARY, 4),
    VPSLLVQ(0x66, 0x0f38, 0x47, Form.BINARY, 8, Flag.VEX_W1),
    VPSRLVD(0x66, 0x0f38, 0x45, Form.BINARY, 4),
    VPSRLVQ(0x66, 0x0f38, 0x45, Form.BINARY, 8, Flag.VEX_W1),
    VPSRAVD(0x66, 0x0f38, 0x46, Form.BINARY, 4),
    VPSRAVQ(0x66, 0x0f38, 0x46, Form.BINARY, 8, Flag.EVEX_ONLY),
    VPCMPEQD(0x66, 0x0f, 0x76, Form.COMPARE, 4),
    VPCMPEQQ(0x66, 0x0f38, 0x29, Form.COMPARE, 8),
    VPCMPGTD(0x66, 0x0f, 0x66, Form.COMPARE, 4),
    VPCMPGTQ(0x66, 0x0f38, 0x37, Form.COMPARE, 8),
    VPCMPD(0x66, 0x0f3a, 0x1f, Form.COMPARE, 4, Flag.EVEX_ONLY),
    VPCMPQ(0x66, 0x0f3a, 0x1f, Form.COMPARE, 8, Flag.EVEX_ONLY),
    VBLENDVPS(0x66, 0x0f3a, 0x4a, Form.BLEND, 4, Flag.VEX_ONLY),
    VBLENDMPS(0x66, 0x0f38, 0x65, Form.BINARY, 4, Flag.EVEX_ONLY),
    VBLENDMPD(0x66, 0x0f38, 0x65, Form.BINARY, 8, Flag.EVEX_ONLY),
    VTESTPS(0x66, 0x0f38, 0x0e, Form.UNARY, 4, Flag.VEX_ONLY),
    VCVTDQ2PS(0x00, 0x0f, 0x5b, Form.UNARY, 4),
    VCVTDQ2PD(0xf3, 0x0f, 0xe6, Form.WIDEN, 4),
    VCVTPS2PD(0x00, 0x0f, 0x5a, Form.WIDEN, 4),
    VCVTPD2PS(0x66, 0x0f, 0x5a, Form.NARROW, 8),
    VCVTPH2PS(0x66, 0x0f38, 0x13, Form.WIDEN, 2),
    VCVTPS2PH(0x66, 0x0f3a, 0x1d, Form.EXTRACT, 2),
    VPMOVSXDQ(0x66, 0x0f38, 0x25, Form.WIDEN, 4),
    VPMOVZXWD(0x66, 0x0f38, 0x33, Form.WIDEN, 2),
    VPMOVSXBD(0x66, 0x0f38, 0x21, Form.WIDEN_BYTES, 1),
    VPMOVZXBD(0x66, 0x0f38, 0x31, Form.WIDEN_BYTES, 1),
    VPMOVDB(0xf3, 0x0f38, 0x31, Form.EXTRACT_BYTES, 1, Flag.EVEX_ONLY),
    VPACKUSWB(0x66, 0x0f, 0x67, Form.BINARY, 2),
    VPMOVDW(0xf3, 0x0f38, 0x33, Form.EXTRACT, 2, Flag.EVEX_ONLY),
    VPMOVQD(0xf3, 0x0f38, 0x35, Form.EXTRACT, 4, Flag.EVEX_ONLY),
    VPACKUSDW(0x66, 0x0f38, 0x2b, Form.BINARY, 4),
    VEXTRACTF128(0x66, 0x0f3a, 0x19, Form.EXTRACT, 4, Flag.VEX_ONLY),
    VEXTRACTF64X4(0x66, 0x0f3a, 0x1b, Form.EXTRACT, 8, Flag.EVEX_ONLY),
    VINSERTF128(0x66, 0x0f3a, 0x18, Form.INSERT, 4, Flag.VEX_ONLY),
    VINSERTF64X4(0x66, 0x0f3a, 0x1a, Form.INSERT, 8, Flag.EVEX_ONLY),
    VSHUFPS(0x00, 0x0f, 0xc6, Form.BINARY, 4),
    VSHUFF64X2(0x66, 0x0f3a, 0x23, Form.BINARY, 8, Flag.EVEX_ONLY),
    VPERM2F128(0x66, 0x0f3a, 0x06, Form.BINARY, 4, Flag.VEX_ONLY),
    VUNPCKLPS(0x00, 0x0f, 0x14, Form.BINARY, 4),
    VUNPCKHPS(0x00, 0x0f, 0x15, Form.BINARY, 4),
    VPERMPS(0x66, 0x0f38, 0x16, Form.BINARY, 4),
    VPERMPD(0x66, 0x0f38, 0x16, Form.BINARY, 8, Flag.EVEX_ONLY),
    VPERMQ(0x66, 0x0f3a, 0x00, Form.UNARY, 8, Flag.VEX_W1),
    VPERMI2PS(0x66, 0x0f38, 0x77, Form.BINARY, 4, Flag.EVEX_ONLY),
    VPERMI2PD(0x66, 0x0f38, 0x77, Form.BINARY, 8, Flag.EVEX_ONLY),
    VPBROADCASTB(0x66, 0x0f38, 0x78, Form.BROADCAST, 1),
    VPBROADCASTW(0x66, 0x0f38, 0x79, Form.BROADCAST, 2),
    VPBROADCASTD(0x66, 0x0f38, 0x58, Form.BROADCAST, 4),
    VPBROADCASTQ(0x66, 0x0f38, 0x59, Form.BROADCAST, 8),
    VMOVUPS(0x00, 0x0f, 0x10, Form.UNARY, 4),
    VMOVUPD(0x66, 0x0f, 0x10, Form.UNARY, 8),
    VMOVDQU8(0xf2, 0x0f, 0x6f, Form.UNARY, 1, Flag.EVEX_ONLY),
    VMOVDQU16(0xf2, 0x0f, 0x6f, Form.UNARY, 2, Flag.EVEX_ONLY | Flag.EVEX_W1),
    VMASKMOVPS(0x66, 0x0f38, 0x2c, Form.BINARY, 4, Flag.VEX_ONLY),
    VPINSRB(0x66, 0x0f3a, 0x20, Form.INSERT_ELEMENT, 1),
    VPINSRW(0x66, 0x0f, 0xc4, Form.INSERT_ELEMENT, 2),
    VMOVUPS_STORE(0x00, 0x0f, 0x11, Form.STORE, 4),
    VMOVUPD_STORE(0x66, 0x0f, 0x11, Form.STORE, 8),
    VMOVDQU8_STORE(0xf2, 0x0f, 0x7f, Form.STORE, 1, Flag.EVEX_ONLY),
    VMOVDQU16_STORE(0xf2, 0x0f, 0x7f, Form.STORE, 2, Flag.EVEX_ONLY | Flag.EVEX_W1),
    VMASKMOVPS_STORE(0x66, 0x0f38, 0x2e, Form.MASKED_STORE, 4, Flag.VEX_ONLY),
    VPEXTRB(0x66, 0x0f3a, 0x14, Form.STORE_ELEMENT, 1),
    VPEXTRW(0x66, 0x0f3a, 0x15, Form.STORE_ELEMENT, 2),
    VMOVSS_STORE(0xf3, 0x0f, 0x11, Form.STORE_ELEMENT, 4),
    VMOVSD_STORE(0xf2, 0x0f, 0x11, Form.STORE_ELEMENT, 8),
    KANDW(0x00, 0x0f, 0x41, Form.MASK_BINARY, 2),
    KORW(0x00, 0x0f, 0x45, Form.MASK_BINARY, 2),
    KXORW(0x00, 0x0f, 0x47, Form.MASK_BINARY, 2),
    KUNPCKBW(0x66, 0x0f, 0x4b, Form.MASK_BINARY, 2),
    KSHIFTRW(0x66, 0x0f3a, 0x30, Form.MASK_UNARY, 2, Flag.VEX_W1),
    KORTESTW(0x00, 0x0f, 0x98, Form.MASK_UNARY, 2),
    KMOVW(0x00, 0x0f, 0x90, Form.MASK_UNARY, 2),
    KMOVW_STORE(0x00, 0x0f, 0x91, Form.MASK_STORE, 2);

    /** Exceptions to the rule that an instruction has both encodings, and that W is set in EVEX for elements of 8 bytes. */
    private static final class Flag {
        static final int VEX_ONLY = 1;
        static final int EVEX_ONLY = 2;
        static final int VEX_W1 = 4;
        static final int EVEX_W1 = 8;
    }

    private static final Opcode[] ALL = values();

    /** The fields pp and mmm of either prefix. */
    final int prefix;

    final int map;
    final int code;

    /** What the reg field holds in a {@link Form#SHIFT}. The table has it as a third digit of the opcode. */
    final int extension;

    final Form form;
    final int elementBytes;
    private final int flags;

    Opcode(int prefix, int map, int code, Form form, int elementBytes) {
        this(prefix, map, code, form, elementBytes, 0);
    }

    Opcode(int prefix, int map, int code, Form form, int elementBytes, int flags) {
        this.prefix = prefix == 0 ? 0 : prefix == 0x66 ? 1 : prefix == 0xf3 ? 2 : 3;
        this.map = map == 0x0f ? 1 : map == 0x0f38 ? 2 : 3;
        this.code = code & 0xff;
        this.extension = code >> 8;
        this.form = form;
        this.elementBytes = elementBytes;
        this.flags = flags;
    }

    boolean existsIn(InstructionSet set) {
        return set.hasMasks() ? (flags & Flag.VEX_ONLY) == 0 : (flags & Flag.EVEX_ONLY) == 0 && !isOnMasks();
    }

    /** Those have a VEX prefix, though they belong to AVX-512. */
    boolean isOnMasks() {
        return form.second == Form.Kind.MASK;
    }

    boolean setsW(boolean evex) {
        return evex ? elementBytes == Long.BYTES || (flags & Flag.EVEX_W1) != 0 : (flags & Flag.VEX_W1) != 0;
    }

    /** The 132, 213 or 231 form, counting from 0, of a fused operation in its 132 form. */
    @SuppressWarnings("EnumOrdinal")
    Opcode inOrder(int order) {
        return ALL[ordinal() + order];
    }
}
