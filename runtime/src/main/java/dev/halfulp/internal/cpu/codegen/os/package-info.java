/** What machine code needs from the operating system. */
package dev.halfulp.internal.cpu.codegen.os;
