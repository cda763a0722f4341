/**
 * GPU schedules that score rows and select the best.
 *
 * <p>A <em>scan</em> covers one segment of an index. All scans of a search are laid end to end, which gives each row a
 * <em>position</em>, and are processed a <em>stretch</em> at a time. One work-group selects from a <em>slab</em> of a
 * stretch. A <em>rank</em> is a score as an i32 of the same order, and a <em>key</em> is an i64 that holds a rank and a
 * position. A <em>survivor</em> is a row that the int8 prefilter cannot rule out.
 */
package dev.halfulp.internal.gpu.search;
