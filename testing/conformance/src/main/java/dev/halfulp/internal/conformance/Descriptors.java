package dev.halfulp.internal.conformance;

import static dev.halfulp.internal.conformance.Digits.DIGITS;
import static dev.halfulp.internal.conformance.Domain.exponents;
import static dev.halfulp.internal.conformance.Domain.within;

import ch.obermuhlner.math.big.BigDecimalMath;
import dev.halfulp.internal.conformance.Descriptor.Peer;
import dev.halfulp.internal.math.MathFunction;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.commons.numbers.gamma.Erf;
import org.apache.commons.numbers.gamma.Erfc;

/** The {@link Descriptor} of each function. */
final class Descriptors {
    private static final double INFINITY = Double.POSITIVE_INFINITY;
    private static final double NAN = Double.NaN;
    private static final String NEAR_INTEGERS =
            "0.5 -0.5 1.5 -2.5 0x1.fffffep-2 -0.75 1023.5 8388607.5 -8388609 0x1.fffffffffffffp51 0x1.0000000000001p52";

    private Descriptors() {}

    static Descriptor of(MathFunction function) {
        return switch (function) {
            case LOG ->
                unary(
                        exponents(-125, 127),
                        limits(NAN, -INFINITY, -INFINITY, INFINITY),
                        Reference.of(Math::log, x -> BigDecimalMath.log(x, DIGITS)),
                        new Peer("LOG", "{log}(x)"),
                        0xefa1a6bc78ae2a50L,
                        hardest(
                                "0x1.22d57p-65 0x1.827a74p-7 0x1.2f1fd6p3 0x1.bacb4ap25 0x1.c09d7cp27 0x1.b121a6p76",
                                "0x1.04f06a3bb3cb4p0 0x1.93006ae102b1ep-1 0x1.23656381a8fdbp0"));
            case LOG2 ->
                unary(
                        exponents(-125, 127),
                        limits(NAN, -INFINITY, -INFINITY, INFINITY),
                        Reference.of(x -> Math.log(x) / Math.log(2), x -> BigDecimalMath.log2(x, DIGITS)),
                        new Peer("LOG", "{log2}(x)"),
                        0x113261ce1d9a6846L,
                        hardest(
                                "0x1.40f572p-2 0x1.40f572p1 0x1.22952p-122 0x1.22952p-115 0x1.22952p-107 0x1.22952p-100",
                                "0x1.44b00a7617262p0 0x1.0c01744c307f6p0 0x1.a2913c4fdbe7ap-1"));
            case LOG10 ->
                unary(
                        exponents(-125, 127),
                        limits(NAN, -INFINITY, -INFINITY, INFINITY),
                        Reference.of(Math::log10, x -> BigDecimalMath.log10(x, DIGITS)),
                        new Peer("LOG10", "{log10}(x)"),
                        0xa7e29ee89157c939L,
                        hardest(
                                "0x1.fddcf4p-98 0x1.7bdb9p12 0x1.0acfc8p67 0x1.4d83bap70 0x1.9a99dp-107 0x1.218c0ep-99",
                                "0x1.034caf3b5d08ep0 0x1.03fa7924b169cp0 0x1.3bd55be7fc58bp0"));
            case LOG1P ->
                unary(
                        exponents(-10, 10),
                        limits(NAN, -0.0, 0, INFINITY),
                        Reference.of(Math::log1p, Digits::log1p),
                        new Peer("LOG1P", "{log1p}(x)"),
                        0x492b2d29839d555eL,
                        hardest(
                                "0x1.800006p-21 -0x1.7ffffap-21 0x1.200036p-17 -0x1.1fffcap-17 -0x1.1d9188p-9 0x1.fb035ap-2"));
            case EXP ->
                unary(
                        within(80),
                        limits(0, 1, 1, INFINITY),
                        Reference.of(Math::exp, x -> BigDecimalMath.exp(x, DIGITS)),
                        new Peer("EXP", "{exp}(x)"),
                        0x75ea7599d36d008dL,
                        hardest(
                                "-0x1.5d58ap6 -0x1.5d589ep6 -0x1.9fe368p6 0x1.62e42ep6 0x1.62e43p6 -0x1.ffd02ap3 -0x1.d2259ap3 -0x1.e1dbe2p-8 0x1.fdff02p-17",
                                "-0x1.fbe7eaf2dba8cp2 0x1.018affdce56fp0 -0x1.6001e7656d06p-2 -730.5 709.7 0x1.fffffffffffffp-54"));
            case EXP2 ->
                unary(
                        within(80),
                        limits(0, 1, 1, INFINITY),
                        Reference.of(x -> Math.pow(2, x), x -> Digits.power(BigDecimal.TWO, x)),
                        new Peer("EXP", "{exp2}(x)"),
                        0x3f0aab46ef2211f8L,
                        hardest(
                                "-150 -0x1.2bfffep7 -0x1.f80002p6 0x1.730738p1 -0x1.5a3f34p-21 0x1.853a6ep-9 -0x1.e7526ep-6 -0x1.a7a04cp-14 0x1.0f0af8p-11 -0x1.d8568p-10",
                                "-0x1.2885831ef658bp2 -0x1.d2d46be71cd1cp2 0x1.2a8cc3df30f66p3 -1075 -1050.5 1023.5"));
            case EXP10 ->
                unary(
                        within(35),
                        limits(0, 1, 1, INFINITY),
                        Reference.of(x -> Math.pow(10, x), x -> Digits.power(BigDecimal.TEN, x)),
                        new Peer("EXP", "{exp10}(x)"),
                        0xc45876da6c30f70aL,
                        hardest(
                                "-0x1.46110cp-1 -0x1.4d89c6p-25 0x1.fafecp3 -0x1.898cb8p-10 0x1.62623ep-20 10 -45 0x1.faf302p3 0x1.344134p5 0x1.344136p5"));
            case EXPM1 ->
                unary(
                        within(15),
                        limits(-1, -0.0, 0, INFINITY),
                        Reference.of(
                                Math::expm1, x -> BigDecimalMath.exp(x, DIGITS).subtract(BigDecimal.ONE)),
                        new Peer("EXPM1", "{expm1}(x)"),
                        0x55121f15d016af68L,
                        hardest(
                                "0x1.94c582p-22 0x1.4a9cf4p-11 0x1.84a5bap-4 0x1.6a09e6p-24 -0x1.eb97f8p-19 0x1.645636p-19"));
            case SIN ->
                unary(
                        within(100),
                        limits(NAN, -0.0, 0, NAN),
                        Reference.of(Math::sin, x -> BigDecimalMath.sin(Digits.withinATurn(x), DIGITS)),
                        new Peer("SIN", "{sin}(x)"),
                        0x2a149c092985e022L,
                        hardest(
                                "0x1.33333p13 0x1.487e0cp103 0x1.e35bc6p7 0x1.95f654p44 0x1.411b04p63 0x1.524856p80",
                                "0x1.2bbcdbb148846p3 0x1.82e836d975004p2 -0x1.8b53aca2051f2p1"));
            case COS ->
                unary(
                        within(100),
                        limits(NAN, 1, 1, NAN),
                        Reference.of(Math::cos, x -> BigDecimalMath.cos(Digits.withinATurn(x), DIGITS)),
                        new Peer("COS", "{cos}(x)"),
                        0xbcc583d145f81e06L,
                        hardest(
                                "0x1.887814p51 0x1.3170fp63 0x1.2b9622p67 0x1.96344ep117 0x1.0p-12 0x1.20ffccp-7",
                                "-0x1.f909b0e1f4876p2 -0x1.9f33436d6425p0 -0x1.e554b44e4b9aep2"));
            case TAN ->
                unary(
                        within(100),
                        limits(NAN, -0.0, 0, NAN),
                        Reference.of(Math::tan, x -> BigDecimalMath.tan(Digits.withinATurn(x), DIGITS)),
                        new Peer("TAN", "{tan}(x)"),
                        0x7ba9fe9d89193a7eL,
                        hardest("0x1.fa6748p64 0x1.296846p111 0x1.b0e75cp59 0x1.02e9bap2 0x1.5ce84cp124"));
            case ASIN ->
                unary(
                        within(1),
                        limits(NAN, -0.0, 0, NAN),
                        Reference.of(Math::asin, x -> BigDecimalMath.asin(x, DIGITS)),
                        new Peer("ASIN", "{asin}(x)"),
                        0x02a882f6fdc022eeL,
                        hardest(
                                "0x1.d12edp-12 0x1.137f0cp-5 0x1.0f2b38p-5 0x1.107434p-1 0x1.cbf43cp-4 0.5 0x1.fffffep-2"));
            case ACOS ->
                unary(
                        within(1),
                        limits(NAN, Math.PI / 2, Math.PI / 2, NAN),
                        Reference.of(Math::acos, x -> BigDecimalMath.acos(x, DIGITS)),
                        new Peer("ACOS", "{acos}(x)"),
                        0x3fe313a6e1a53636L,
                        hardest(
                                "0x1.145f36p-6 0x1.04c444p-12 -0x1.3abeeap-10 0x1.fa5036p-9 -0x1.80d99ap-7 -0.5 0x1.110b46p-26"));
            case ATAN ->
                unary(
                        within(10),
                        limits(-Math.PI / 2, -0.0, 0, Math.PI / 2),
                        Reference.of(Math::atan, x -> BigDecimalMath.atan(x, DIGITS)),
                        new Peer("ATAN", "{atan}(x)"),
                        0x8367899a2899acf8L,
                        hardest(
                                "0x1.1ad646p-4 0x1.e00a3p25 0x1.6afe3ap1 0x1.f83792p-9 0x1.ac6ff4p-10 0x1.fffffep-5 0x1p27"));
            case SINH ->
                unary(
                        within(15),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.of(Math::sinh, x -> BigDecimalMath.sinh(x, DIGITS)),
                        new Peer("SINH", "{sinh}(x)"),
                        0xfaddcb7b8408a52eL,
                        hardest(
                                "0x1.1389bp-5 0x1.322898p0 0x1.6d543ep-9 0x1.250bfep-11 0x1.fbe4bp-1 0x1.65a9f8p6 0x1.65a9fap6"));
            case COSH ->
                unary(
                        within(15),
                        limits(INFINITY, 1, 1, INFINITY),
                        Reference.of(Math::cosh, x -> BigDecimalMath.cosh(x, DIGITS)),
                        new Peer("COSH", "{cosh}(x)"),
                        0x4842c1d17f5b06bcL,
                        hardest("0x1.87eb1p-9 0x1.6a09e6p-12 0x1.deeeap-11 0x1.c12a5p-5 0x1.0f876cp-10 0x1.65a9f8p6"));
            case TANH ->
                unary(
                        within(8),
                        limits(-1, -0.0, 0, 1),
                        Reference.of(Math::tanh, x -> BigDecimalMath.tanh(x, DIGITS)),
                        new Peer("TANH", "{tanh}(x)"),
                        0xab4bddfad1e9da76L,
                        hardest("0x1.86fbc4p-10 0x1.dc0accp-2 0x1.a83722p-6 0x1.5969ap2 0x1.f860aap-5 0x1.8bd194p2"));
            case ASINH ->
                unary(
                        within(100),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.of(
                                Descriptors::asinh,
                                x -> BigDecimalMath.asinh(x.abs(), DIGITS).multiply(BigDecimal.valueOf(x.signum()))),
                        new Peer("ABS SQRT LOG", "{asinh}(x)"),
                        0x3c8ad1dd4d1fdc60L,
                        hardest("0x1.c09d7cp26 0x1.6351d8p94 0x1.5190cp77 0x1.bacb4ap24 0x1.b121a6p75"));
            case ACOSH ->
                unary(
                        exponents(0, 10),
                        limits(NAN, NAN, NAN, INFINITY),
                        Reference.of(
                                x -> x < 1 ? NAN : Math.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1))),
                                x -> BigDecimalMath.acosh(x, DIGITS)),
                        new Peer("SQRT LOG", "{acosh}(x)"),
                        0xd0cd5a6e7f70ea9aL,
                        hardest("0x1.c09d7cp26 0x1.bacb4ap24 0x1.5190cp77 0x1.b121a6p75 0x1.6351d8p94"));
            case ATANH ->
                unary(
                        within(1),
                        limits(NAN, -0.0, 0, NAN),
                        Reference.of(x -> (Math.log1p(x) - Math.log1p(-x)) / 2, x -> BigDecimalMath.atanh(x, DIGITS)),
                        new Peer("LOG1P", "{atanh}(x)"),
                        0x7a26ac6e81aeebfaL,
                        hardest("0x1.ac6fd6p-10 0x1.9b2aecp-4 0x1.713744p-12 0x1.e3cf42p-11 0x1.b85d9cp-4"));
            case ERF ->
                unary(
                        within(3),
                        limits(-1, -0.0, 0, 1),
                        Reference.of(Erf::value, Digits::erf),
                        new Peer("TANH", "{erf}(x)"),
                        0x83dc8b8882855232L,
                        hardest("0x1.81d5acp-13 0x1.800afap-12"));
            case ERFC ->
                unary(
                        within(4),
                        limits(2, 1, 1, 0),
                        Reference.of(Erfc::value, x -> BigDecimal.ONE.subtract(Digits.erf(x))),
                        new Peer("TANH EXP", "{erfc}(x)"),
                        0x88f0205497c10875L,
                        hardest(
                                "0x1.949006p-16 -0x1.8d0798p-22 -0x1.d93ec4p-17 0x1.8d0798p-23 -0x1.d9366ep-9 9.5 10.05"));
            case SIGMOID ->
                unary(
                        within(15),
                        limits(0, 0.5, 0.5, 1),
                        Reference.of(
                                x -> 1 / (1 + Math.exp(-x)),
                                x -> BigDecimal.ONE.divide(
                                        BigDecimalMath.exp(x.negate(), DIGITS).add(BigDecimal.ONE), DIGITS)),
                        new Peer("TANH", "1 / (1 + {exp}(-x))"),
                        0xb7184771920419b9L,
                        hardest("-0x1.0p-24 0x1.0p-23 -0x1.8p-23 0x1.8p-22 -0x1.4p-22 0x1.4p-21"));
            case SOFTPLUS ->
                unary(
                        within(15),
                        limits(0, Math.log(2), Math.log(2), INFINITY),
                        Reference.of(
                                x -> Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))),
                                x -> Digits.log1p(BigDecimalMath.exp(x, DIGITS))),
                        new Peer("EXP LOG1P", "{log1p}({exp}(x))"),
                        0x596db3e70887881fL,
                        hardest(
                                "0x1.47f11p2 0x1.d483ap-12 0x1.172c44p-12 0x1.ad174ep-10 -0x1.df473ep-25 -80 -103.9 20"));
            case CBRT ->
                unary(
                        exponents(-10, 10),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.of(
                                Math::cbrt,
                                x -> Digits.power(x.abs(), BigDecimal.ONE.divide(BigDecimal.valueOf(3), DIGITS))
                                        .multiply(BigDecimal.valueOf(x.signum()))),
                        new Peer("CBRT", "{cbrt}(x)"),
                        0x2feae07f06a8c794L,
                        hardest("0x1.9c9abp0 0x1.4371cep1 0x1.a4c264p1 0x1.1eeca4p1 0x1.06a76ap1 27 -0x1p-147"));
            case RSQRT ->
                unary(
                        exponents(-125, 127),
                        limits(NAN, -INFINITY, INFINITY, 0),
                        Reference.of(x -> 1 / Math.sqrt(x), x -> BigDecimal.ONE.divide(x.sqrt(DIGITS), DIGITS)),
                        new Peer("SQRT", "{rsqrt}(x)"),
                        0xc465adc0c9d76ef6L,
                        hardest("0x1.7431c6p1 0x1.13e07p1 0x1.745472p0 0x1.a4411ep0 0x1.fffffcp1 0x1p-148"));
            case FLOOR ->
                unary(
                        within(100),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.exact((x, _) -> Math.floor(x)),
                        new Peer("NEG", "{floor}(x)"),
                        0x85b2c71c94000000L,
                        hardest(NEAR_INTEGERS));
            case CEIL ->
                unary(
                        within(100),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.exact((x, _) -> Math.ceil(x)),
                        new Peer("NEG", "{ceil}(x)"),
                        0xd1b2c71c94000000L,
                        hardest(NEAR_INTEGERS));
            case TRUNC ->
                unary(
                        within(100),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.exact((x, _) -> x < 0 ? Math.ceil(x) : Math.floor(x)),
                        new Peer("NEG", "{trunc}(x)"),
                        0xd882871ce0000000L,
                        hardest(NEAR_INTEGERS));
            case RINT ->
                unary(
                        within(100),
                        limits(-INFINITY, -0.0, 0, INFINITY),
                        Reference.exact((x, _) -> Math.rint(x)),
                        new Peer("NEG", "{rint}(x)"),
                        0xa3459c71aa000000L,
                        hardest(NEAR_INTEGERS));
            case SIGN ->
                unary(
                        within(100),
                        limits(-1, -0.0, 0, 1),
                        Reference.exact((x, _) -> Math.signum(x)),
                        new Peer("NEG", "{copysign}((float) (x != 0), x)"),
                        0xffc07fff80800000L,
                        hardest("-2.5"));
            case POW ->
                binary(
                        exponents(-10, 10),
                        within(8),
                        new Reference(Descriptors::pow, Digits::power),
                        new Peer("POW", "{pow}(x, y)"),
                        hardest("4097 2 -259 3 66049 1.5 0x3p-75 2 0.5 150 0x1.000002p0 0.5 0x1.6p-20 0x1.f14p-1"));
            case ATAN2 ->
                binary(
                        within(100),
                        within(100),
                        new Reference(Math::atan2, (y, x) -> BigDecimalMath.atan2(y, x, DIGITS)),
                        new Peer("ATAN2", "{atan2}(x, y)"),
                        hardest("0x3p-149 2 0x1p-149 2 -0x5p-100 0x1p50"));
            case HYPOT ->
                binary(
                        within(100),
                        within(100),
                        new Reference(
                                Math::hypot, (x, y) -> x.pow(2).add(y.pow(2)).sqrt(DIGITS)),
                        new Peer("HYPOT", "{hypot}(x, y)"),
                        hardest("3 4 16777215 8192 0x3p-149 0x4p-149 0x1.8p127 0x1.8p127 0x1p100 0x1.8p88 65504 1448"));
            case COPYSIGN ->
                binary(
                        within(100),
                        within(100),
                        Reference.exact(StrictMath::copySign),
                        new Peer("ADD", "{copysign}(x, y)"),
                        hardest("2 -0.0"));
        };
    }

    private static Descriptor unary(
            Domain domain, List<Double> limits, Reference reference, Peer peer, long digest, List<Double> hardest) {
        return new Descriptor(domain, domain, limits, reference, peer, OptionalLong.of(digest), hardest);
    }

    private static Descriptor binary(
            Domain first, Domain second, Reference reference, Peer peer, List<Double> hardest) {
        return new Descriptor(first, second, List.of(), reference, peer, OptionalLong.empty(), hardest);
    }

    private static List<Double> limits(double ofLowest, double ofMinusZero, double ofZero, double ofHighest) {
        return List.of(ofLowest, ofMinusZero, ofZero, ofHighest);
    }

    private static List<Double> hardest(String... lists) {
        return Stream.of(String.join(" ", lists).split(" "))
                .map(Double::valueOf)
                .toList();
    }

    /** C gives 1 for these, and Java NaN. */
    private static double pow(double x, double y) {
        return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
    }

    private static double asinh(double x) {
        return Double.isInfinite(x)
                ? x
                : Math.copySign(Math.log1p(Math.abs(x) + x * x / (1 + Math.sqrt(1 + x * x))), x);
    }
}
