package dev.bellman.core.loop;

import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The least and the greatest value that each number of a space has had. */
final class ElementRanges {
    private final List<Space.Element> elements;
    private final double[] lows;
    private final double[] highs;

    ElementRanges(List<Space.Element> elements) {
        this.elements = elements;
        lows = new double[elements.size()];
        highs = new double[elements.size()];
        Arrays.fill(lows, Double.POSITIVE_INFINITY);
        Arrays.fill(highs, Double.NEGATIVE_INFINITY);
    }

    List<Space.Element> elements() {
        return elements;
    }

    void add(Tensor batch, int row) {
        int first = row * batch.rowSize();
        for (int i = 0; i < lows.length; i++) {
            double value = batch.get(first + elements.get(i).index());
            lows[i] = Math.min(lows[i], value);
            highs[i] = Math.max(highs[i], value);
        }
    }

    /** The elements that have had one value only, here and in all of {@code others}, with that value. */
    Map<Space.Element, Double> constants(List<ElementRanges> others) {
        Map<Space.Element, Double> constants = new LinkedHashMap<>();
        for (int i = 0; i < lows.length; i++) {
            int element = i;
            if (lows[i] == highs[i] && others.stream().allMatch(other -> other.lows[element] == lows[element] && other.highs[element] == lows[element])) {
                constants.put(elements.get(i), lows[i]);
            }
        }
        return constants;
    }
}
