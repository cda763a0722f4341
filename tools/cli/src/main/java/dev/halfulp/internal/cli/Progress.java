package dev.halfulp.internal.cli;

import java.util.function.LongConsumer;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A progress bar on standard error if that is a terminal, and otherwise nothing. */
final class Progress implements LongConsumer, AutoCloseable {
    private static final int WIDTH = 78;

    private final ProgressBar bar;

    Progress(Console console, String task, long total) {
        bar = !isTerminal()
                ? null
                : new ProgressBarBuilder()
                        .setTaskName(task)
                        .setInitialMax(total)
                        .setStyle(ProgressBarStyle.ASCII)
                        .setConsumer(new ConsoleProgressBarConsumer(console.err(), WIDTH))
                        .clearDisplayOnFinish()
                        .build();
    }

    /** The launcher finds this out, since the JVM cannot tell once standard output is redirected. */
    private static boolean isTerminal() {
        return Boolean.getBoolean("halfulp.terminal");
    }

    @Override
    public void accept(long done) {
        if (bar != null) {
            bar.stepBy(done);
        }
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
