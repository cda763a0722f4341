/**
 * The CPU's loops as machine code, written once for any processor.
 *
 * <p>{@code Lowering} turns the IR into a {@code Block} of vector instructions on virtual registers, {@code RegisterAllocator} hands
 * those to the {@code Assembler}, and the classes named for a loop put that loop around them. A processor supplies its assembler, its
 * {@code Abi}, its choice of instructions ({@code Operations}, {@code Shuffles} and {@code Transfers}), and its micro-kernels.
 *
 * <p>All of this runs in the JVM's interpreter during a program's first call. It therefore does without streams, lambdas,
 * switches on patterns and the generated methods of records, each of which takes milliseconds to link.
 */
package dev.halfulp.internal.cpu.codegen;
