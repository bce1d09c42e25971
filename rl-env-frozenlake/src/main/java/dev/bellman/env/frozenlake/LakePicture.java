package dev.bellman.env.frozenlake;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;

/** Draws a lake, or the part of a large one that the walker is in. */
final class LakePicture {
    private static final int MAX_CELLS_ACROSS = 32;
    private static final int MAX_PIXELS_ACROSS = 320;

    private LakePicture() {}

    static BufferedImage draw(Lake lake, int position) {
        int rows = Math.min(lake.rows(), MAX_CELLS_ACROSS);
        int columns = Math.min(lake.columns(), MAX_CELLS_ACROSS);
        int walkerRow = position / lake.columns();
        int walkerColumn = position % lake.columns();
        int top = Math.clamp(walkerRow - rows / 2, 0, lake.rows() - rows);
        int left = Math.clamp(walkerColumn - columns / 2, 0, lake.columns() - columns);
        int side = MAX_PIXELS_ACROSS / Math.max(5, Math.max(rows, columns));

        BufferedImage image = new BufferedImage(columns * side, rows * side, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.fillRect(0, 0, image.getWidth(), image.getHeight());
        pen.translate(-left * side, -top * side);
        for (int row = top; row < top + rows; row++) {
            for (int column = left; column < left + columns; column++) {
                pen.setColor(new Color(
                        switch (lake.cell(row * lake.columns() + column)) {
                            case START -> 0xf4e3b1;
                            case FLOOR -> 0xd7ecf7;
                            case HAZARD -> 0x264653;
                            case GOAL -> 0x2a9d8f;
                        }));
                pen.fillRect(column * side, row * side, side - 1, side - 1);
            }
        }
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setColor(new Color(0xe76f51));
        pen.fillOval(walkerColumn * side + side / 5, walkerRow * side + side / 5, side * 3 / 5, side * 3 / 5);
        pen.dispose();
        return image;
    }
}
