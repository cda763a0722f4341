/** Whole-device throughput under JMH, each time beside a peer in the same run. */
package dev.halfulp.internal.bench.throughput;
