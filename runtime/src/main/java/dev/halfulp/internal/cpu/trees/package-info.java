/**
 * Decision trees on the CPU, evaluated in one of two ways.
 *
 * <p>A {@code Descent} walks from the roots to the leaves. A {@code Circuit} is the bit-sliced form, which evaluates
 * every split for a block of 512 rows at once. Its unit is the <em>line</em>: 64 bytes, with one bit for each row. A
 * <em>gate</em> computes {@code a | (b & ~c)} on lines, and a <em>plane</em> is the line that holds one bit of each
 * row's leaf number.
 */
package dev.halfulp.internal.cpu.trees;
