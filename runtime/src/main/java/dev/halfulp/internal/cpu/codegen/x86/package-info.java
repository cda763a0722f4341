/**
 * The CPU's loops as x86-64 machine code, for AVX2 with FMA and F16C and for AVX-512.
 *
 * <p>{@code Lowering} turns the IR into a {@code Block} of vector instructions on virtual registers, {@code
 * RegisterAllocator} hands those to the {@code Assembler}, and the classes named for a loop put that loop around them.
 *
 * <p>All of this runs in the JVM's interpreter during a program's first call. It therefore does without streams, lambdas,
 * switches on patterns and the generated methods of records, each of which takes milliseconds to link.
 */
package dev.halfulp.internal.cpu.codegen.x86;
