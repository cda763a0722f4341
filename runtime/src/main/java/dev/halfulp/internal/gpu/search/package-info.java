/** GPU schedules that score rows and select the best. */
package dev.halfulp.internal.gpu.search;
