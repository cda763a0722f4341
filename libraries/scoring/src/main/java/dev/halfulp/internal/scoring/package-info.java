/**
 * How rows lie on a device and in a file, and are scanned, for the index and for searches that stream a file.
 *
 * <p>A {@code Segment} is an allocation of rows on the device. {@code Contents} is an immutable snapshot of an index,
 * and has a {@code Part} for each segment. A {@code Block} is some rows on the host, as a file has them.
 */
package dev.halfulp.internal.scoring;
