#!/usr/bin/env python3
"""Print how the time and the memory of each command grow when an awkward shape gets ten times as large.

Arguments choose what is run: the path of `tela`, and then any names of shapes or commands.
"""

import os
import resource
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import NamedTuple

import shapes

# The larger size of each shape.
SIZES = {
    "hub": 1000,
    "dense": 10_000,
    "groups": 2000,
    "reads": 10_000,
    "typos": 5000,
    "one_line": 5000,
    "imports": 3000,
    "implementations": 1000,
    "wide_type": 10_000,
    "parameters": 3000,
    "guests": 3000,
    "steps": 3000,
}
# Each runs in a fresh copy of the project, beside another copy named `other`.
COMMANDS = {
    "check": "check --strict project",
    "graph": "graph project --format svg",
    "export": "export project --to json",
    "fix": "fix --unsafe project",
    "flatten": "flatten project",
    "rehearse": "rehearse project",
    "rename": "rename project node n0 renamed",
    "upgrade": "upgrade --write project",
    "diff": "diff other project",
    "merge": "merge other/main.yaml other/main.yaml project/main.yaml",
    "link": "link project --base http://localhost/",
    "pack": "pack project -o project.csar",
}
MAX_SECONDS = int(os.environ.get("TELA_MAX_SECONDS", "20"))
# The two sizes take turns, and the quickest run of each counts, since noise only ever adds time.
ROUNDS = int(os.environ.get("TELA_ROUNDS", "3"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(tela: Path, command: str, original: Path) -> Cost | None:
    """The CPU time and the peak memory of one run, or None if it was stopped at the limit."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(original, Path(folder, "project"))
        if "other" in command:
            shutil.copytree(original, Path(folder, "other"))
            with Path(folder, "project/main.yaml").open("a") as changed:
                changed.write("\n# changed\n")
        process = Popen([tela, *command.split()], cwd=folder, stdout=DEVNULL, stderr=DEVNULL)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
        _, status, usage = os.wait4(process.pid, 0)
    exit_code = os.waitstatus_to_exitcode(status)
    if exit_code in (-signal.SIGKILL, -signal.SIGXCPU):
        return None
    if exit_code not in (0, 1):
        sys.exit(f"`tela {command}` ended with {exit_code} on {original.name}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def growth(tela: Path, command: str, sizes: tuple[Path, Path]) -> str:
    costs: tuple[list[Cost], list[Cost]] = ([], [])
    for _ in range(ROUNDS):
        for project, costs_of_size in zip(sizes, costs, strict=True):
            cost = run(tela, command, project)
            if cost is None:
                return f"over {MAX_SECONDS} s"
            costs_of_size.append(cost)
    small, large = map(min, costs)
    return f"{large.seconds:.2f} s ×{large.seconds / small.seconds:.0f}, {large.megabytes:.0f} MB ×{large.megabytes / small.megabytes:.0f}"


def main(tela: str, *chosen: str) -> None:
    commands = [name for name in COMMANDS if name in chosen] or list(COMMANDS)
    print(f"| Shape | {' | '.join(commands)} |\n|{'---|' * (len(commands) + 1)}")
    for shape in [name for name in SIZES if name in chosen] or SIZES:
        with tempfile.TemporaryDirectory() as folder:
            small, large = Path(folder, f"small-{shape}"), Path(folder, shape)
            shapes.write(shape, SIZES[shape] // 10, small)
            shapes.write(shape, SIZES[shape], large)
            cells = [growth(Path(tela).resolve(), COMMANDS[name], (small, large)) for name in commands]
        print(f"| `{shape}` {SIZES[shape]:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
