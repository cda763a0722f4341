/** halfulp's embedders and rerankers as LangChain4j's models. They run in this process, and never use the network. */
package dev.halfulp.langchain4j;
