package dev.bellman.api.plugin;

/** The settings of a plugin that has none. */
public record NoSettings() {}
