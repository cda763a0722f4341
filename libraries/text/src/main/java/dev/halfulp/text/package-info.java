/** Tokenises texts, embeds them and ranks them. A text's result never depends on its batch, the threads or the device. */
package dev.halfulp.text;
