"""The Python package against Bellman's own environments. check-python runs this."""

import importlib.util
import unittest
import warnings
from contextlib import closing

import bellman_gym
import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence

NAMES = ["cartpole", "frozenlake", "pendulum", "paddle", "bin-packing", "dispatch", "heating", "supply-chain"]


class BellmanGymTest(unittest.TestCase):
    def test_gymnasium_accepts_every_environment(self) -> None:
        for name in NAMES:
            with self.subTest(name), closing(bellman_gym.make(name)) as env, warnings.catch_warnings():
                warnings.simplefilter("ignore")
                # The checks of rendering and closing start more JVMs, and need one environment only.
                check_env(env, skip_render_check=name != "cartpole", skip_close_check=name != "cartpole")
                env.reset(seed=1)
                env.action_space.seed(1)
                for _ in range(300):
                    observation, _, terminated, truncated, _ = env.step(env.action_space.sample())
                    self.assertIn(observation, env.observation_space)
                    if terminated or truncated:
                        env.reset()

    def test_cartpole_follows_gymnasiums_from_the_same_state(self) -> None:
        with closing(bellman_gym.make("cartpole")) as ours:
            theirs = gymnasium.make("CartPole-v1")
            theirs.reset()
            vars(theirs.unwrapped)["state"] = ours.reset(seed=3)[0].astype(float)
            for action in [0, 1, 1, 0, 1]:
                np.testing.assert_allclose(ours.step(action)[0], theirs.step(action)[0], atol=1e-5)

    def test_a_vector_plays_the_episodes_of_single_copies(self) -> None:
        singles = gymnasium.vector.SyncVectorEnv([lambda: bellman_gym.make("cartpole")] * 2)
        with closing(singles), closing(bellman_gym.make_vec("cartpole", 2)) as vector:
            self.assertTrue(data_equivalence(vector.reset(seed=5), singles.reset(seed=5), exact=True))
            vector.action_space.seed(1)
            endings = 0
            for _ in range(100):
                actions = vector.action_space.sample()
                step = vector.step(actions)
                self.assertTrue(data_equivalence(step, singles.step(actions), exact=True))
                endings += step[2].sum()
            self.assertGreater(endings, 3)

    def test_the_step_limit_truncates(self) -> None:
        with closing(bellman_gym.make("pendulum")) as env:
            env.reset(seed=1)
            self.assertEqual([env.step([0])[3] for _ in range(200)], [False] * 199 + [True])
            self.assertRaises(gymnasium.error.ResetNeeded, env.step, [0])

    def test_a_pick_beyond_its_list_is_replaced_and_metrics_come_at_the_end(self) -> None:
        with closing(bellman_gym.make("dispatch")) as env:
            env.reset(seed=1)
            assert isinstance(env.action_space, gymnasium.spaces.MultiDiscrete)
            steps = [env.step(env.action_space.nvec - 1)]
            while not any(steps[-1][2:4]):
                steps.append(env.step(env.action_space.nvec - 1))
            self.assertTrue(any(step[4].get("action_replaced") for step in steps))
            self.assertTrue(steps[-1][4]["metrics"])

    def test_settings_are_passed_and_checked(self) -> None:
        with closing(bellman_gym.make("frozenlake", {"map": "8x8"})) as env:
            self.assertEqual(env.observation_space, gymnasium.spaces.Discrete(64))
        with self.assertRaisesRegex(bellman_gym.BellmanError, "env.slipery.*unknown key"):
            bellman_gym.make("frozenlake", {"slipery": False})

    @unittest.skipUnless(importlib.util.find_spec("stable_baselines3"), "needs Stable-Baselines3")
    def test_stable_baselines3_learns_cartpole(self) -> None:
        from stable_baselines3 import PPO
        from stable_baselines3.common.evaluation import evaluate_policy

        with closing(bellman_gym.make("cartpole")) as env:
            model = PPO("MlpPolicy", env, seed=1001).learn(10_000)
            mean, _ = evaluate_policy(model, model.get_env(), 10)
            print(f"Stable-Baselines3 scores {mean}")
            self.assertGreater(mean, 150)


if __name__ == "__main__":
    unittest.main()
