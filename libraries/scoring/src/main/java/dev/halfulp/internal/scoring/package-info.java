/** How rows lie on a device and in a file, and are scanned, for the index and for searches that stream a file. */
package dev.halfulp.internal.scoring;
