/** Scans of vectors on the CPU, with and without the prefilter. */
package dev.halfulp.internal.cpu.search;
