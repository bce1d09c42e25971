package dev.bellman.testkit;

import dev.bellman.api.env.Environment;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Fault;
import dev.bellman.tools.check.Verdict;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** What every {@link Environment} must do: the checks of {@code rl check}. Extend it and implement {@link #create}. */
public abstract class EnvironmentContract {
    /** A new copy. */
    protected abstract Environment<?, ?> create();

    @TestFactory
    public Stream<DynamicTest> hasNoneOfTheUsualFaults() {
        Verdict verdict = Checker.check(this::create);
        return Stream.of(Fault.values())
                .map(fault -> DynamicTest.dynamicTest(fault.name(), () -> {
                    if (verdict.faults().containsKey(fault)) {
                        throw new AssertionError(verdict.explain(fault));
                    }
                }));
    }
}
