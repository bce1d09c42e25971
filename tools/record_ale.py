"""Records Tetris as ale-py 0.9.0 and Gymnasium's AtariPreprocessing play it, as the fixtures of rl-env-atari.

Run from the repository's root, with ale-py, gymnasium and opencv: python tools/record_ale.py
"""

import gzip
import zlib
from pathlib import Path
from typing import Any

import ale_py
import gymnasium as gym
import numpy as np

FRAMES = 20_000
FOLDER = Path("rl-env-atari/src/test/resources")
RIGHT, LEFT, DOWN = 2, 3, 4
RANDOM = np.random.default_rng(0)


def choose(screen: Any) -> int:
    """Steers each piece to where it lies lowest. Random play clears no line, and so would test no reward."""
    if RANDOM.random() < 0.03:
        return int(RANDOM.integers(5))
    board = (screen[30:200:8, 25:64:4] != screen[30, 22]).any(axis=2)
    piece = np.argwhere(board)[:4]
    if len(piece) < 4 or piece[0, 0] > 8:
        return DOWN
    board[piece[:, 0], piece[:, 1]] = False
    tops = np.where(board.any(axis=0), board.argmax(axis=0), len(board))

    def merit(shift: int) -> float:
        room = tops[piece[:, 1] + shift] - piece[:, 0]
        return float(room.min() - 0.6 * (room - room.min()).sum())

    shift = max(range(-piece[:, 1].min(), 10 - piece[:, 1].max()), key=merit)
    return DOWN if shift == 0 else RIGHT if shift > 0 else LEFT


def make() -> Any:
    return gym.make("ALE/Tetris-v5", frameskip=1, repeat_action_probability=0)


def record_frames() -> None:
    """A line 'ACTION REWARD TERMINATED CRC32-OF-THE-SCREEN' for each frame."""
    env = make()
    screen, _ = env.reset(seed=0)
    lines = []
    action = 0
    for frame in range(FRAMES):
        action = choose(screen) if frame % 2 == 0 else action
        screen, reward, terminated, _, _ = env.step(action)
        lines.append(f"{action} {reward:g} {int(terminated)} {zlib.crc32(screen.tobytes())}\n")
        if terminated:
            screen, _ = env.reset(seed=0)
    (FOLDER / "tetris-frames.txt.gz").write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def record_preprocessed() -> None:
    """For each step of four frames, a byte each for the action, reward and ending, then the 84x84 image's change."""
    env: Any = gym.wrappers.AtariPreprocessing(make(), noop_max=0)
    env.reset(seed=0)
    data = bytearray()
    before = np.zeros((84, 84), np.uint8)
    for _ in range(FRAMES // 4):
        action = choose(env.ale.getScreenRGB())
        image, reward, terminated, _, _ = env.step(action)
        data += bytes([action, int(float(reward)), terminated]) + (image - before).tobytes()
        before = image
        if terminated:
            env.reset(seed=0)
    (FOLDER / "tetris-preprocessed.bin.gz").write_bytes(gzip.compress(data, mtime=0))


if __name__ == "__main__":
    gym.register_envs(ale_py)
    FOLDER.mkdir(parents=True, exist_ok=True)
    record_frames()
    record_preprocessed()
