package dev.bellman.core.event;

/**
 * Something about a result that its user should know.
 *
 * @param id for programs: {@code no_better_than_random}, say
 * @param headline a sentence that is the same wherever the id is
 * @param detail the evidence, and what to try
 */
public record Finding(String id, String headline, String detail) {}
