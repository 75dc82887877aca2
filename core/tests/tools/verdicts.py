"""Print what a TOSCA processor says of each file: one line with `accepted`, or `refused: ` and the first reason.

The arguments are the processor, `xopera` or `tosca-parser`, and then the files. Run it with the Python that has the
processor. All files share one process, since starting it takes longer than parsing.
"""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import NoReturn

MAX_SECONDS = 3


def parse_with_xopera(path: Path) -> None:
    from opera_tosca_parser.commands.parse import parse_service_template

    parse_service_template(PurePath(path), {})


def parse_with_tosca_parser(path: Path) -> None:
    from toscaparser.tosca_template import ToscaTemplate

    ToscaTemplate(str(path), None, True)


def give_up(*_: object, **__: object) -> NoReturn:
    raise OSError("it takes too long, or needs the network")


def verdict(parse: Callable[[Path], None], path: Path) -> str:
    signal.alarm(MAX_SECONDS)
    try:
        parse(path)
    except Exception as error:  # noqa: BLE001 - A crash is a refusal too.
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        reasons = [line for line in lines if not line.startswith("The input ")]
        return f"refused: {type(error).__name__}: {next(iter(reasons), '')}"
    return "accepted"


def main(processor: str, *paths: str) -> None:
    logging.disable()
    signal.signal(signal.SIGALRM, give_up)
    # tosca-parser would download imports.
    socket.getaddrinfo = give_up
    parse = {"xopera": parse_with_xopera, "tosca-parser": parse_with_tosca_parser}[processor]
    for path in paths:
        print(verdict(parse, Path(path).resolve()), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
