package dev.halfulp.internal.scoring;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The ids of an index's rows by name. It is built at its first use, and its caller holds the index's lock. */
public final class NameTable {
    /** Null until it is needed. */
    private Map<String, Long> ids;

    /** Whether two rows of a loaded file have one name, so that removing one may uncover the other. */
    private boolean shadowed;

    public OptionalLong find(String name, Contents contents) {
        if (ids == null) {
            ids = new HashMap<>();
            shadowed = false;
            for (Part part : contents.parts()) {
                for (int row = 0; row < part.written(); row++) {
                    if (part.name(row) != null && part.rowOf(part.id(row)) >= 0) {
                        shadowed |= ids.put(part.name(row), part.id(row)) != null;
                    }
                }
            }
        }
        Long id = ids.get(name);
        return id == null ? OptionalLong.empty() : OptionalLong.of(id);
    }

    public void requireNew(List<String> names, Contents contents) {
        var seen = new HashSet<String>();
        var utf8 = StandardCharsets.UTF_8.newEncoder();
        for (String name : names) {
            if (!utf8.canEncode(name)) {
                throw new IllegalArgumentException("key " + seen.size() + " has half of a surrogate pair");
            } else if (!seen.add(name) || find(name, contents).isPresent()) {
                throw new IllegalArgumentException("two rows would have the key '" + name + "'");
            }
        }
    }

    /**
     * Records the names of new rows, whose ids count up from {@code firstId}. They must have passed
     * {@link #requireNew}.
     */
    public void add(List<String> names, long firstId) {
        for (int k = 0; k < names.size(); k++) {
            ids.put(names.get(k), firstId + k);
        }
    }

    /** Forgets the names of removed rows, which it looks up in the contents from before the removal. */
    public void remove(long[] removed, Contents before) {
        if (shadowed) {
            ids = null;
        }
        for (int k = 0; ids != null && k < removed.length; k++) {
            before.name(removed[k]).ifPresent(ids::remove);
        }
    }
}
