package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Session;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Requests arrive at random, and each is sent to one of four servers of unequal speed. Its latency is known only when it completes. */
final class Router {
    static final double[] SPEEDS = {2, 1, 0.5, 0.5};
    static final int REQUESTS = 1000;
    private static final double ARRIVAL_RATE = 3.2;

    /** How latency becomes reward. */
    enum Credit {
        /** Each latency is a late reward that names its decision. */
        NAMED,
        /** Each step costs the time that all requests have spent in the system during it, which sums to the same. */
        WAITING_TIME,
        /** Each latency goes to the latest decision. */
        LATEST
    }

    /** What the simulation calls. */
    interface Agent {
        int route(float[] queues, int request);

        default void completed(int request, double latency) {}

        default void waited(double time) {}

        /** Requests that are still queued complete afterwards. */
        default void ended(float[] queues) {}
    }

    private record Job(int request, int server, double arrival, double end) {}

    private Router() {}

    /** The better of two textbook rules: the shortest queue, with ties to the faster server, and the shortest expected delay. */
    static double ruleLatency() {
        return Math.min(
                latency((queues, _) -> least(server -> queues[server])),
                latency((queues, _) -> least(server -> (queues[server] + 1) / SPEEDS[server])));
    }

    private static int least(ToDoubleFunction<Integer> cost) {
        return IntStream.range(0, SPEEDS.length)
                .boxed()
                .min(Comparator.comparingDouble(cost))
                .orElseThrow();
    }

    /** The mean latency over 100 episodes that no training has seen. */
    static double latency(Agent agent) {
        return LongStream.range(0, 100)
                .mapToDouble(episode -> play(-1 - episode, agent))
                .average()
                .orElseThrow();
    }

    /** Returns the episode's mean latency. */
    static double play(long seed, Agent agent) {
        Rng random = new Rng(seed);
        PriorityQueue<Job> jobs = new PriorityQueue<>(Comparator.comparingDouble(Job::end));
        float[] queues = new float[SPEEDS.length];
        double[] freeAt = new double[SPEEDS.length];
        double now = 0;
        double total = 0;
        for (int request = 0; request < REQUESTS; request++) {
            int server = agent.route(queues, request);
            freeAt[server] = Math.max(now, freeAt[server]) + random.nextExponential() / SPEEDS[server];
            jobs.add(new Job(request, server, now, freeAt[server]));
            queues[server]++;
            total += freeAt[server] - now;
            double gap = random.nextExponential() / ARRIVAL_RATE;
            now += gap;
            agent.waited(gap * jobs.size());
            while (!jobs.isEmpty() && jobs.element().end() <= now) {
                Job job = jobs.remove();
                queues[job.server()]--;
                agent.waited(job.end() - now);
                agent.completed(job.request(), job.end() - job.arrival());
            }
        }
        agent.ended(queues);
        jobs.forEach(job -> agent.completed(job.request(), job.end() - job.arrival()));
        return total / REQUESTS;
    }

    /** Trains for 200,000 decisions. */
    static Policy<float[], Integer> train(Pipeline<?, ?> pipeline, long seed, Credit credit) {
        pipeline.seed(seed).steps(200_000).set("threads", 1);
        try (Session<float[], Integer> session = (credit == Credit.NAMED
                        ? pipeline.lateRewards(2 * REQUESTS)
                        : pipeline)
                .session(Box.unbounded(SPEEDS.length), new Discrete(SPEEDS.length))) {
            for (long episode = 0; !session.isDone(); episode++) {
                play(Rng.derive(seed, episode), new Learning(session, credit));
            }
            return session.policy();
        }
    }

    private static final class Learning implements Agent {
        private final Session<float[], Integer> session;
        private final Credit credit;
        private final long[] decisions = new long[REQUESTS];
        private double reward;

        Learning(Session<float[], Integer> session, Credit credit) {
            this.session = session;
            this.credit = credit;
        }

        @Override
        public int route(float[] queues, int request) {
            if (request == 0) {
                session.start(queues);
            } else {
                session.observe(new Step<>(queues, reward, false));
            }
            reward = 0;
            int server = session.act();
            decisions[request] = session.decision();
            return server;
        }

        @Override
        public void completed(int request, double latency) {
            if (credit == Credit.NAMED) {
                session.reward(decisions[request], -latency);
            } else if (credit == Credit.LATEST) {
                reward -= latency;
            }
        }

        @Override
        public void waited(double time) {
            reward -= credit == Credit.WAITING_TIME ? time : 0;
        }

        @Override
        public void ended(float[] queues) {
            session.observe(new Step<>(queues, reward, false, true));
        }
    }
}
