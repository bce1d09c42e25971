package dev.bellman.api.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.tensor.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeTest {
    @Test
    void stacksOnlyRowsOfOneShape() {
        assertThat(Node.stacked(List.of(Node.input("a", 2, 3), Node.input("b", 4, 3)))
                        .shape())
                .isEqualTo(Shape.of(6, 3));
        assertThatThrownBy(() -> Node.stacked(List.of(Node.input("a", 2, 3), Node.input("b", 3, 2))))
                .hasMessageContaining("Cannot stack");
    }

    @Test
    void aSliceOfASliceStaysWithinIt() {
        Node x = Node.input("x", 1, 9);
        assertThat(x.slice(2, 6).slice(1, 3).op()).isEqualTo(new Op.Slice(3, 5));
        assertThatThrownBy(() -> x.slice(2, 6).slice(1, 5)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void nothingBroadcastsByItself() {
        Node vector = Node.input("v", 3);
        assertThatThrownBy(() -> vector.minus(Node.input("c", 3, 1)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("SUBTRACT cannot take [FLOAT[3], FLOAT[3, 1]]");
        assertThatThrownBy(() -> vector.times(Node.scalar(2))).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> vector.broadcast(Shape.of(2, 3))).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void shapesFollowFromOperands() {
        Node x = Node.input("x", 5, 3);
        assertThat(x.matMul(Node.input("w", 3, 7)).shape()).isEqualTo(Shape.of(5, 7));
        assertThat(x.sum(0).shape()).isEqualTo(Shape.of(3));
        assertThat(x.argMax().oneHot(4).shape()).isEqualTo(Shape.of(5, 4));
        assertThat(x.concat(x).slice(1, 5).transpose(1, 0).shape()).isEqualTo(Shape.of(4, 5));
        assertThat(new Convolution(Shape.of(2, 10, 9, 3), Shape.of(4, 3, 3, 8), 4, 2, 0, 1).output())
                .isEqualTo(Shape.of(2, 2, 5, 8));
        assertThatThrownBy(() -> x.matMul(x)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> x.argMax().exp()).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void aGraphWritesEachVariableOnce() {
        Variable variable = new Variable("v", Shape.SCALAR);
        Update assign = new Update.Assign(variable, Node.scalar(1));
        assertThatThrownBy(() -> new Graph(List.of(), List.of(assign, assign))).hasMessage("The graph writes v twice");
    }

    @Test
    void aDeepGraphSortsWithOperandsFirst() {
        Node first = Node.input("x", 1);
        Node last = first;
        for (int i = 0; i < 20_000; i++) {
            last = last.square();
        }
        assertThat(Graph.of(last).nodes()).hasSize(20_001).startsWith(first).endsWith(last);
    }
}
