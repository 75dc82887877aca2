#!/usr/bin/env python3
"""Print how long `tela lsp` takes from a keystroke to its problems, beside a fresh `tela check`, as rows of a table."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# The speed of a shared machine changes from minute to minute, so typing and fresh checks take turns.
ROUNDS = 5
SECONDS_BETWEEN_KEYS = 0.1

HOUSE_RULES = """\
tela: 1
house_rules:
  no-passwords: { for: tosca.nodes.DBMS, not_literal: [root_password] }
  high-ports: { for: tosca.nodes.DBMS, holds: { $greater_than: [{ $get_property: [SELF, port] }, 1023] } }
  hosted: { for: tosca.nodes.WebServer, connected_to: tosca.nodes.Compute, via: tosca.relationships.HostedOn }
"""

# Each is typed key by key after some text in the middle of the service, and is then deleted again.
TYPING = {
    "a value": ("context_root: /app_500", "/checkout"),
    "a name, with a problem at each key": ("- host: web_500", "_backup"),
    "a new line, which does not parse at first": ("context_root: /app_500", "\n        colour: red"),
}


class Server:
    def __init__(self, command: str, file: Path) -> None:
        self.process = subprocess.Popen([command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": file.as_uri(), "version": 0}
        self.send("initialize", {"capabilities": {}, "rootUri": file.parent.as_uri()}, id=1)
        self.send("initialized", {})
        self.send("textDocument/didOpen", {"textDocument": {**self.document, "languageId": "yaml", "text": file.read_text()}})
        self.wait_for_problems()

    def send(self, method: str, parameters: dict[str, Any], **rest: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **rest}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for_problems(self) -> None:
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            parameters = json.loads(self.process.stdout.read(length)).get("params", {})
            if parameters.get("version") == self.document["version"]:
                if any("code" not in diagnostic for diagnostic in parameters["diagnostics"]):
                    sys.exit(f"the server has not checked the file: {parameters}")
                return

    def seconds_for_change(self, start: dict[str, int], end: dict[str, int], text: str) -> float:
        self.document["version"] += 1
        change = {"range": {"start": start, "end": end}, "text": text}
        started = time.perf_counter()
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [change]})
        self.wait_for_problems()
        return time.perf_counter() - started


def position_at_end(text: str) -> dict[str, int]:
    return {"line": text.count("\n"), "character": len(text) - text.rfind("\n") - 1}


def type_keys(server: Server, before: str, keys: str) -> list[float]:
    seconds = []
    for count, key in enumerate(keys):
        cursor = position_at_end(before + keys[:count])
        time.sleep(SECONDS_BETWEEN_KEYS)
        seconds.append(server.seconds_for_change(cursor, cursor, key))
    server.seconds_for_change(position_at_end(before), position_at_end(before + keys), "")
    return seconds


def seconds_for_check(command: str, file: Path) -> float:
    started = time.perf_counter()
    subprocess.run([command, "check", file], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def measure(command: str, file: Path, suffix: str) -> None:
    text = file.read_text()
    server = Server(command, file)
    time.sleep(1)
    checks: list[float] = []
    keystrokes: dict[str, list[float]] = {label: [] for label in TYPING}
    for _ in range(ROUNDS):
        checks += [seconds_for_check(command, file) for _ in range(5)]
        for label, (place, keys) in TYPING.items():
            keystrokes[label] += type_keys(server, text[: text.index(place) + len(place)], keys)
    server.process.communicate()

    check = statistics.median(checks)
    print(f"| tela check, by the clock{suffix} | {check * 1000:.0f} ms |")
    for label, seconds in keystrokes.items():
        median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        result = f"{median * 1000:.1f} ms, 1/{check / median:.1f} of that; 95th percentile {slow * 1000:.1f} ms"
        print(f"| tela lsp, a key in {label}{suffix} | {result} |", flush=True)


def main(command: str, service: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(shutil.copy(service, folder))
        measure(command, file, "")
        file.with_name("tela.yaml").write_text(HOUSE_RULES)
        measure(command, file, ", with house rules")


if __name__ == "__main__":
    main(*sys.argv[1:])
