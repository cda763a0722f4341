package dev.halfulp.internal.spi;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** A thread-safe cache that drops its least recently used entry when it is full. */
public final class BoundedCache<K, V> {
    private final int capacity;
    private final Consumer<V> onDrop;
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);

    public BoundedCache(int capacity) {
        this(capacity, _ -> {});
    }

    public BoundedCache(int capacity, Consumer<V> onDrop) {
        this.capacity = capacity;
        this.onDrop = onDrop;
    }

    /** Gives the key's value, which is made first if it is absent. Other callers do not wait for the making. */
    public V get(K key, Function<K, V> maker) {
        synchronized (this) {
            V cached = entries.get(key);
            if (cached != null) {
                return cached;
            }
        }
        return keep(key, maker.apply(key));
    }

    public synchronized Optional<V> find(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    private synchronized V keep(K key, V made) {
        V earlier = entries.putIfAbsent(key, made);
        if (earlier != null) {
            onDrop.accept(made);
            return earlier;
        }
        if (entries.size() > capacity) {
            onDrop.accept(entries.pollFirstEntry().getValue());
        }
        return made;
    }

    /** Drops every entry. */
    public synchronized void clear() {
        while (!entries.isEmpty()) {
            onDrop.accept(entries.pollFirstEntry().getValue());
        }
    }

    /** Drops the entries whose keys pass a test. */
    public synchronized void dropIf(Predicate<K> test) {
        entries.keySet().stream().filter(test).toList().forEach(key -> onDrop.accept(entries.remove(key)));
    }
}
