package dev.bellman.api.agent;

/** Says which values a part of a record action may take, once the parts before it are chosen. */
@FunctionalInterface
public interface PartMasks {
    /** For tasks whose masks are complete from the start. */
    PartMasks NONE = (row, part) -> {};

    /** Fills that part's place in the row's masks, from the earlier parts in the row's action. */
    void fill(int row, int part);
}
