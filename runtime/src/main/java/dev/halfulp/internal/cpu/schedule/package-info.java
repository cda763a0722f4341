/**
 * How the CPU shares work between threads and cuts it into calls of a few kinds of loop. It is written once, for any {@link
 * dev.halfulp.internal.cpu.schedule.Emitter} of those loops.
 */
package dev.halfulp.internal.cpu.schedule;
