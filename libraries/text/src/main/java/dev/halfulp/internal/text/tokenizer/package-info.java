/** The stages of a Hugging Face tokeniser: added tokens, normalisers, pre-tokenisers, subword models and templates. */
package dev.halfulp.internal.text.tokenizer;
