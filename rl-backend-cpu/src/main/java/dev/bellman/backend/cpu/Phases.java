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
    /** Nodes that depend on no other lane of their phase. A phase of one lane shares out each of its steps instead. */
    static final class Lane {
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
    private static final double LONGEST_LANE_CYCLES = 2_000_000;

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

    static List<List<Lane>> of(Fusion fusion, Program program) {
        Phases planner = new Phases(fusion, program);
        List<List<Lane>> phases = new ArrayList<>();
        while (!planner.pending.isEmpty()) {
            List<Lane> phase = planner.next();
            phase.forEach(lane -> lane.nodes.forEach(planner.pending::remove));
            phases.add(phase);
        }
        return phases;
    }

    private List<Lane> next() {
        List<Node> window = pending.stream().limit(LOOKAHEAD).toList();
        Lane serial = new Lane();
        for (Node node : window) {
            if (program.threads() == 1
                    || (cycles(node) < LIGHT_CYCLES && Collections.disjoint(pending, fusion.operands(node)))) {
                serial.nodes.add(node);
                pending.remove(node);
            }
        }
        if (serial.nodes.isEmpty()) {
            List<Lane> lanes = balance(branches(window));
            if (pays(lanes)) {
                return lanes;
            }
            serial.nodes.add(window.getFirst());
        }
        return List.of(serial);
    }

    /** A branch grows from each node that is ready, and ends where it would meet another. */
    private List<Lane> branches(List<Node> window) {
        List<Lane> branches = new ArrayList<>();
        Map<Node, Lane> homes = new HashMap<>();
        for (Node node : window) {
            Set<@Nullable Lane> sources = new HashSet<>();
            for (Node operand : fusion.operands(node)) {
                if (pending.contains(operand)) {
                    sources.add(homes.get(operand));
                }
            }
            if (sources.isEmpty()) {
                branches.add(new Lane());
                sources.add(branches.getLast());
            }
            Lane home = sources.iterator().next();
            if (sources.size() == 1 && home != null) {
                home.add(node, cycles(node));
                homes.put(node, home);
            }
        }
        return branches;
    }

    private List<Lane> balance(List<Lane> branches) {
        Comparator<Lane> byCycles = Comparator.comparingDouble(lane -> lane.cycles);
        List<Lane> lanes = new ArrayList<>();
        for (Lane branch : branches.stream().sorted(byCycles.reversed()).toList()) {
            if (lanes.size() < program.threads()) {
                lanes.add(branch);
            } else {
                Lane shortest = Collections.min(lanes, byCycles);
                branch.nodes.forEach(node -> shortest.add(node, cycles(node)));
            }
        }
        return lanes;
    }

    private boolean pays(List<Lane> lanes) {
        double longest = 0;
        double stepByStep = 0;
        for (Lane lane : lanes) {
            longest = Math.max(longest, lane.cycles);
            for (Node node : lane.nodes) {
                int parts = program.parts(cycles(node), program.threads());
                stepByStep += cycles(node) / parts + (parts > 1 ? HANDOVER_CYCLES : 0);
            }
        }
        return lanes.size() > 1 && longest < LONGEST_LANE_CYCLES && longest + HANDOVER_CYCLES < stepByStep;
    }

    private double cycles(Node node) {
        return costs.computeIfAbsent(node, _ -> estimate(fusion.absorbedBy(node).orElse(node)));
    }

    /** A product takes a cycle for each two vectors of multiply-adds; anything else, about one for each element. */
    private double estimate(Node node) {
        double size = node.shape().size();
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
