/** The {@code cuda:N} devices: programs printed as PTX, and run through the CUDA driver. No toolkit is needed. */
package dev.halfulp.internal.ptx;
