// The places and the sentences that the core hands to the editor.

import type { Text } from "@codemirror/state";

/** Lines count from 1. Unlike an offset, a place is the same whatever line breaks the file has. */
export interface Place {
  line: number;
  utf16: number;
}

export interface Region {
  start: Place;
  end: Place;
}

export function offset(doc: Text, { line, utf16 }: Place): number {
  const { from, to } = doc.line(Math.min(line, doc.lines));
  return Math.min(from + utf16, to);
}

export function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Sets what stands between backticks as code. */
export function prose(text: string): HTMLElement {
  return element("span", ...text.split("`").map((part, index) => (index % 2 === 0 ? part : element("code", part))));
}
