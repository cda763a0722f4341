/**
 * What all schedules of the CPU share: the kinds of inner loop that an {@link dev.halfulp.internal.cpu.loop.Emitter} makes,
 * the threads, and their scratch memory.
 */
package dev.halfulp.internal.cpu.loop;
