package dev.halfulp.internal.math.support;

import dev.halfulp.internal.ir.Node;
import dev.halfulp.internal.ir.Type;
import dev.halfulp.internal.math.tables.RootConstants;

/**
 * x^(-1/n) for a positive normal f32, to about 2^-22, with no division. A float's bits are nearly its logarithm, so a constant
 * less 1/n of them is a guess g, and a polynomial in x g^n corrects it.
 */
public final class Roots {
    private Roots() {}

    public static Node inverseSquare(Node x) {
        Node bits = x.bits();
        Node guess = bits.like(RootConstants.SQUARE_GUESS)
                .sub(bits.shiftRightUnsigned(1))
                .bitcast(Type.F32);
        Node distance = x.mul(guess).fma(guess, x.like(-RootConstants.SQUARE_CENTRE));
        return guess.mul(Polynomials.horner(distance, RootConstants.SQUARE_CORRECTION));
    }

    public static Node inverseCube(Node x) {
        Node bits = x.bits();
        Node guess = bits.like(RootConstants.CUBE_GUESS)
                .sub(bits.shiftRightUnsigned(16).mul(0x10000 / 3))
                .bitcast(Type.F32);
        Node distance = x.mul(guess).fma(guess.mul(guess), x.like(-RootConstants.CUBE_CENTRE));
        return guess.mul(Polynomials.horner(distance, RootConstants.CUBE_CORRECTION));
    }
}
