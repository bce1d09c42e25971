package dev.bellman.env.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.env.operations.Dispatch.Assignment;
import dev.bellman.env.operations.Dispatch.City;
import dev.bellman.env.operations.Dispatch.Place;
import dev.bellman.env.operations.Dispatch.Request;
import dev.bellman.env.operations.Dispatch.Vehicle;
import dev.bellman.testkit.EnvironmentContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DispatchTest extends EnvironmentContract {
    private final Dispatch dispatch = new Dispatch(6, 2, 36);

    @Override
    protected Environment<?, ?> create() {
        return new Dispatch(6, 2, 36);
    }

    @Test
    void aRideEarnsItsFareLessDrivingAndTheWaitForThePickup() {
        Request request = dispatch.reset(1).requests().getFirst();
        // 4.5017 km to the pickup and a ride of 6.7111 km: 4 + 1.2 * 6.7111 - 0.4 * 11.2128 - 0.2 * 9.0035.
        Step<City> step = dispatch.step(new Assignment(0, 0));
        assertThat(step.reward()).isCloseTo(5.7675, within(1e-4));
        assertThat(step.observation().vehicles().getFirst()).isEqualTo(new Vehicle(request.destination(), 4, 23));
        assertThat(step.observation().requests()).hasSize(7).doesNotContain(request);
        assertThat(dispatch.isLegal(new Assignment(0, 0))).isFalse();
    }

    @Test
    void aGroupNeedsAVanAndPaysMore() {
        assertThat(dispatch.reset(1).requests().get(4).riders()).isEqualTo(6);
        assertThat(dispatch.isLegal(new Assignment(4, 5))).isFalse();
        assertThat(dispatch.isLegal(new Assignment(4, 6))).isTrue();
        // 8.4863 km to the pickup and a ride of 4.9544 km: 12 + 1.2 * 4.9544 - 0.4 * 13.4407 - 0.2 * 16.9727.
        assertThat(dispatch.step(new Assignment(4, 6)).reward()).isCloseTo(9.1744, within(1e-4));
    }

    @Test
    void theReturnAgreesWithTheMetrics() {
        List<Request> rides = new ArrayList<>();
        double total = play(dispatch, DispatchRule.TUNED, rides);
        Map<String, Double> metrics = dispatch.metrics();
        double lost = rides.size() / metrics.get("served_share") - rides.size();
        double margins = rides.stream()
                .mapToDouble(r -> (r.riders() > 4 ? 12 : 4) + 0.8 * r.pickup().kmTo(r.destination()))
                .sum();
        double minutesWaited = rides.size() * metrics.get("minutes_to_pickup") + 13 * lost;
        assertThat(lost).isPositive();
        assertThat(total)
                .isCloseTo(margins - 0.4 * metrics.get("empty_km") - 0.2 * minutesWaited - 3 * lost, within(1e-6));
    }

    @Test
    void theSameRequestsArriveWhateverTheActionsEvenWhenTheQueueOverflows() {
        Dispatch swamped = new Dispatch(2, 1, 300);
        List<Request> near = new ArrayList<>();
        play(swamped, DispatchRule.TUNED, near);
        double arrived = near.size() / swamped.metrics().get("served_share");
        List<Request> oldest = new ArrayList<>();
        play(swamped, new DispatchRule(-100, 0, 0), oldest);
        assertThat(oldest.size()).isLessThan(near.size());
        assertThat(oldest.size() / swamped.metrics().get("served_share"))
                .isCloseTo(arrived, within(1e-6))
                .isCloseTo(1200, within(120.0));
    }

    @Test
    void theRuleKeepsAVanForGroupsUnlessItIsMuchCloser() {
        Place centre = new Place(0, 0);
        List<Request> requests = List.of(new Request(centre, new Place(1, 1), 2, 0));
        Vehicle van = new Vehicle(centre, 6, 0);
        assertThat(DispatchRule.TUNED.apply(new City(0, requests, List.of(van, new Vehicle(new Place(1, 0), 4, 0)))))
                .isEqualTo(new Assignment(0, 1));
        assertThat(DispatchRule.TUNED.apply(new City(0, requests, List.of(van, new Vehicle(new Place(4, 4), 4, 0)))))
                .isEqualTo(new Assignment(0, 0));
    }

    private static double play(Dispatch task, DispatchRule rule, List<Request> rides) {
        return Episodes.play(
                task,
                city -> {
                    Assignment action = rule.apply(city);
                    assertThat(task.isLegal(action)).isTrue();
                    assertThat(city.requests()).hasSizeLessThanOrEqualTo(Dispatch.MAX_REQUESTS);
                    rides.add(city.requests().get(action.request()));
                    return action;
                },
                1);
    }
}
