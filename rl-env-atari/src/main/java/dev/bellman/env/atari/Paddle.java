package dev.bellman.env.atari;

import dev.bellman.api.Rng;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * Balls fall one at a time, at a slant, and bounce off the side walls. A catch scores 1 and a miss costs a life. One frame
 * does not show which way a ball flies. The actions are to stay, to move right and to move left.
 */
final class Paddle implements Console {
    static final int BALLS = 10;
    static final int LIVES = 3;
    static final int WIDTH = 160;
    static final int HEIGHT = 210;

    private static final int BALL_SIZE = 8;
    private static final int BALL_TOP = 20;
    private static final int FALL_SPEED = 4;
    private static final int MAX_DRIFT = 3;
    private static final int PADDLE_WIDTH = 28;
    private static final int PADDLE_HEIGHT = 8;
    private static final int PADDLE_TOP = 192;
    private static final int PADDLE_SPEED = 3;
    private static final int MARK_SIZE = 6;

    static final int MAX_FRAMES = BALLS * (PADDLE_TOP - BALL_TOP) / FALL_SPEED;

    private enum Ink {
        BACKGROUND(0x000000),
        BALL(0xfcfcfc),
        PADDLE(0x84fcd4),
        LIFE(0xc84848),
        BALL_TO_COME(0x4248c8);

        final int rgb;

        Ink(int rgb) {
            this.rgb = rgb;
        }
    }

    private Rng random = new Rng(0);
    private int paddleX;
    private int ballX;
    private int ballY;
    private int drift;
    private int ballsLeft;
    private int lives;

    @Override
    public int height() {
        return HEIGHT;
    }

    @Override
    public int width() {
        return WIDTH;
    }

    @Override
    public int actions() {
        return 3;
    }

    @Override
    public int[] palette() {
        return Stream.of(Ink.values()).mapToInt(ink -> ink.rgb).toArray();
    }

    /** Nine balls in ten, with those that a lost game never served counted as missed. */
    @Override
    public OptionalDouble passMark() {
        return OptionalDouble.of(0.9 * BALLS);
    }

    @Override
    public void restart(long seed) {
        random = new Rng(seed);
        paddleX = (WIDTH - PADDLE_WIDTH) / 2;
        ballsLeft = BALLS;
        lives = LIVES;
        serve();
    }

    @Override
    public int act(int action) {
        int move =
                switch (action) {
                    case 1 -> PADDLE_SPEED;
                    case 2 -> -PADDLE_SPEED;
                    default -> 0;
                };
        paddleX = Math.clamp(paddleX + move, 0, WIDTH - PADDLE_WIDTH);
        if (ballX + drift < 0 || ballX + drift > WIDTH - BALL_SIZE) {
            drift = -drift;
        }
        ballX += drift;
        ballY += FALL_SPEED;
        if (ballY + BALL_SIZE <= PADDLE_TOP) {
            return 0;
        }
        boolean caught = ballX + BALL_SIZE > paddleX && ballX < paddleX + PADDLE_WIDTH;
        lives -= caught ? 0 : 1;
        ballsLeft--;
        if (!isOver()) {
            serve();
        }
        return caught ? 1 : 0;
    }

    private void serve() {
        ballX = random.nextInt(WIDTH - BALL_SIZE + 1);
        ballY = BALL_TOP;
        drift = (1 + random.nextInt(MAX_DRIFT)) * (2 * random.nextInt(2) - 1);
    }

    @Override
    public void readScreen(byte[] screen) {
        fill(screen, 0, 0, WIDTH, HEIGHT, Ink.BACKGROUND);
        for (int life = 0; life < lives; life++) {
            fill(screen, 4 + life * (MARK_SIZE + 2), 4, MARK_SIZE, MARK_SIZE, Ink.LIFE);
        }
        for (int ball = 1; ball < ballsLeft; ball++) {
            fill(screen, WIDTH - 2 - ball * (MARK_SIZE + 2), 4, MARK_SIZE, MARK_SIZE, Ink.BALL_TO_COME);
        }
        fill(screen, paddleX, PADDLE_TOP, PADDLE_WIDTH, PADDLE_HEIGHT, Ink.PADDLE);
        fill(screen, ballX, ballY, BALL_SIZE, BALL_SIZE, Ink.BALL);
    }

    @SuppressWarnings("EnumOrdinal") // The palette lists the inks in their order.
    private static void fill(byte[] screen, int left, int top, int width, int height, Ink ink) {
        for (int row = top; row < top + height; row++) {
            Arrays.fill(screen, row * WIDTH + left, row * WIDTH + left + width, (byte) ink.ordinal());
        }
    }

    @Override
    public int lives() {
        return lives;
    }

    @Override
    public boolean isOver() {
        return lives == 0 || ballsLeft == 0;
    }
}
