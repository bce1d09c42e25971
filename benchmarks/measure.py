"""Runs Bellman, JMH and the peers' scripts, and prints what they measured."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
HOME = HERE.parent / "distribution" / "target" / "bellman"
FOLDER = tempfile.TemporaryDirectory(prefix="bellman-benchmarks-")
NAMES = count()
# Both sides are timed in turn this many times, since the speed of a shared machine drifts.
ROUNDS = 3


@dataclass(frozen=True)
class Timed:
    output: str
    seconds: float

    def numbers(self, key: str) -> list[float]:
        """The values that a peer printed as key=value."""
        return [float(value) for value in re.findall(rf"\b{key}=(\S+)", self.output)]

    def __getitem__(self, key: str) -> Any:
        """A value that the rl command printed as JSON."""
        return json.loads(self.output)[key]


def scratch(suffix: str = "") -> Path:
    """A new name in a folder that is deleted at the end."""
    return Path(FOLDER.name, f"{next(NAMES)}{suffix}")


def settings_file(settings: dict[str, Any]) -> Path:
    file = scratch(".yaml")
    file.write_text(json.dumps(settings))
    return file


def run(*command: object, **environment: str) -> Timed:
    words = [str(word) for word in command]
    start = time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | environment, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return Timed(done.stdout, time.perf_counter() - start)


def peer(script: str, *arguments: object, **environment: str) -> Timed:
    return run(sys.executable, HERE / "peers" / script, *arguments, **environment)


def rl(*arguments: object, flags: str = "") -> Timed:
    return run(HOME / "bin" / "rl", *arguments, JAVA_OPTS=f"{os.environ.get('JAVA_OPTS', '')} {flags}")


def train(*arguments: object, flags: str = "") -> Timed:
    return rl("train", *arguments, "--out", scratch(), "--json", flags=flags)


def median_run(*arguments: object) -> Timed:
    """Of three seeds, the run with the median training time."""
    runs = [train(*arguments, "--seed", seed) for seed in (1, 2, 3)]
    return sorted(runs, key=lambda timed: timed["train_seconds"])[1]


def median_seconds(*arguments: object) -> float:
    return statistics.median(rl(*arguments).seconds for _ in range(5))


def java(main: str, *arguments: object, flags: Sequence[str] = ()) -> Timed:
    """Runs a class with the libraries and flags of the rl command."""
    path = os.pathsep.join(map(str, [HOME / "lib/*", HERE / "target/classes", HERE / "target/dependency/*"]))
    launcher = Path(os.environ["JAVA_HOME"], "bin", "java")
    return run(launcher, f"@{HOME}/conf/jvm.options", *flags, "-cp", path, main, *arguments)


def jmh(benchmark: str, *options: str, flags: Sequence[str] = ()) -> list[dict[str, Any]]:
    """JMH's results, in microseconds."""
    results = scratch(".json")
    java(
        "org.openjdk.jmh.Main",
        benchmark,
        "-foe",
        "true",
        "-tu",
        "us",
        "-rf",
        "json",
        "-rff",
        results,
        *options,
        flags=flags,
    )
    return list(json.loads(results.read_text()))


def median_milliseconds(
    benchmark: str, shapes: Sequence[str], *options: str, seconds: int = 1, flags: Sequence[str] = ()
) -> list[float]:
    """Times the shapes in one JVM, as one run uses many shapes. The first is run twice, to warm the JIT."""
    listed = ",".join([shapes[0], *shapes])
    timing = ["-f", "0", "-bm", "sample", "-wi", "1", "-w", f"{seconds}s", "-i", "1", "-r", f"{500 * seconds}ms"]
    results = jmh(benchmark, "-p", f"shape={listed}", *timing, *options, flags=flags)
    medians = {result["params"]["shape"]: result["primaryMetric"]["scorePercentiles"]["50.0"] for result in results}
    return [medians[shape] / 1000 for shape in shapes]


def show(label: str, text: str) -> None:
    print(f"  {label:<52} {text}", flush=True)


def compare(label: str, ours: float, theirs: float, unit: str, against: str) -> float:
    """Prints two times and returns how many times as fast Bellman is."""
    show(label, f"{ours:9.4g} {unit:<2}  {against:>9} {theirs:9.4g} {unit:<2} {theirs / ours:7.2f}x")
    return theirs / ours
