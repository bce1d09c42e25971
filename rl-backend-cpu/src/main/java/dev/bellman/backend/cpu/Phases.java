package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Orders a graph's nodes into phases. In a small network it is better to give each thread a branch of its own, such as
 * the actor or the critic, than a part of every step: the threads meet less often, and data stays in one core's cache.
 */
final class Phases {
    /** Nodes that depend on no other branch of their phase. A phase of one branch shares out each of its steps instead. */
    static final class Branch {
        final List<Node> nodes = new ArrayList<>();
        private double cycles;

        private void add(Node node, double cost) {
            nodes.add(node);
            cycles += cost;
        }
    }

    /** A node that takes less is not worth starting a branch for. */
    private static final double LIGHT_CYCLES = 4_000;

    /** What it costs to hand work to another core, and to fetch its results. */
    private static final double HANDOVER_CYCLES = 25_000;

    /** Past this, sharing each step is better, since it adapts to cores of unequal speed. */
    private static final double LONGEST_BRANCH_CYCLES = 2_000_000;

    /** Keeps the search linear in the size of the graph. */
    private static final int LOOKAHEAD = 1_000;

    private final Fusion fusion;
    private final Program program;
    private final Set<Node> pending;
    private final Map<Node, Double> costs = new HashMap<>();

    private Phases(Fusion fusion, Program program) {
        this.fusion = fusion;
        this.program = program;
        this.pending = new LinkedHashSet<>(fusion.nodes());
    }

    static List<List<Branch>> of(Fusion fusion, Program program) {
        Phases planner = new Phases(fusion, program);
        List<List<Branch>> phases = new ArrayList<>();
        while (!planner.pending.isEmpty()) {
            List<Branch> phase = planner.next();
            phase.forEach(branch -> branch.nodes.forEach(planner.pending::remove));
            phases.add(phase);
        }
        return phases;
    }

    private List<Branch> next() {
        List<Node> window = pending.stream().limit(LOOKAHEAD).toList();
        Branch serial = new Branch();
        for (Node node : window) {
            if (program.threads() == 1
                    || (cycles(node) < LIGHT_CYCLES && Collections.disjoint(pending, fusion.operands(node)))) {
                serial.nodes.add(node);
                pending.remove(node);
            }
        }
        if (serial.nodes.isEmpty()) {
            List<Branch> balanced = balance(branches(window));
            if (pays(balanced)) {
                return balanced;
            }
            serial.nodes.add(window.getFirst());
        }
        return List.of(serial);
    }

    /** A branch grows from each node that is ready, and ends where it would meet another. */
    private List<Branch> branches(List<Node> window) {
        List<Branch> branches = new ArrayList<>();
        Map<Node, Branch> homes = new HashMap<>();
        for (Node node : window) {
            Set<@Nullable Branch> sources = new HashSet<>();
            for (Node operand : fusion.operands(node)) {
                if (pending.contains(operand)) {
                    sources.add(homes.get(operand));
                }
            }
            if (sources.isEmpty()) {
                branches.add(new Branch());
                sources.add(branches.getLast());
            }
            Branch home = sources.iterator().next();
            if (sources.size() == 1 && home != null) {
                home.add(node, cycles(node));
                homes.put(node, home);
            }
        }
        return branches;
    }

    private List<Branch> balance(List<Branch> branches) {
        Comparator<Branch> byCycles = Comparator.comparingDouble(branch -> branch.cycles);
        List<Branch> balanced = new ArrayList<>();
        for (Branch branch : branches.stream().sorted(byCycles.reversed()).toList()) {
            if (balanced.size() < program.threads()) {
                balanced.add(branch);
            } else {
                Branch shortest = Collections.min(balanced, byCycles);
                branch.nodes.forEach(node -> shortest.add(node, cycles(node)));
            }
        }
        return balanced;
    }

    private boolean pays(List<Branch> balanced) {
        double longest = 0;
        double stepByStep = 0;
        for (Branch branch : balanced) {
            longest = Math.max(longest, branch.cycles);
            for (Node node : branch.nodes) {
                int parts = program.parts(cycles(node), program.threads());
                stepByStep += cycles(node) / parts + (parts > 1 ? HANDOVER_CYCLES : 0);
            }
        }
        return balanced.size() > 1 && longest < LONGEST_BRANCH_CYCLES && longest + HANDOVER_CYCLES < stepByStep;
    }

    private double cycles(Node node) {
        return costs.computeIfAbsent(node, _ -> estimate(fusion.absorbedBy(node).orElse(node)));
    }

    /** A product takes a cycle for each two vectors of multiply-adds; anything else, about one for each element. */
    private double estimate(Node node) {
        double size = (node.op() instanceof Op.Scatter ? node.operand(0) : node)
                .shape()
                .size();
        double terms =
                switch (node.op()) {
                    case Op.Dense _ -> size * node.operand(0).dim(1);
                    case Op.MatMul product -> size * node.operand(0).dim(product.transposeLeft() ? 0 : 1);
                    case Op.Conv conv -> terms(conv.geometry());
                    case Op.ConvImageGradient(Convolution geometry) -> terms(geometry);
                    case Op.ConvWeightGradient(Convolution geometry) -> terms(geometry);
                    default -> 0;
                };
        if (node.operands().isEmpty() || node.op() instanceof Op.Broadcast) {
            return 0;
        }
        double read =
                node.op() instanceof Op.Rows ? size : node.operand(0).shape().size();
        read += terms > 0 ? node.operand(1).shape().size() : 0;
        return terms / (2 * program.kernels().lanes()) + (size + read) / 2;
    }

    private static double terms(Convolution geometry) {
        return (double) geometry.output().size()
                * geometry.weights().size()
                / geometry.weights().dim(3);
    }
}
