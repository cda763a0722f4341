/** What the vendors' compilers make of each function. No card is needed. */
package dev.halfulp.internal.bench.machine;
