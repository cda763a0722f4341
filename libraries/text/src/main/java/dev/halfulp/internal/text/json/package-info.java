/** The JSON files that come with a text model, as trees that name the place of each fault. */
package dev.halfulp.internal.text.json;
