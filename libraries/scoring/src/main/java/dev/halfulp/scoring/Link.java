package dev.halfulp.scoring;

/** What a linear model's margins stand for. */
public enum Link {
    /** They are the predictions. There are no probabilities. */
    IDENTITY,
    /**
     * Log-odds. One margin is that of class 1 against class 0. Of several, each is that of its class against the rest, and the
     * probabilities are scaled to add up to 1.
     */
    LOGISTIC,
    /** One margin for each class, whose softmax gives the probabilities. */
    SOFTMAX
}
