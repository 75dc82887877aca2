#!/usr/bin/env python3
"""Count the crossings and overlaps in Tela's pictures of the corpus and in those of Graphviz's `dot`, as rows of a table.

Both are counted by the same code, from the finished drawings. Usage: crossings.py TELA CORPUS [--each]
"""

import csv
import json
import math
import re
import subprocess
import sys
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

SVG = "{http://www.w3.org/2000/svg}"
POINTS_PER_INCH = 72
SAMPLES_PER_CURVE = 16
# Two lines share a track if they stay this near to each other for this length.
TRACK_WIDTH = 2
TRACK_LENGTH = 30
# Lines that leave or reach one port start together, which is no crossing.
PORT_RADIUS = 14


class Box(NamedTuple):
    name: str
    low: complex
    high: complex

    def contains(self, point: complex, margin: float) -> bool:
        low, high = self.low + complex(margin, margin), self.high - complex(margin, margin)
        return low.real < point.real < high.real and low.imag < point.imag < high.imag

    def overlaps(self, other: "Box") -> bool:
        return (
            max(self.low.real, other.low.real) < min(self.high.real, other.high.real)
            and max(self.low.imag, other.low.imag) < min(self.high.imag, other.high.imag)
        )


class Line(NamedTuple):
    ends: frozenset[str]
    points: list[complex]


class Comparison(NamedTuple):
    path: Path
    line_count: int
    ours: Counter[str]
    theirs: Counter[str]


