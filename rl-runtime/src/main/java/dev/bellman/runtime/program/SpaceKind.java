package dev.bellman.runtime.program;

/** What a space or a record's field is. The names are part of the stored format. */
public enum SpaceKind {
    DISCRETE,
    BOX,
    BYTES,
    RECORD,
    NUMBERS,
    CATEGORY,
    PICK,
    LIST
}
