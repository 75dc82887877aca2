// YAML's colours, indentation and folding, all by lines. A full parse of a large file would hold up the typing.

import { foldGutter, foldKeymap, foldService, indentService, StreamLanguage } from "@codemirror/language";
import { yaml as tokens } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension } from "@codemirror/state";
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

/** A line folds those below it that are indented further, and a key also the items of a list that is level with it. */
const folding = foldService.of(({ doc }, from, to) => {
  const head = doc.lineAt(from);
  const column = head.text.search(/[^\s#]/);
  if (column < 0 || head.number === doc.lines || head.text.trimStart().startsWith("#")) return null;
  const takesItems = opensBlock(head.text) && contentColumn(head.text) === column;
  let [end, offset] = [to, to];
  for (const line of doc.iterLines(head.number + 1)) {
    offset += line.length + 1;
    const indent = line.search(/\S/);
    if (indent > column || (indent === column && takesItems && line.startsWith("- ", indent))) end = offset;
    else if (indent >= 0 && line[indent] !== "#") break;
  }
  return end > to ? { from: to, to: end } : null;
});

export const yaml: Extension = [
  StreamLanguage.define(tokens),
  indentation,
  folding,
  foldGutter(),
  keymap.of(foldKeymap),
];
