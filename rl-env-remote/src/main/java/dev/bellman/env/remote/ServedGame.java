package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.Json;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** A game inside a worker JVM, as the plain environment that {@link GameLayout} describes. */
final class ServedGame implements Environment<byte[], float[]>, Measured, Rendered {
    private record Seat(String opponent, int agent) {}

    private final Game<Object, Object> game;
    private final GameLayout layout;
    private final Map<Seat, Opponent<Object>> opponents = new HashMap<>();

    @SuppressWarnings("unchecked") // It is given only values of its own spaces.
    ServedGame(Game<?, ?> game) {
        this.game = (Game<Object, Object>) game;
        layout = GameLayout.of(this.game);
    }

    Description description() {
        return new Description(
                new Spaces(observationSpace(), actionSpace(), false),
                game.stepLimit(),
                OptionalDouble.empty(),
                game instanceof Rendered scene ? OptionalInt.of(scene.stepsPerSecond()) : OptionalInt.empty(),
                Optional.empty(),
                false,
                Optional.of(layout));
    }

    @Override
    public Space<byte[]> observationSpace() {
        return layout.viewsSpace();
    }

    @Override
    public ActionSpace<float[]> actionSpace() {
        return layout.turnSpace();
    }

    @Override
    public byte[] reset(long seed) {
        opponents.clear();
        game.reset(seed);
        return views(new double[layout.agents()]);
    }

    @Override
    @SuppressWarnings("NullAway") // A game reads only the actions of the agents that are acting.
    public Step<byte[]> step(float[] turn) {
        double[] rewards = new double[layout.agents()];
        if (turn[0] > 0) {
            ((Dealt) game).deal((int) turn[0] - 1);
        } else {
            game.step(
                    IntStream.range(0, rewards.length)
                            .mapToObj(agent -> isActing(agent) ? layout.readAction(turn, agent) : null)
                            .toList(),
                    rewards);
        }
        return new Step<>(views(rewards), 0, game.isOver());
    }

    /** Answers one of {@link RemoteGame}'s questions about an agent. */
    JsonNode answer(JsonNode question) {
        int agent = question.path("agent").asInt();
        if (question.has("action")) {
            return Json.tree(game.isLegal(agent, ActionJson.read(layout.actions(), question.path("action"))));
        }
        Opponent<Object> opponent = opponents.computeIfAbsent(
                new Seat(question.path("opponent").asText(), agent),
                seat -> game.opponents().get(seat.opponent()));
        if (!question.has("random")) {
            opponent.left(agent);
            return Json.object();
        }
        Rng random = new Rng(0);
        GameLayout.exchange(random, OptionalLong.of(question.path("random").asLong()));
        JsonNode action = ActionJson.write(layout.actions(), opponent.act(agent, random));
        return Json.object()
                .put("random", GameLayout.exchange(random, OptionalLong.empty()))
                .set("action", action);
    }

    @Override
    public Map<String, Double> metrics() {
        return game instanceof Measured measured ? measured.metrics() : Map.of();
    }

    @Override
    public BufferedImage render() {
        return ((Rendered) game).render();
    }

    @Override
    public void close() {
        game.close();
    }

    private boolean isActing(int agent) {
        return !game.isOver() && game.isPresent(agent) && game.isActing(agent);
    }

    private byte[] views(double[] rewards) {
        ByteBuffer bytes = ByteBuffer.allocate(layout.viewsSpace().shape().size());
        for (int agent = 0; agent < rewards.length; agent++) {
            boolean acting = isActing(agent);
            byte[] mask = new byte[layout.maskWidth()];
            for (int action = 0; acting && action < mask.length; action++) {
                mask[action] = (byte) (game.isLegal(agent, action) ? 1 : 0);
            }
            float[] state = layout.state().isPresent() ? game.state(agent) : new float[0];
            layout.writeView(
                    new GameLayout.View(
                            acting, game.isPresent(agent), rewards[agent], game.observe(agent), state, mask),
                    bytes);
        }
        return bytes.array();
    }
}
