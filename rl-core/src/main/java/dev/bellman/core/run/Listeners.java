package dev.bellman.core.run;

import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import java.util.ArrayList;
import java.util.List;

/** Several listeners as one. */
final class Listeners implements Listener {
    private final List<Listener> all;

    Listeners(List<Listener> first) {
        all = new ArrayList<>(first);
    }

    void add(Listener listener) {
        all.add(listener);
    }

    @Override
    public void started(Start start) {
        all.forEach(listener -> listener.started(start));
    }

    @Override
    public void notice(String message) {
        all.forEach(listener -> listener.notice(message));
    }

    @Override
    public void episode(Episode episode) {
        for (Listener listener : all) {
            listener.episode(episode);
        }
    }

    @Override
    public void progress(Progress progress) {
        all.forEach(listener -> listener.progress(progress));
    }

    @Override
    public void evaluated(long steps, Evaluation evaluation) {
        all.forEach(listener -> listener.evaluated(steps, evaluation));
    }

    @Override
    public boolean shouldStop() {
        return all.stream().anyMatch(Listener::shouldStop);
    }
}
