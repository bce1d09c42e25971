package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.policy.SpaceJson;
import dev.bellman.store.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * How a {@link Game} travels as a plain environment, so that it is stepped and replayed like one. An action is one turn's, or a deal.
 * An observation is all that the agents may be asked about after it.
 *
 * @param deals 0 unless it is {@link Dealt}
 */
record GameLayout(
        Space<Object> observations,
        ActionSpace<Object> actions,
        List<Integer> teams,
        int roles,
        boolean hidden,
        Optional<Box> state,
        int deals,
        List<String> opponents) {
    /** What is known of one agent after a turn. {@code state} and {@code mask} are empty where the game has none. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record View(boolean acting, boolean present, double reward, Object observation, float[] state, byte[] mask) {}

    static GameLayout of(Game<Object, Object> game) {
        return new GameLayout(
                game.observationSpace(),
                game.actionSpace(),
                IntStream.range(0, game.agents()).mapToObj(game::team).toList(),
                game.roles(),
                game.hasHiddenInformation(),
                game.stateSpace(),
                game instanceof Dealt dealt ? dealt.deals() : 0,
                List.copyOf(game.opponents().keySet()));
    }

    @SuppressWarnings("unchecked") // Their values only pass through.
    static GameLayout read(JsonNode json) {
        return new GameLayout(
                (Space<Object>) SpaceJson.read(json.path("observations")),
                (ActionSpace<Object>) SpaceJson.read(json.path("actions")),
                json.path("teams").valueStream().map(JsonNode::asInt).toList(),
                json.path("roles").asInt(),
                json.path("hidden").asBoolean(),
                json.optional("state").map(space -> (Box) SpaceJson.read(space)),
                json.path("deals").asInt(),
                json.path("opponents").valueStream().map(JsonNode::asText).toList());
    }

    JsonNode json() {
        ObjectNode json =
                Json.object().put("roles", roles).put("hidden", hidden).put("deals", deals);
        json.set("observations", SpaceJson.write(observations));
        json.set("actions", SpaceJson.write(actions));
        json.set("teams", Json.tree(teams));
        json.set("opponents", Json.tree(opponents));
        state.ifPresent(space -> json.set("state", SpaceJson.write(space)));
        return json;
    }

    int agents() {
        return teams.size();
    }

    int maskWidth() {
        return actions.type() == DataType.INT && (ActionSpace<?>) actions instanceof Discrete(int count) ? count : 0;
    }

    /** The number of a deal plus one, or else 0 and then each agent's action. */
    Box turnSpace() {
        return Box.unbounded(1 + agents() * actions.shape().size());
    }

    Bytes viewsSpace() {
        return Bytes.of(agents() * (2 + Double.BYTES + maskWidth() + Float.BYTES * stateSize() + observationBytes()));
    }

    void writeAction(Object action, float[] turn, int agent) {
        Tensor row = actions.batch(1);
        actions.write(action, row, 0);
        for (int i = 0; i < row.rowSize(); i++) {
            turn[1 + agent * row.rowSize() + i] = (float) row.get(i);
        }
    }

    Object readAction(float[] turn, int agent) {
        int size = actions.shape().size();
        return maskWidth() > 0
                ? (int) turn[1 + agent]
                : actions.read(
                        Tensor.ofFloats(
                                actions.shape().prepend(1),
                                Arrays.copyOfRange(turn, 1 + agent * size, 1 + (agent + 1) * size)),
                        0);
    }

    void writeView(View view, ByteBuffer bytes) {
        Tensor row = observations.batch(1);
        observations.write(view.observation(), row, 0);
        bytes.put((byte) (view.acting() ? 1 : 0))
                .put((byte) (view.present() ? 1 : 0))
                .putDouble(view.reward())
                .put(view.mask());
        take(bytes, Float.BYTES * stateSize()).asFloatBuffer().put(view.state());
        ByteBuffer target = take(bytes, observationBytes());
        switch (row.type()) {
            case FLOAT -> target.asFloatBuffer().put(row.floats());
            case INT -> target.putInt(row.ints()[0]);
            case BYTE -> target.put(row.bytes());
        }
    }

    View readView(ByteBuffer bytes) {
        boolean acting = bytes.get() != 0;
        boolean present = bytes.get() != 0;
        double reward = bytes.getDouble();
        byte[] mask = new byte[maskWidth()];
        float[] whole = new float[stateSize()];
        take(bytes.get(mask), Float.BYTES * whole.length).asFloatBuffer().get(whole);
        Tensor row = observations.batch(1);
        ByteBuffer source = take(bytes, observationBytes());
        switch (row.type()) {
            case FLOAT -> source.asFloatBuffer().get(row.floats());
            case INT -> row.ints()[0] = source.getInt();
            case BYTE -> source.get(row.bytes());
        }
        return new View(acting, present, reward, observations.read(row, 0), whole, mask);
    }

    /** Gives a random stream the state {@code next}, if any, and returns the one that it had. An opponent draws from the trainer's stream. */
    static long exchange(Rng random, OptionalLong next) {
        long[] had = new long[1];
        random.sync(new State() {
            @Override
            public boolean restoring() {
                return next.isPresent();
            }

            @Override
            public long sync(String name, long value) {
                had[0] = value;
                return next.orElse(value);
            }

            @Override
            public void sync(String name, ByteBuffer block) {
                throw new IllegalStateException("A random stream's state is one number");
            }

            @Override
            public State child(String name) {
                return this;
            }
        });
        return had[0];
    }

    private int stateSize() {
        return state.map(space -> space.shape().size()).orElse(0);
    }

    private int observationBytes() {
        return observations.shape().size() * (observations.type() == DataType.BYTE ? 1 : Float.BYTES);
    }

    private static ByteBuffer take(ByteBuffer bytes, int length) {
        ByteBuffer part = bytes.slice(bytes.position(), length);
        bytes.position(bytes.position() + length);
        return part;
    }
}
