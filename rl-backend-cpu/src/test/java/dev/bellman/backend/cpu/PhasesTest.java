package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PhasesTest {
    private static Node tower(Trial trial, Node x) {
        Node y = x;
        for (int layer = 0; layer < 3; layer++) {
            y = Node.of(new Op.Dense(Activation.TANH), y, trial.floats(64, 64), trial.floats(64));
        }
        return y;
    }

    private static List<List<Phases.Branch>> sideBySide(Node output, int threads) {
        return Phases.of(new Fusion(Graph.of(output)), new Program(Kernels.best(), threads)).stream()
                .filter(phase -> phase.size() > 1)
                .toList();
    }

    @Test
    void twoTowersOnOneInputGetABranchEach() {
        Trial trial = new Trial(1);
        Node x = trial.floats(96, 64);
        Node sum = tower(trial, x).plus(tower(trial, x));
        assertThat(sideBySide(sum, 2))
                .singleElement()
                .satisfies(phase -> assertThat(phase).hasSize(2).allMatch(branch -> branch.nodes.size() == 3));
        assertThat(sideBySide(sum, 1)).isEmpty();
        assertThat(sideBySide(tower(trial, x), 2)).isEmpty();
    }

    /** Branches recycle buffers, which goes wrong if one takes a buffer that another still reads. */
    @Property(seed = "1", tries = 15)
    void anyGraphGivesTheBytesOfOneThread(@ForAll long seed) {
        Rng random = new Rng(seed);
        Trial trial = new Trial(seed);
        List<Node> nodes = new ArrayList<>(List.of(trial.floats(96, 64)));
        for (int i = 0; i < 6; i++) {
            Node x = nodes.get(random.nextInt(nodes.size()));
            nodes.add(random.nextInt(3) == 0 ? x.plus(nodes.getLast()) : tower(trial, x));
        }
        Node all = nodes.stream().reduce(Node::plus).orElseThrow();
        assertThat(trial.run(all, Kernels.best(), 3)).isEqualTo(trial.run(all, Kernels.best(), 1));
    }
}
