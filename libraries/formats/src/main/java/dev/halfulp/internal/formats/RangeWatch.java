package dev.halfulp.internal.formats;

import dev.halfulp.DType;
import dev.halfulp.internal.ir.Type;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Rounds the numbers of one source, and notes the first that becomes infinite or zero because its type cannot hold it. */
public final class RangeWatch {
    private static final Pattern NOT_ZERO = Pattern.compile("[+-]?+(0[xX][0.]*+[1-9a-fA-F]|[0.]*+[1-9])");

    private final String source;
    private final Consumer<String> notes;
    private boolean noted;

    public RangeWatch(String source, Consumer<String> notes) {
        this.source = source;
        this.notes = notes;
    }

    /** As {@link Numbers#parse}, for text on a line of the source, or with 0 on none. */
    public double parse(String text, DType dtype, long line) {
        double rounded = Numbers.parse(text, dtype);
        check(text, rounded, dtype, line);
        return rounded;
    }

    /** Takes a number's text and what it has been rounded to. */
    public void check(String text, double rounded, DType dtype, long line) {
        if (mayNotFit(rounded) && text.length() > 3 && NOT_ZERO.matcher(text).lookingAt()) {
            note(line > 0 ? source + ", line " + line : source, text, rounded, dtype);
        }
    }

    /** Rounds a stored number once. */
    public double round(double stored, DType dtype) {
        double rounded = switch (dtype) {
            case F16 -> Type.F16.decode(Type.F16.encode(stored));
            case F32 -> (float) stored;
            case F64 -> stored;
        };
        check(stored, rounded, dtype);
        return rounded;
    }

    /** Takes a stored number and what it has been rounded to. */
    public void check(double stored, double rounded, DType dtype) {
        if (mayNotFit(rounded) && stored != rounded) {
            note(source, Double.toString(stored), rounded, dtype);
        }
    }

    /** Whether a rounded number is worth checking. */
    public boolean mayNotFit(double rounded) {
        return (rounded == 0 || Double.isInfinite(rounded)) && !noted;
    }

    private void note(String place, String number, double rounded, DType dtype) {
        noted = true;
        notes.accept(place + ": " + FormatException.quote(number) + " does not fit "
                + dtype.name().toLowerCase(Locale.ROOT) + ", and became " + rounded);
    }
}
