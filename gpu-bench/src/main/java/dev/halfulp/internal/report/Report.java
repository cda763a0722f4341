package dev.halfulp.internal.report;

import java.util.List;

/**
 * The findings of one command.
 *
 * @param passed whether every check in it held
 */
public record Report(String device, String description, List<Section> sections, boolean passed) {}
