package dev.bellman.env.games;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Draws a grid with a disc in some cells. */
final class Boards {

    static final int FIRST = 1;
    static final int SECOND = 2;

    private static final int CELL = 48;
    private static final int MARGIN = 5;

    /** Of a cell that holds nothing, {@link #FIRST}, {@link #SECOND} or their sum. */
    private static final List<Color> COLORS =
            List.of(Color.WHITE, new Color(0xd55e00), new Color(0x0072b2), new Color(0x009e73));

    private Boards() {}

    /** What is in a cell, given each side's cells as bits. */
    static int owner(long first, long second, int bit) {
        return (int) (FIRST * ((first >> bit) & 1) + SECOND * ((second >> bit) & 1));
    }

    /** {@code contents} gives what is at a row, counted from the top, and a column. */
    static BufferedImage draw(int rows, int columns, IntBinaryOperator contents) {
        BufferedImage picture = new BufferedImage(columns * CELL, rows * CELL, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = picture.createGraphics();
        pen.setColor(Color.LIGHT_GRAY);
        pen.fillRect(0, 0, picture.getWidth(), picture.getHeight());
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                pen.setColor(COLORS.get(contents.applyAsInt(row, column)));
                pen.fillOval(column * CELL + MARGIN, row * CELL + MARGIN, CELL - 2 * MARGIN, CELL - 2 * MARGIN);
            }
        }
        pen.dispose();
        return picture;
    }
}
