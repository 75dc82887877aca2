#!/usr/bin/env python3
"""Print the CPU time and the peak memory of `tela check` and of its peers, as rows of a table."""

import os
import statistics
import subprocess
import sys


def measure(label: str, command: list[str], runs: int, exit_codes: tuple[int, ...] = (0,)) -> float:
    """Print a row, and return the median time."""
    seconds, megabytes = [], []
    for _ in range(runs):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in exit_codes:
            sys.exit(f"{' '.join(command)} failed")
        seconds.append(usage.ru_utime + usage.ru_stime)
        megabytes.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    print(f"| {label} | {statistics.median(seconds):.3f} s, {max(megabytes):.0f} MB |", flush=True)
    return statistics.median(seconds)


def main(inputs: str) -> None:
    small, large = f"{inputs}/5000.yaml", f"{inputs}/50000.yaml"
    tela = measure("tela check, 5,000 nodes", ["target/release/tela", "check", small], 21)
    measure("tela check, 50,000 nodes", ["target/release/tela", "check", large], 3)
    if corpus := os.environ.get("TELA_CORPUS"):
        measure("tela check, the corpus's services in use", ["target/release/tela", "check", f"{corpus}/field"], 3, (0, 1))
    peer = min(
        measure("tosca-parser, 5,000 nodes", ["tosca-parser", f"--template-file={small}"], 3),
        measure("opera-tosca-parser, 5,000 nodes", ["opera-tosca-parser", "parse", small], 3),
    )
    print(f"| tela check, against the faster peer | {peer / tela:.0f} times |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
