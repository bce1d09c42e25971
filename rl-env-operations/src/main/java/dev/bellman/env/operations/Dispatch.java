package dev.bellman.env.operations;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A taxi fleet's evening: send free vehicles to waiting riders. The reward is fares less the costs of driving and waiting. */
public final class Dispatch
        implements Environment<Dispatch.City, Dispatch.Assignment>,
                Constrained<Dispatch.Assignment>,
                Measured,
                Baselines<Dispatch.City, Dispatch.Assignment> {
    /** Kilometres east and north of the centre, on a grid of streets. */
    public record Place(double x, double y) {
        double kmTo(Place other) {
            return Math.abs(x - other.x) + Math.abs(y - other.y);
        }
    }

    public record Request(Place pickup, Place destination, int riders, int minutesWaited) {}

    /** A busy vehicle's place is where its ride ends. */
    public record Vehicle(Place place, int seats, int minutesBusy) {
        boolean canTake(Request request) {
            return minutesBusy == 0 && seats >= request.riders();
        }
    }

    public record City(
            int minute,
            @Size(max = MAX_REQUESTS) List<Request> requests,
            @Size(max = MAX_VEHICLES) List<Vehicle> vehicles) {}

    public record Assignment(
            @Pick("requests") int request, @Pick("vehicles") int vehicle) {}

    static final int MAX_REQUESTS = 64;
    static final int MAX_VEHICLES = 32;
    private static final int SHIFT_MINUTES = 240;
    private static final int PATIENCE_MINUTES = 12;
    private static final double MINUTES_PER_KM = 2;
    private static final double BASE_FARE = 4;
    private static final double FARE_PER_KM = 1.2;
    private static final double GROUP_SURCHARGE = 8;
    private static final double COST_PER_KM = 0.4;
    private static final double COST_PER_MINUTE_WAITED = 0.2;
    private static final double COST_PER_LOST_REQUEST = 3;

    private final int cars;
    private final int vans;
    private final double requestsPerHour;
    private final List<Request> requests = new ArrayList<>();
    private final List<Vehicle> vehicles = new ArrayList<>();
    private Rng rng = new Rng(0);
    private int minute;
    private int served;
    private int lost;
    private double minutesToPickup;
    private double emptyKm;

    /** Cars seat four. Vans seat six, and there must be at least one. */
    public Dispatch(int cars, int vans, double requestsPerHour) {
        this.cars = cars;
        this.vans = vans;
        this.requestsPerHour = requestsPerHour;
    }

    @Override
    public Space<City> observationSpace() {
        return Space.of(City.class);
    }

    @Override
    public ActionSpace<Assignment> actionSpace() {
        return ActionSpace.of(Assignment.class);
    }

    @Override
    public City reset(long seed) {
        rng = new Rng(seed);
        minute = 0;
        served = 0;
        lost = 0;
        minutesToPickup = 0;
        emptyKm = 0;
        requests.clear();
        vehicles.clear();
        for (int i = 0; i < cars + vans; i++) {
            vehicles.add(new Vehicle(placeWithin(4), i < cars ? 4 : 6, 0));
            requests.add(newRequest());
        }
        return observe();
    }

    @Override
    public boolean isLegal(Assignment action) {
        return vehicles.get(action.vehicle()).canTake(requests.get(action.request()));
    }

    @Override
    public Step<City> step(Assignment action) {
        Request request = requests.remove(action.request());
        Vehicle vehicle = vehicles.get(action.vehicle());
        double approachKm = vehicle.place().kmTo(request.pickup());
        double rideKm = request.pickup().kmTo(request.destination());
        int minutesBusy = 1 + (int) (MINUTES_PER_KM * (approachKm + rideKm));
        vehicles.set(action.vehicle(), new Vehicle(request.destination(), vehicle.seats(), minutesBusy));
        served++;
        emptyKm += approachKm;
        minutesToPickup += request.minutesWaited() + MINUTES_PER_KM * approachKm;

        double reward = BASE_FARE + FARE_PER_KM * rideKm + (request.riders() > 4 ? GROUP_SURCHARGE : 0);
        reward -= COST_PER_KM * (approachKm + rideKm) + COST_PER_MINUTE_WAITED * MINUTES_PER_KM * approachKm;
        while (!ended() && !canAssign()) {
            reward -= passMinute();
        }
        return new Step<>(observe(), reward, ended());
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of(
                "served_share",
                served / Math.max(1.0, served + lost),
                "minutes_to_pickup",
                minutesToPickup / Math.max(1, served),
                "empty_km",
                emptyKm);
    }

    @Override
    public Map<String, Function<City, Assignment>> baselines() {
        return Map.of("rule", DispatchRule.TUNED);
    }

    /** Returns the minute's cost. */
    private double passMinute() {
        minute++;
        double cost = COST_PER_MINUTE_WAITED * requests.size();
        int lostBefore = lost;
        vehicles.replaceAll(v -> v.minutesBusy() == 0 ? v : new Vehicle(v.place(), v.seats(), v.minutesBusy() - 1));
        requests.replaceAll(r -> new Request(r.pickup(), r.destination(), r.riders(), r.minutesWaited() + 1));
        while (!requests.isEmpty() && requests.getFirst().minutesWaited() > PATIENCE_MINUTES) {
            requests.removeFirst();
            lost++;
        }
        // Poisson arrivals, which peak in the middle of the shift.
        double rate =
                minute >= SHIFT_MINUTES ? 0 : requestsPerHour / 60 * (1.5 - Math.abs(2.0 * minute / SHIFT_MINUTES - 1));
        for (double time = exponential(); time < rate; time += exponential()) {
            Request request = newRequest();
            if (requests.size() < MAX_REQUESTS) {
                requests.add(request);
            } else {
                lost++;
            }
        }
        return cost + COST_PER_LOST_REQUEST * (lost - lostBefore);
    }

    /** Early rides mostly lead into the centre, and late ones out of it. */
    private Request newRequest() {
        double late = (double) minute / SHIFT_MINUTES;
        Place pickup = placeWithin(rng.nextDouble() < 0.3 + 0.6 * late ? 1.5 : 5);
        Place destination = placeWithin(rng.nextDouble() < 0.8 - 0.6 * late ? 1.5 : 5);
        int riders = rng.nextDouble() < 0.15 ? 5 + rng.nextInt(2) : 1 + rng.nextInt(4);
        return new Request(pickup, destination, riders, 0);
    }

    private Place placeWithin(double km) {
        return new Place(rng.nextDouble(-km, km), rng.nextDouble(-km, km));
    }

    private double exponential() {
        return -StrictMath.log(1 - rng.nextDouble());
    }

    private boolean canAssign() {
        for (Vehicle vehicle : vehicles) {
            for (Request request : requests) {
                if (vehicle.canTake(request)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean ended() {
        return minute >= SHIFT_MINUTES && requests.isEmpty();
    }

    private City observe() {
        return new City(minute, List.copyOf(requests), List.copyOf(vehicles));
    }
}
