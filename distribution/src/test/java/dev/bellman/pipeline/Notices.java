package dev.bellman.pipeline;

import dev.bellman.core.event.Listener;
import java.util.ArrayList;
import java.util.List;

/** Keeps a run's notices. */
final class Notices implements Listener {
    final List<String> all = new ArrayList<>();

    @Override
    public void notice(String message) {
        all.add(message);
    }
}
