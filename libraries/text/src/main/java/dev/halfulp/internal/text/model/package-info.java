/** A text model's folder, the pooling and scoring that follow its network, and the batches that texts share. */
package dev.halfulp.internal.text.model;
