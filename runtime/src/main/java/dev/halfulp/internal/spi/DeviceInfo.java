package dev.halfulp.internal.spi;

/** A device that has been found but not opened. */
public record DeviceInfo(String name, String description, boolean gpu) {}
