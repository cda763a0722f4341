/** Files as the inputs and outputs of a model. */
package dev.halfulp.internal.formats.model;
