/** JSON Lines. */
package dev.halfulp.internal.formats.json;
