package dev.bellman.env.operations;

import dev.bellman.env.operations.Dispatch.Assignment;
import dev.bellman.env.operations.Dispatch.City;
import dev.bellman.env.operations.Dispatch.Request;
import dev.bellman.env.operations.Dispatch.Vehicle;
import java.util.function.Function;

/**
 * Takes the legal pair of least cost: the kilometres to the pickup, plus these weights.
 *
 * @param perMinuteWaited for each minute that the request has waited
 * @param perRideKm for each kilometre of the ride
 * @param vanForFew for giving a van to riders who fit in a car
 */
record DispatchRule(double perMinuteWaited, double perRideKm, double vanForFew) implements Function<City, Assignment> {
    static final DispatchRule TUNED = new DispatchRule(-0.1, 0.2, 3);

    @Override
    public Assignment apply(City city) {
        Assignment best = new Assignment(0, 0);
        double least = Double.POSITIVE_INFINITY;
        for (int v = 0; v < city.vehicles().size(); v++) {
            for (int r = 0; r < city.requests().size(); r++) {
                Vehicle vehicle = city.vehicles().get(v);
                Request request = city.requests().get(r);
                if (vehicle.canTake(request) && cost(request, vehicle) < least) {
                    least = cost(request, vehicle);
                    best = new Assignment(r, v);
                }
            }
        }
        return best;
    }

    private double cost(Request request, Vehicle vehicle) {
        return vehicle.place().kmTo(request.pickup())
                + perMinuteWaited * request.minutesWaited()
                + perRideKm * request.pickup().kmTo(request.destination())
                + (vehicle.seats() > 4 && request.riders() <= 4 ? vanForFew : 0);
    }
}
