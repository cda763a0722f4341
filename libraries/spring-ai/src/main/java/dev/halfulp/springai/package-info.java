/** halfulp's embedders as Spring AI's embedding models. They run in this process, and never use the network. */
package dev.halfulp.springai;
