package dev.halfulp.internal.cpu.codegen.aarch64;

import dev.halfulp.internal.cpu.codegen.Register;

/** A general register. x18 is never used, because Windows and macOS keep it for themselves. */
record ArmRegister(int number) implements Register {}
