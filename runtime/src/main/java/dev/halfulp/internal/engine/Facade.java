package dev.halfulp.internal.engine;

/**
 * How the public API wraps the engine. The API's types are objects here, since the engine does not know them. Libraries
 * and tools use this through {@code Internals}.
 */
public abstract class Facade {
    private static volatile Facade installed;

    /** The API calls this once, when its first class is used. */
    public static void install(Facade facade) {
        installed = facade;
    }

    public static Facade installed() {
        return installed;
    }

    public abstract Object device(Engine engine);

    public abstract Engine engine(Object device);

    public abstract Object buffer(Object device, Object dtype, Storage storage);

    public abstract Object expression(Value value);

    public abstract Value value(Object expression);
}
