/** Small cases that a GPU must get right, by the reference device, before it is given any work. */
package dev.halfulp.internal.gpu.check;
