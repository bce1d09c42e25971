package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A game in a worker. A turn is one message each way, and brings what every agent sees and may do. */
final class RemoteGame implements Game<Object, Object>, Measured {
    private final Environment<byte[], float[]> turns;
    private final Questions questions;
    private final GameLayout layout;
    private List<GameLayout.View> views = List.of();
    private boolean over;

    @SuppressWarnings("unchecked") // These are the layout's spaces.
    RemoteGame(Environment<?, ?> turns, Questions questions, GameLayout layout) {
        this.turns = (Environment<byte[], float[]>) turns;
        this.questions = questions;
        this.layout = layout;
    }

    /** What a game that is {@link Dealt} has besides. */
    Dealt dealer() {
        return new Dealt() {
            @Override
            public int deals() {
                return layout.deals();
            }

            @Override
            public void deal(int index) {
                float[] turn = new float[layout.turnSpace().shape().size()];
                turn[0] = index + 1;
                reset(0);
                play(turn);
            }
        };
    }

    @Override
    public int agents() {
        return layout.agents();
    }

    @Override
    public Space<Object> observationSpace() {
        return layout.observations();
    }

    @Override
    public ActionSpace<Object> actionSpace() {
        return layout.actions();
    }

    @Override
    public boolean hasHiddenInformation() {
        return layout.hidden();
    }

    @Override
    public int team(int agent) {
        return layout.teams().get(agent);
    }

    @Override
    public int roles() {
        return layout.roles();
    }

    @Override
    public Optional<Box> stateSpace() {
        return layout.state();
    }

    @Override
    public OptionalInt stepLimit() {
        return turns.stepLimit();
    }

    @Override
    public void reset(long seed) {
        show(turns.reset(seed), false);
    }

    @Override
    public void step(List<Object> actions, double[] rewards) {
        float[] turn = new float[layout.turnSpace().shape().size()];
        IntStream.range(0, agents())
                .filter(this::isActing)
                .forEach(agent -> layout.writeAction(actions.get(agent), turn, agent));
        play(turn);
        Arrays.setAll(rewards, agent -> views.get(agent).reward());
    }

    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public boolean isActing(int agent) {
        return views.get(agent).acting();
    }

    @Override
    public boolean isPresent(int agent) {
        return views.get(agent).present();
    }

    @Override
    public Object observe(int agent) {
        return views.get(agent).observation();
    }

    @Override
    public float[] state(int agent) {
        return views.get(agent).state();
    }

    @Override
    public boolean isLegal(int agent, Object action) {
        return action instanceof Integer index
                ? views.get(agent).mask()[index] != 0
                : questions
                        .ask(about(agent).set("action", ActionJson.write(layout.actions(), action)))
                        .asBoolean();
    }

    @Override
    public Map<String, Opponent<Object>> opponents() {
        return Maps.toMap(layout.opponents(), name -> new Opponent<>() {
            @Override
            public Object act(int agent, Rng random) {
                JsonNode answer = questions.ask(about(agent)
                        .put("opponent", name)
                        .put("random", GameLayout.exchange(random, OptionalLong.empty())));
                GameLayout.exchange(
                        random, OptionalLong.of(answer.path("random").asLong()));
                return ActionJson.read(layout.actions(), answer.path("action"));
            }

            @Override
            public void left(int agent) {
                questions.ask(about(agent).put("opponent", name));
            }
        });
    }

    @Override
    public Map<String, Double> metrics() {
        return questions.metrics();
    }

    @Override
    public void close() {
        turns.close();
    }

    private void play(float[] turn) {
        Step<byte[]> step = turns.step(turn);
        show(step.observation(), step.terminated());
    }

    private void show(byte[] packed, boolean ended) {
        ByteBuffer bytes = ByteBuffer.wrap(packed);
        views = Stream.generate(() -> layout.readView(bytes)).limit(agents()).toList();
        over = ended;
    }

    private static ObjectNode about(int agent) {
        return Questions.call("agent").put("agent", agent);
    }
}
