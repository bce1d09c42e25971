"""Check an exported policy with onnx.checker, and print its mean return in a Gymnasium environment.

Usage: score_onnx.py FILE.onnx ENVIRONMENT [EPISODES]
"""

import sys

import gymnasium
import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator


def mean_return(model: onnx.ModelProto, environment: str, episodes: int) -> float:
    """Play one episode on each of many copies, with ONNX's own reference implementation choosing the actions."""
    policy = ReferenceEvaluator(model)
    copies = gymnasium.make_vec(environment, num_envs=episodes, vectorization_mode="sync")
    observations, _ = copies.reset(seed=0)
    returns = np.zeros(episodes)
    playing = np.ones(episodes, dtype=bool)
    while playing.any():
        (actions,) = policy.run(["action"], {"observation": observations})
        observations, rewards, terminated, truncated, _ = copies.step(actions)
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return float(returns.mean())


def main() -> None:
    model = onnx.load(sys.argv[1])
    onnx.checker.check_model(model, full_check=True)
    print(mean_return(model, sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 100))


if __name__ == "__main__":
    main()
