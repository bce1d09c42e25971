package dev.bellman.core;

import dev.bellman.core.event.Listener;

/** Sends what the user should know to the platform's logger, since a program may listen for progress alone. */
final class LoggedNotices implements Listener {
    @Override
    public void notice(String message) {
        System.getLogger(Pipeline.class.getName()).log(System.Logger.Level.WARNING, message);
    }
}
