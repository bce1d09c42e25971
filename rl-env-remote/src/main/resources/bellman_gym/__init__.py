"""Bellman's environments as Gymnasium environments.

They run in a JVM that the `rl` command starts: the one that the variable BELLMAN_RL names, or else the one on the path.
"""

from bellman_gym._client import BellmanError
from bellman_gym._environments import BellmanEnv, BellmanVectorEnv, make, make_vec

__all__ = ["BellmanEnv", "BellmanError", "BellmanVectorEnv", "make", "make_vec"]
