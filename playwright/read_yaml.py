"""Reads YAML as other tools do. Takes a JSON list of texts, and prints the data of each under YAML 1.1 and 1.2."""

import json
import re
import sys

import yaml

Yaml11 = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Yaml12(Yaml11):
    """PyYAML with the core schema of YAML 1.2 (section 10.3.2)."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


def integer(loader, node):
    text = loader.construct_scalar(node)
    return int(text, 0 if text.startswith(("0o", "0x")) else 10)


for kind, pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
}.items():
    Yaml12.add_implicit_resolver(f"tag:yaml.org,2002:{kind}", re.compile(f"(?:{pattern})$"), None)
Yaml12.add_constructor("tag:yaml.org,2002:int", integer)


def plain(data):
    """JSON would turn a date, or a key that is no string, into a string that could pass for what was typed."""
    if isinstance(data, dict):
        return {key if isinstance(key, str) else f"<{key!r}>": plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return [plain(item) for item in data]
    return data if isinstance(data, (str, int, float, type(None))) else f"<{data!r}>"


def read(text, loader):
    try:
        return plain(yaml.load(text, loader))
    except (yaml.YAMLError, ValueError) as error:
        return f"<{error}>"


json.dump([[read(text, loader) for loader in (Yaml11, Yaml12)] for text in json.load(sys.stdin.buffer)], sys.stdout)
