/** The parts of the code generator that know no processor. */
package dev.halfulp.internal.cpu.codegen;
