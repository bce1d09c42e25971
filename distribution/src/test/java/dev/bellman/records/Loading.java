package dev.bellman.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Range;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Load the most valuable parcel that some van can carry, in a van that can, at the haste that the hour asks for. An episode of 4
 * loads earns about 4 at best, and under 1 at random.
 */
public final class Loading implements Environment<Loading.Depot, Loading.Load>, Constrained<Loading.Load> {
    enum Zone {
        NORTH,
        SOUTH
    }

    record Parcel(float weight, double value, Zone zone, boolean fragile) {}

    record Van(int capacity, Zone zone) {}

    record Clock(float hour, @Size(3) float[] forecast) {}

    record Depot(
            Clock clock,
            @Size(max = 12) List<Parcel> waiting,
            @Size(max = 4) List<Van> vans) {}

    record Load(
            @Pick("waiting") int parcel,
            @Pick("vans") int van,
            @Range(min = 0, max = 1) float haste) {}

    private final int mostParcels;
    private Rng random;
    Depot depot;

    Loading(int mostParcels) {
        this.mostParcels = mostParcels;
    }

    public Loading() {
        this(6);
    }

    @Override
    public Space<Depot> observationSpace() {
        return Space.of(Depot.class);
    }

    @Override
    public ActionSpace<Load> actionSpace() {
        return ActionSpace.of(Load.class);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(4);
    }

    @Override
    public boolean isLegal(Load load) {
        return depot.waiting().get(load.parcel()).weight()
                <= depot.vans().get(load.van()).capacity();
    }

    @Override
    public Depot reset(long seed) {
        random = new Rng(seed);
        return draw();
    }

    @Override
    public Step<Depot> step(Load load) {
        assertThat(isLegal(load)).isTrue();
        double reward = reward(load);
        return new Step<>(draw(), reward, false);
    }

    /** At most 1. */
    double reward(Load load) {
        Parcel parcel = depot.waiting().get(load.parcel());
        double best = depot.waiting().stream().mapToDouble(Parcel::value).max().orElseThrow();
        return parcel.value() / best
                - (parcel.zone() == depot.vans().get(load.van()).zone() ? 0 : 0.5)
                - Math.abs(load.haste() - depot.clock().hour() / 24);
    }

    private Depot draw() {
        List<Parcel> parcels = Stream.generate(() -> new Parcel(
                        random.nextInt(1, 900),
                        random.nextDouble(1, 100),
                        Zone.values()[random.nextInt(2)],
                        random.nextBoolean()))
                .limit(random.nextInt(mostParcels / 2, mostParcels + 1))
                .toList();
        List<Van> vans = new ArrayList<>(List.of(new Van(900, Zone.NORTH), new Van(900, Zone.SOUTH)));
        vans.add(new Van(random.nextInt(600), Zone.values()[random.nextInt(2)]));
        Collections.shuffle(vans, random);
        depot = new Depot(new Clock(random.nextInt(24), new float[3]), parcels, vans);
        return depot;
    }
}