def flatten(controls: list[complex]) -> list[complex]:
    """Points along a chain of cubic Bezier curves."""
    points = controls[:1]
    for index in range(0, len(controls) - 3, 3):
        a, b, c, d = controls[index : index + 4]
        for t in (step / SAMPLES_PER_CURVE for step in range(1, SAMPLES_PER_CURVE + 1)):
            points.append((1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d)
    return points


def points_in(text: str) -> list[complex]:
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", text)]
    return [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def read_tela(svg: str) -> tuple[list[Box], list[Line]]:
    boxes, lines = [], []
    for shape in ET.fromstring(svg).findall(f"{SVG}g"):
        classes, title = shape.get("class", "").split(), shape.findtext(f"{SVG}title", "")
        if "card" in classes:
            body = next(rect for rect in shape.findall(f"{SVG}rect") if "body" in rect.get("class", ""))
            [corner] = points_in(shape.attrib["transform"])
            boxes.append(Box(title.split(", ")[0], corner, corner + complex(int(body.attrib["width"]), int(body.attrib["height"]))))
        # DOT has no boundary, and so no mappings.
        elif "line" in classes and "mapping" not in classes:
            ends = frozenset([title.split(" › ")[0], title.split(" → ")[-1]])
            lines.append(Line(ends, flatten(points_in(shape.findall(f"{SVG}path")[0].attrib["d"]))))
    return boxes, lines


def read_dot(text: str) -> tuple[list[Box], list[Line]]:
    graph, boxes = json.loads(text), []
    for node in (item for item in graph.get("objects", []) if "pos" in item):
        [centre] = points_in(node["pos"])
        half = complex(float(node["width"]), float(node["height"])) * POINTS_PER_INCH / 2
        boxes.append(Box(str(node["_gvid"]), centre - half, centre + half))
    # The first point is the tip of the arrowhead.
    lines = [Line(frozenset([str(edge["tail"]), str(edge["head"])]), flatten(points_in(edge["pos"])[1:])) for edge in graph.get("edges", [])]
    return boxes, lines


def intersections(first: Line, second: Line) -> Iterator[complex]:
    def cross(u: complex, v: complex) -> float:
        return (u.conjugate() * v).imag

    for a, b in pairwise(first.points):
        top, bottom = sorted((a.imag, b.imag))
        for c, d in pairwise(second.points):
            if (c.imag < top and d.imag < top) or (c.imag > bottom and d.imag > bottom):
                continue
            if (area := cross(b - a, d - c)) and 0 <= (t := cross(c - a, d - c) / area) < 1 and 0 <= cross(c - a, b - a) / area < 1:
                yield a + t * (b - a)


def pixels_on(line: Line) -> set[complex]:
    steps = ((a, b, math.ceil(abs(b - a))) for a, b in pairwise(line.points))
    points = (a + (b - a) * step / count for a, b, count in steps for step in range(count))
    return {complex(round(point.real), round(point.imag)) for point in points}


def widened(pixels: set[complex]) -> set[complex]:
    reach = range(-TRACK_WIDTH, TRACK_WIDTH + 1)
    offsets = [complex(x, y) for x in reach for y in reach if math.hypot(x, y) <= TRACK_WIDTH]
    return {pixel + offset for pixel in pixels for offset in offsets}


def count_faults(boxes: list[Box], lines: list[Line]) -> Counter[str]:
    faults = Counter(overlaps=sum(first.overlaps(second) for first, second in combinations(boxes, 2)))
    pixels = [pixels_on(line) for line in lines]
    tracks = [widened(on_line) for on_line in pixels]
    for line, points in zip(lines, pixels, strict=True):
        faults["overlaps"] += sum(any(box.contains(point, 2) for point in points) for box in boxes if box.name not in line.ends)

    for (first, first_pixels, _), (second, _, second_track) in combinations(zip(lines, pixels, tracks, strict=True), 2):
        tips = [first.points[0], first.points[-1], second.points[0], second.points[-1]] if first.ends & second.ends else []
        found = [point for point in intersections(first, second) if all(abs(point - tip) > PORT_RADIUS for tip in tips)]
        if first.ends & second.ends:
            # They may share a track and wander across each other on it. They cross if they end up on the other side.
            faults["crossings"] += len(found) % 2
        else:
            faults["crossings"] += len(found)
            faults["overlaps"] += len(first_pixels & second_track) > TRACK_LENGTH
    return faults


def services(corpus: Path) -> Iterator[tuple[Path, list[str]]]:
    for table in (corpus / "cases.tsv", corpus / "field/services.tsv"):
        for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t"):
            profiles = [argument for path in row["profiles"].split() for argument in ("--profiles", str(table.parent / path))]
            yield table.parent / row["path"], profiles


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False).stdout


def compare(tela: str, path: Path, profiles: list[str]) -> Comparison | None:
    """Returns None for a service with fewer than two lines."""
    source = output_of(tela, "graph", "--format", "dot", path, *profiles)
    if source.count(" -> ") < 2:
        return None
    boxes, lines = read_tela(output_of(tela, "graph", "--format", "svg", "--arrange", path, *profiles))
    dot_boxes, dot_lines = read_dot(output_of("dot", "-Tjson0", given=source))
    if (len(boxes), len(lines)) != (len(dot_boxes), len(dot_lines)):
        sys.exit(f"the two pictures of {path} do not have the same nodes and lines")
    return Comparison(path, len(lines), count_faults(boxes, lines), count_faults(dot_boxes, dot_lines))


def print_row(label: str, comparisons: list[Comparison]) -> None:
    ours, theirs = sum((each.ours for each in comparisons), Counter()), sum((each.theirs for each in comparisons), Counter())
    lines = sum(each.line_count for each in comparisons)
    counts = "; ".join(f"{ours[kind]:,} {kind} (`dot`: {theirs[kind]:,})" for kind in ("crossings", "overlaps"))
    print(f"| {label}, {lines:,} lines | {counts} |")


def main() -> None:
    tela, corpus = sys.argv[1], Path(sys.argv[2])
    comparisons = [found for path, profiles in services(corpus) if (found := compare(tela, path, profiles))]
    if "--each" in sys.argv:
        for each in (each for each in comparisons if each.ours.total() or each.theirs.total()):
            print_row(str(each.path.relative_to(corpus)), [each])
    # One dense service would hide all the others in a sum.
    *others, largest = sorted(comparisons, key=lambda each: each.line_count)
    print_row("Arranging the service with the most lines", [largest])
    print_row(f"Arranging the other {len(others)} services", others)


if __name__ == "__main__":
    main()
