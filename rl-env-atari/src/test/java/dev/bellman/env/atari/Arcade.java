package dev.bellman.env.atari;

import dev.bellman.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/**
 * A console with five lives and a screen of two pixels. Action 1 is FIRE: it scores 7 and costs a life. The left pixel
 * flickers between white and black, and the right between blue and a brighter red.
 */
final class Arcade implements Console {
    final List<Integer> received = new ArrayList<>();
    int restarts;
    int framesUntilOver = Integer.MAX_VALUE;
    private int lives;

    @Override
    public int height() {
        return 1;
    }

    @Override
    public int width() {
        return 2;
    }

    @Override
    public int actions() {
        return 3;
    }

    @Override
    public int[] palette() {
        return new int[] {0xffffff, 0x000000, 0x0000ff, 0xff0000};
    }

    @Override
    public void restart(long seed) {
        restarts++;
        lives = 5;
        received.clear();
    }

    @Override
    public int act(int action) {
        received.add(action);
        lives -= action == 1 ? 1 : 0;
        return action == 1 ? 7 : 0;
    }

    @Override
    public void readScreen(byte[] screen) {
        screen[0] = (byte) (received.size() % 2);
        screen[1] = (byte) (2 + screen[0]);
    }

    @Override
    public int lives() {
        return lives;
    }

    @Override
    public boolean isOver() {
        return lives == 0 || received.size() >= framesUntilOver;
    }

    VideoGame game(String settings) {
        return new VideoGame(this, Settings.of(AtariSettings.class, "{game: arcade, " + settings + "}"));
    }
}
