package dev.bellman.env.operations;

import dev.bellman.env.operations.BinPacking.Cluster;
import dev.bellman.env.operations.BinPacking.Placement;
import dev.bellman.env.operations.BinPacking.Server;
import java.util.function.Function;

/**
 * Best fit that keeps cores and memory in balance. It takes the server of least cost: the share left free, plus these weights.
 *
 * @param imbalance for the squared gap between the shares of cores and of memory that are left free
 * @param newServer for starting a server
 */
record BinPackingRule(double imbalance, double newServer) implements Function<Cluster, Placement> {
    static final BinPackingRule TUNED = new BinPackingRule(8, 0.7);

    @Override
    public Placement apply(Cluster cluster) {
        int empty = cluster.servers().size() - 1;
        int best = empty;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i <= empty; i++) {
            Server before = cluster.servers().get(i);
            Server after = before.with(cluster.job());
            double gap = (double) after.freeCores() / BinPacking.CORES
                    - (double) after.freeGigabytes() / BinPacking.GIGABYTES;
            double cost = after.freeShare() + imbalance * gap * gap + (i == empty ? newServer : 0);
            if (before.fits(cluster.job()) && cost < least) {
                least = cost;
                best = i;
            }
        }
        return new Placement(best);
    }
}
