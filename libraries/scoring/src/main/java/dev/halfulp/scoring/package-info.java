/** Exact top-k search and linear models, with the same bits on every device and in every batch. */
package dev.halfulp.scoring;
