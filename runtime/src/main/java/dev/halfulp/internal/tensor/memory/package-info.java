/** An open device's memory: its buffers, their limits and lifetimes, and the room that runs borrow. */
package dev.halfulp.internal.tensor.memory;
