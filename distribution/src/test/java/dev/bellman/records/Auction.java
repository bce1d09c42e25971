package dev.bellman.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Sell to one of the bidders, with or without a fee, in spaces that have no record class. A sale earns 1 at best. */
public final class Auction
        implements Environment<Map<String, Object>, Map<String, Object>>, Constrained<Map<String, Object>> {
    private final int bound;
    private final boolean withFee;
    private Rng random;
    private float[] bids;

    public Auction(int bound, boolean withFee) {
        this.bound = bound;
        this.withFee = withFee;
    }

    @Override
    public Space<Map<String, Object>> observationSpace() {
        return Space.of(List.of(
                Field.category("day", "week", "weekend"),
                Field.image("logo", 2, 2),
                Field.list("bidders", bound, Field.number("bid"))));
    }

    @Override
    public ActionSpace<Map<String, Object>> actionSpace() {
        return ActionSpace.of(
                withFee
                        ? List.of(Field.pick("bidder", "bidders"), Field.whole("fee", 1, 3))
                        : List.of(Field.pick("bidder", "bidders")));
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(3);
    }

    /** The first bidder pays no fee above 1. */
    @Override
    public boolean isLegal(Map<String, Object> action) {
        return (int) action.get("bidder") > 0 || (int) action.getOrDefault("fee", 1) == 1;
    }

    @Override
    public Map<String, Object> reset(long seed) {
        random = new Rng(seed);
        return draw();
    }

    @Override
    public Step<Map<String, Object>> step(Map<String, Object> action) {
        assertThat(isLegal(action)).isTrue();
        double best =
                IntStream.range(0, bids.length).mapToDouble(i -> bids[i]).max().orElseThrow();
        double reward = bids[(int) action.get("bidder")] / best - 0.3 * ((int) action.getOrDefault("fee", 1) - 1);
        return new Step<>(draw(), reward, false);
    }

    private Map<String, Object> draw() {
        bids = new float[random.nextInt(2, 6)];
        List<Map<String, Object>> bidders = new ArrayList<>();
        for (int i = 0; i < bids.length; i++) {
            bids[i] = (float) random.nextDouble(0, 1000);
            bidders.add(Map.of("bid", bids[i]));
        }
        return Map.of(
                "day", random.nextBoolean() ? "week" : "weekend", "logo", new byte[] {0, 1, 2, -1}, "bidders", bidders);
    }
}
