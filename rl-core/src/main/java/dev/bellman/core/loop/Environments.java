package dev.bellman.core.loop;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.core.config.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The copies of an environment, stepped together by a crew, and closed together. */
final class Environments implements AutoCloseable {
    private final List<Environment<?, ?>> copies = new ArrayList<>();
    private final Crew crew;

    Environments(Scenario scenario, int count, int threads) {
        crew = new Crew(count, threads);
        Set<Object> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
        try {
            while (copies.size() < count) {
                Environment<?, ?> copy = scenario.newEnvironment();
                if (!distinct.add(copy)) {
                    throw new InvalidInputException("The " + scenario.choice().plugin()
                            + " gave the same object for two copies; make a new one each time");
                }
                copies.add(copy);
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    Environment<?, ?> get(int copy) {
        return copies.get(copy);
    }

    Crew crew() {
        return crew;
    }

    @Override
    public void close() {
        crew.close();
        copies.forEach(Environment::close);
    }
}
