/** The {@code cpu} device: the schedules of {@code schedule}, over the emitter of {@code x86} or else that of {@code bytecode}. */
package dev.halfulp.internal.cpu;
