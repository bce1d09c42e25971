package dev.bellman.core.config;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import org.junit.jupiter.api.Test;

class SpacesTest {
    record Heat(float power) {}

    record Mode(float power, boolean on) {}

    @Test
    void refusesConstraintsOnRealNumbersAlone() {
        assertThatThrownBy(() -> new Spaces(new Discrete(2), ActionSpace.of(Heat.class), true))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("Real numbers cannot be constrained");
        assertThatCode(() -> new Spaces(new Discrete(2), ActionSpace.of(Mode.class), true))
                .doesNotThrowAnyException();
    }
}
