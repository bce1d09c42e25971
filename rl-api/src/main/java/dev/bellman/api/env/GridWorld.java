package dev.bellman.api.env;

/** An environment whose observation is the index of a cell, row by row. Reports draw its policy as a map. */
public interface GridWorld {
    /** The way that an action aims. */
    enum Direction {
        LEFT,
        DOWN,
        RIGHT,
        UP
    }

    /** What a cell is. No action is taken in a hazard or a goal. */
    enum Cell {
        START,
        FLOOR,
        HAZARD,
        GOAL
    }

    int rows();

    int columns();

    Cell cell(int index);

    Direction direction(int action);
}
