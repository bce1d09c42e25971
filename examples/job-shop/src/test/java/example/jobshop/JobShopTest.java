package example.jobshop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobShopTest {
    @Test
    void theLearnedPolicyKeepsUpWithBothRules() {
        Result<float[], Integer> result = JobShop.train(1001);

        for (String rule : List.of("priority", "exhaustive")) {
            assertThat(-result.meanReturn())
                    .isLessThan(-1.02 * result.baseline(rule).evaluation().meanReturn());
        }
    }
}
