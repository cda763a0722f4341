/** Finds and opens devices by name. */
package dev.halfulp.internal.devices;
