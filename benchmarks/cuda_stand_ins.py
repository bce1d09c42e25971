"""Builds stand-ins for the CUDA libraries that ONNX Runtime's CUDA provider imports, and reads what they log."""

import re
import subprocess
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

# Bellman looks for these too, and calls these functions, which the provider does not.
OTHER_LIBRARIES = ["libcuda.so.1", "libcudnn_graph.so.9", "libcudnn_ops.so.9", "libcudnn_cnn.so.9"]
OTHER_FUNCTIONS = {"libcudnn.so.9": ["cudnnGetCudartVersion"]}

# The body of a function that cuda_stand_ins.c lacks: the first whose pattern its name holds.
DEFAULTS = [
    ("Create", "stand_in_create(first)"),
    ("Synchronize|^cudaMemset$", "stand_in_wait(__func__)"),
    ("^cudaFree", "stand_in_outside_capture(__func__)"),
    ("Set|Get|Peek|Destroy|Finalize|egister|Event", "0"),
    ("^cublas|^cudnn", "stand_in_launch(__func__, *first)"),
    ("", 'stand_in_wait("no stand-in") + 1'),
]


def build(jar: Path, folder: Path) -> None:
    """Fills the folder with one library under all the names that the provider in the jar needs."""
    with zipfile.ZipFile(jar) as archive:
        (member,) = [name for name in archive.namelist() if name.endswith("libonnxruntime_providers_cuda.so")]
        provider = Path(archive.extract(member, folder))
    imports = subprocess.run(["nm", "-D", "-u", provider], capture_output=True, text=True, check=True).stdout
    provider.unlink()
    functions = defaultdict(list, {library: list(names) for library, names in OTHER_FUNCTIONS.items()})
    for name, library in re.findall(r"(\w+)@(libcu\S+)", imports):
        functions[library].append(name)

    lines = ["int stand_in_create(), stand_in_wait(), stand_in_outside_capture(), stand_in_launch();"]
    for name in (name for names in functions.values() for name in names):
        body = next(body for pattern, body in DEFAULTS if re.search(pattern, name))
        lines.append(f"__attribute__((weak)) int {name}(void **first) {{ return {body}; }}")
    (folder / "defaults.c").write_text("\n".join(lines))
    (folder / "versions").write_text("".join(f"{lib} {{ {'; '.join(names)}; }};\n" for lib, names in functions.items()))
    sources = [Path(__file__).with_suffix(".c"), folder / "defaults.c"]
    flags = ["-std=gnu17", "-shared", "-fPIC", f"-Wl,--version-script={folder / 'versions'}"]
    subprocess.run(["cc", *flags, "-o", folder / "stand_ins.so", *sources], check=True)
    for library in [*functions, *OTHER_LIBRARIES]:
        (folder / library).symlink_to("stand_ins.so")


@dataclass
class Span:
    """What the host did from one replay of a graph to the next."""

    launches: int = 0
    waits: int = 0


@dataclass
class Log:
    events: list[list[str]]
    graphs: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @staticmethod
    def read(file: Path) -> "Log":
        log = Log([line.split(" ", 1) for line in file.read_text().splitlines()])
        for kind, text in log.events:
            if kind == "captured":
                graph, name = text.split(" ", 1)
                log.graphs[graph].append(name)
        return log

    def illegal(self) -> list[str]:
        return sorted({text for kind, text in self.events if kind == "illegal"})

    def busiest(self) -> str:
        """The graph whose replays make the most launches."""
        replays = Counter(text for kind, text in self.events if kind == "replay")
        return max(replays, key=lambda graph: replays[graph] * len(self.graphs[graph]))

    def spans(self, graph: str) -> list[Span]:
        spans = [Span()]
        for kind, text in self.events:
            if kind == "replay" and text == graph:
                spans.append(Span())
            spans[-1].launches += len(self.graphs.get(text, [])) if kind == "replay" else kind == "launch"
            spans[-1].waits += kind == "wait"
        return spans[1:-1]
