/** The {@code opencl:N} devices: programs printed as OpenCL C 1.2, and run through JOCL. */
package dev.halfulp.internal.opencl;
