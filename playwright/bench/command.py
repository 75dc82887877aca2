#!/usr/bin/env python3
"""Print the CPU time and the peak memory of `tela check` and of its peers, as rows of a table."""

import os
import statistics
import subprocess
import sys
from dataclasses import dataclass, field

# The speed of a shared machine changes from minute to minute, so the commands take turns.
ROUNDS = 5


@dataclass
class Benchmark:
    label: str
    command: list[str]
    runs_per_round: int = 1
    exit_codes: tuple[int, ...] = (0,)
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def run_round(self) -> None:
        for _ in range(self.runs_per_round):
            process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if os.waitstatus_to_exitcode(status) not in self.exit_codes:
                sys.exit(f"{' '.join(self.command)} failed")
            self.seconds.append(usage.ru_utime + usage.ru_stime)
            self.megabytes = max(self.megabytes, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

    def median(self) -> float:
        return statistics.median(self.seconds)


def main(inputs: str) -> None:
    small, check = f"{inputs}/5000.yaml", ["target/release/tela", "check"]
    tela = Benchmark("tela check, 5,000 nodes", [*check, small], runs_per_round=9)
    peers = [
        Benchmark("opera-tosca-parser, 5,000 nodes", ["opera-tosca-parser", "parse", small]),
        Benchmark("tosca-parser, 5,000 nodes", ["tosca-parser", f"--template-file={small}"]),
    ]
    benchmarks = [tela, *peers, Benchmark("tela check, 50,000 nodes", [*check, f"{inputs}/50000.yaml"])]
    if corpus := os.environ.get("TELA_CORPUS"):
        benchmarks.append(Benchmark("tela check, the corpus's services in use", [*check, f"{corpus}/field"], exit_codes=(0, 1)))

    for _ in range(ROUNDS):
        for benchmark in benchmarks:
            benchmark.run_round()
    for benchmark in benchmarks:
        print(f"| {benchmark.label} | {benchmark.median():.3f} s, {benchmark.megabytes:.0f} MB |")
    ratio = min(peer.median() for peer in peers) / tela.median()
    print(f"| tela check, against the faster peer | {ratio:.0f} times |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
