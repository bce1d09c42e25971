"""Counts what training asks of a GPU, with ONNX Runtime's real CUDA provider over stand-ins for NVIDIA's libraries."""

import os
import statistics
from pathlib import Path

import cuda_stand_ins
from measure import HERE, HOME, run, scratch, show

NATURE = HERE / "configs" / "dqn-pixels-nature.yaml"
# A round of 64 updates, and no acting, which epsilon 1 does not need.
UPDATES_ALONE = {"algorithm.warmup_steps": 80, "algorithm.epsilon": 1, "algorithm.updates_per_round": 64, "steps": 100}
# What is changed, and the most launches that the update may capture.
UPDATES: dict[str, tuple[dict[str, object], int]] = {
    "Nature DQN": ({}, 70),
    "with double Q and clipping": ({"algorithm.double_q": "true", "algorithm.optimizer.max_gradient_norm": 10}, 100),
    "with prioritized replay": ({"memory.id": "prioritized"}, 70),
}
SOON = ["algorithm.warmup_steps=100", "steps=300"]
LOG = ["data.rule=random", "data.rule_steps=2000", "data.estimate_updates=20", "steps=20"]
ALGORITHMS = [
    ["bc", "cartpole", *LOG],
    ["iql", "pendulum", *LOG],
    ["ppo", "tictactoe", "steps=5000"],
    ["dqn", "paddle", *SOON],
    ["dqn", "cartpole", "algorithm.quantiles=32", *SOON],
    ["dqn", "dispatch", *SOON],
    ["pqn", "cartpole", "steps=5000"],
    ["pqn", "paddle", "steps=5000"],
    ["sac", "pendulum", *SOON],
    ["sac", "pendulum", "preset=droq", *SOON],
    ["sac", "heating", *SOON],
    ["reinforce", "cartpole", "steps=5000"],
    ["a2c", "frozenlake", "steps=5000"],
    ["ppo", "pendulum", "steps=5000"],
    ["ppo", "paddle", "steps=5000"],
    ["ppo", "bin-packing", "steps=5000"],
    ["ppo", "supply-chain", "steps=5000"],
    ["ppo", "cartpole", "algorithm.network.recurrent=gru", "algorithm.network.sequence_steps=16", "steps=5000"],
]


def cuda_provider() -> Path:
    """The jar with ONNX Runtime's natives for CUDA, of the version that Bellman uses."""
    natives = next(HOME.glob("lib/onnxruntime-*-linux-x86_64.jar")).name
    version = natives.removeprefix("onnxruntime-").removesuffix("-linux-x86_64.jar")
    folder = scratch()
    artifact = f"org.bytedeco:onnxruntime:{version}:jar:linux-x86_64-gpu"
    run("mvn", "-B", "-q", "dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={folder}")
    return next(folder.glob("*.jar"))


def train(jar: Path, libraries: Path, arguments: list[object], settings: list[str]) -> cuda_stand_ins.Log:
    """Fails if a node would fall back to the CPU, which the backend refuses, or if a capture would be spoilt."""
    file = scratch(".log")
    settings = ["backend.id=onnx", "backend.device=cuda", "eval.final_episodes=1", "eval.step_limit=2", *settings]
    trained = run(
        Path(os.environ["JAVA_HOME"], "bin", "java"),
        f"@{HOME}/conf/jvm.options",
        *["-cp", f"{jar}{os.pathsep}{HOME}/lib/*", "dev.bellman.cli.Main", "train", *arguments],
        *["--json", "--out", scratch()],
        *[word for setting in settings for word in ("--set", setting)],
        LD_LIBRARY_PATH=str(libraries),
        STAND_IN_LOG=str(file),
    )
    if not trained["updates"]:
        raise SystemExit(f"{arguments} made no update")
    log = cuda_stand_ins.Log.read(file)
    if log.illegal():
        raise SystemExit(f"A capture of {arguments} holds {', '.join(log.illegal())}")
    return log


def launches() -> None:
    """The launches and waits of an update on CUDA, and that every algorithm captures. Needs Linux and cc, but no GPU"""
    jar, libraries = cuda_provider(), scratch()
    libraries.mkdir()
    cuda_stand_ins.build(jar, libraries)
    for name, (changes, most) in UPDATES.items():
        settings = [f"{key}={value}" for key, value in (UPDATES_ALONE | changes).items()]
        log = train(jar, libraries, ["--config", NATURE], settings)
        update = log.busiest()
        # The first round also compiles and allocates.
        spans = log.spans(update)[64:]
        captured = len(log.graphs[update])
        in_all = statistics.mean(span.launches for span in spans)
        waits = statistics.mean(span.waits for span in spans)
        show(name, f"{captured} launches captured; {in_all:.1f} with copies and reading; {waits:.2f} waits")
        if captured > most or waits > 1:
            raise SystemExit(f"That is more than {most} launches or one wait")
    for algorithm, env, *settings in ALGORITHMS:
        log = train(jar, libraries, [algorithm, env], settings)
        label = " ".join([algorithm, env, *[s.split(".")[-1] for s in settings if s not in LOG and "steps=" not in s]])
        show(label, f"{len(log.graphs)} graphs captured, the largest of {max(map(len, log.graphs.values()))} launches")
