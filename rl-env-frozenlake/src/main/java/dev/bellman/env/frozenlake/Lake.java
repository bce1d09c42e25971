package dev.bellman.env.frozenlake;

import dev.bellman.api.env.GridWorld.Cell;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A map: the letters of its cells, row by row. */
record Lake(String letters, int columns) {
    /** The letter of each {@link Cell}, in that type's order. */
    static final String LETTERS = "SFHG";

    static final Lake SMALL = new Lake("SFFF" + "FHFH" + "FFFH" + "HFFG", 4);
    static final Lake LARGE = new Lake(
            "SFFFFFFF" + "FFFFFFFF" + "FFFHFFFF" + "FFFFFHFF" + "FFFHFFFF" + "FHHFFFHF" + "FHFFHFHF" + "FFFHFFFG", 8);

    /** By action: left, down, right, up. */
    private static final int[] ROW_MOVES = {0, 1, 0, -1};

    private static final int[] COLUMN_MOVES = {-1, 0, 1, 0};

    private static final List<Cell> CELLS = List.of(Cell.values());

    int size() {
        return letters.length();
    }

    int rows() {
        return size() / columns;
    }

    Cell cell(int index) {
        return CELLS.get(LETTERS.indexOf(letters.charAt(index)));
    }

    boolean isGoal(int index) {
        return letters.charAt(index) == 'G';
    }

    boolean endsEpisode(int index) {
        return isGoal(index) || letters.charAt(index) == 'H';
    }

    int[] starts() {
        return IntStream.range(0, size())
                .filter(index -> letters.charAt(index) == 'S')
                .toArray();
    }

    /** Where a move leads: nowhere, at the shore. */
    int neighbour(int index, int action) {
        // Without branches, since a slippery move's direction cannot be predicted.
        int row = Math.min(Math.max(index / columns + ROW_MOVES[action], 0), rows() - 1);
        int column = Math.min(Math.max(index % columns + COLUMN_MOVES[action], 0), columns - 1);
        return row * columns + column;
    }

    /** The fewest moves to a goal from the start that needs the most; 0 if none has a way. */
    int distance() {
        int[] moves = new int[size()];
        int[] queue = new int[size()];
        int queued = 0;
        for (int index = 0; index < size(); index++) {
            if (isGoal(index)) {
                queue[queued++] = index;
            }
        }

        for (int done = 0; done < queued; done++) {
            for (int action = 0; action < ROW_MOVES.length; action++) {
                int next = neighbour(queue[done], action);
                if (moves[next] == 0 && !endsEpisode(next)) {
                    moves[next] = moves[queue[done]] + 1;
                    queue[queued++] = next;
                }
            }
        }
        return Arrays.stream(starts()).map(start -> moves[start]).max().orElse(0);
    }

    /** The value of {@code env.map} that gives this map without a file. */
    @Override
    public String toString() {
        if (equals(SMALL) || equals(LARGE)) {
            return columns + "x" + columns;
        }
        return IntStream.range(0, rows())
                .mapToObj(row -> letters.substring(row * columns, (row + 1) * columns))
                .collect(Collectors.joining("\n"));
    }
}
