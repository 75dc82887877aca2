// YAML's colours, indentation and folding, all by lines. A full parse of a large file would hold up the typing.

import { foldGutter, foldKeymap, foldService, indentService, StreamLanguage } from "@codemirror/language";
import { yaml as tokens } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension, Line, Text } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** Where a line's content starts, after any dashes. */
function contentColumn(line: string): number {
  return line.length - line.replace(/^ *(- +)*/, "").length;
}

/** A key with no value on its line goes on below, a step further in. */
function opensBlock(line: string): boolean {
  return /^[^#]*:(\s+[&|>]\S*)?(\s+#.*|\s*)$/.test(line);
}

const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  return contentColumn(text) + (opensBlock(text) ? context.unit : 0);
});

/**
 * Where each of the lines ends that a line folds: those below it that are indented further, and for a key also the items
 * of a list that is level with it.
 */
function* foldedLineEnds(doc: Text, head: Line): Generator<number> {
  const column = head.text.search(/[^\s#]/);
  if (column < 0 || head.number === doc.lines || head.text.trimStart().startsWith("#")) return;
  const takesItems = opensBlock(head.text) && contentColumn(head.text) === column;
  let offset = head.to;
  for (const line of doc.iterLines(head.number + 1)) {
    offset += line.length + 1;
    const indent = line.search(/\S/);
    if (indent > column || (indent === column && takesItems && line.startsWith("- ", indent))) yield offset;
    else if (indent >= 0 && line[indent] !== "#") return;
  }
}

// After each key the gutter asks only whether a line folds. The end may be thousands of lines away, so it is found on demand.
const folding = foldService.of(({ doc }, from, to) => {
  const ends = foldedLineEnds(doc, doc.lineAt(from));
  let end: number | undefined = ends.next().value;
  if (end === undefined) return null;
  return {
    from: to,
    get to(): number {
      for (const later of ends) end = later;
      return end ?? to;
    },
  };
});

export const yaml: Extension = [
  StreamLanguage.define(tokens),
  indentation,
  folding,
  foldGutter(),
  keymap.of(foldKeymap),
];
