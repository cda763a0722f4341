/** The back end that every GPU shares. It joins the schedules of the packages below to a device. */
package dev.halfulp.internal.gpu;
