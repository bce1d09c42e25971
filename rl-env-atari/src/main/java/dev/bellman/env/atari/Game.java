package dev.bellman.env.atari;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Benchmarked.Baseline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;

/**
 * A game that ALE supports.
 *
 * @param editions the MD5 of each ROM that has been tested, ALE's own first
 */
record Game(String name, List<String> editions, Optional<Baseline> baseline) {
    static final List<Game> ALL = load();

    /** DQN's scores in Mnih et al. (2015); Pong's is the customary 18. */
    private static final Map<String, Double> PASS_MARKS = Map.of("pong", 18.0, "breakout", 401.0, "riverraid", 8316.0);

    static Game named(String name) {
        return ALL.stream()
                .filter(game -> game.isCalled(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("env.game: ALE has no game '" + name + "'. It has "
                        + ALL.stream().map(Game::name).collect(Collectors.joining(", "))));
    }

    static String md5(byte[] rom) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(rom));
        } catch (NoSuchAlgorithmException e) {
            throw new BellmanException("This Java has no MD5, by which ROMs are recognised", e);
        }
    }

    /** Letter case and the marks between words do not matter. */
    boolean isCalled(String other) {
        return letters(name).equals(letters(other));
    }

    /** The name in Gymnasium's ids. */
    String title() {
        StringBuilder title = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            title.append(i == 0 || !Character.isLetter(name.charAt(i - 1)) ? Character.toUpperCase(letter) : letter);
        }
        return title.toString().replace("_", "");
    }

    OptionalDouble passMark() {
        Double mark = PASS_MARKS.get(name);
        return mark == null ? OptionalDouble.empty() : OptionalDouble.of(mark);
    }

    String fileName() {
        return name + ".bin";
    }

    private static String letters(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "").replace(" ", "");
    }

    private static List<Game> load() {
        try (InputStream in = Objects.requireNonNull(Game.class.getResourceAsStream("games.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> parse(line.split(" ", -1)))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Game parse(String[] words) {
        return new Game(
                words[0],
                List.of(words[1].split(",", -1)),
                words.length == 2
                        ? Optional.empty()
                        : Optional.of(new Baseline(Double.parseDouble(words[2]), Double.parseDouble(words[3]))));
    }
}
