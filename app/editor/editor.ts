// The text pane's editor: CodeMirror behind the few calls that the page makes. It knows YAML's colours and no TOSCA.
// It has no history either, since the page keeps one for all panes.

import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  Annotation,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { type Ask, assistance } from "./assistance.ts";
import { offset, prose, type Region } from "./places.ts";
import { yaml } from "./yaml.ts";

interface Problem {
  region: Region;
  severity: "error" | "warning";
  message: string;
  help: string | null;
  fix: { title: string } | null;
}

const fromPage = Annotation.define<true>();
const setHighlight = StateEffect.define<DecorationSet>();
const highlightedLine = Decoration.line({ class: "cm-selected-subject" });
const highlight = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, { effects, changes }) =>
    effects.find((effect) => effect.is(setHighlight))?.value ?? lines.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The text of each document that has been typed. Joining the lines of a long one anew would delay every key. */
const texts = new WeakMap<Text, string>();

function textAfter({ startState, changes, newDoc }: Transaction): string {
  const before = texts.get(startState.doc) ?? startState.doc.toString();
  let [after, end] = ["", 0];
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    after += before.slice(end, from) + inserted.toString();
    end = to;
  });
  after += before.slice(end);
  texts.set(newDoc, after);
  return after;
}

/** Applies the first fix on the cursor's line. */
function applyFixAtCursor(view: EditorView): boolean {
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  const fixes: (() => void)[] = [];
  forEachDiagnostic(view.state, ({ actions }, from, to) => {
    if (from <= line.to && to >= line.from)
      fixes.push(...(actions ?? []).map((action) => () => action.apply(view, from, to)));
  });
  fixes[0]?.();
  return true;
}

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;
  readonly #assistance: Extension;
  readonly #onFix: (fix: string) => void;

  /** `onFix` is given the fix that the user chose, as the JSON that it came in. */
  constructor(
    parent: HTMLElement,
    onType: (text: string) => void,
    onCursor: (line: number) => void,
    onFix: (fix: string) => void,
    ask: Ask,
  ) {
    this.#onFix = onFix;
    // The page hears of a change before the editor draws it, so that the two work side by side.
    const dispatchTransactions = (transactions: readonly Transaction[], view: EditorView): void => {
      for (const transaction of transactions.filter((transaction) => !transaction.annotation(fromPage))) {
        const { state, docChanged, selection } = transaction;
        if (docChanged) onType(textAfter(transaction));
        else if (selection) onCursor(state.doc.lineAt(selection.main.head).number);
      }
      view.update(transactions);
    };
    this.#assistance = assistance(ask);
    this.#extensions = [
      lineNumbers(),
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      highlight,
      keymap.of([{ key: "Mod-.", run: applyFixAtCursor }, ...defaultKeymap, ...searchKeymap, indentWithTab]),
    ];
    this.#view = new EditorView({ parent, dispatchTransactions });
  }

  /** Shows another file: the service's YAML, or a script as plain text. */
  open(text: string, isReadOnly: boolean, isYaml: boolean): void {
    const label = EditorView.contentAttributes.of({ "aria-label": isYaml ? "YAML" : "Script", tabindex: "0" });
    const extensions = [
      isYaml ? [this.#assistance, yaml] : [],
      this.#extensions,
      label,
      EditorState.readOnly.of(isReadOnly),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  /** Shows the same file after a change, replacing only the stretch that differs so that the view stays put. */
  update(text: string): void {
    const [before, after] = [this.#view.state.doc.toString(), text.replace(/\r\n?/g, "\n")];
    if (before === after) return;
    const shortest = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shortest && before[head] === after[head]) head++;
    while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const changes = { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
    const cursor = this.#view.hasFocus ? { selection: { anchor: after.length - tail }, scrollIntoView: true } : {};
    this.#view.dispatch({ changes, ...cursor, annotations: fromPage.of(true) });
  }

  /** Underlines problems, given as JSON. */
  underline(json: string): void {
    const diagnostics = (JSON.parse(json) as Problem[]).map(
      ({ region, severity, message, help, fix }): Diagnostic => ({
        from: offset(this.#view.state.doc, region.start),
        to: offset(this.#view.state.doc, region.end),
        severity,
        message,
        renderMessage: () => prose(help === null ? message : `${message}\n${help}`),
        actions:
          fix === null ? [] : [{ name: fix.title.replaceAll("`", ""), apply: () => this.#onFix(JSON.stringify(fix)) }],
      }),
    );
    // Drawing them forces a layout, which the next frame needs anyway.
    const { doc } = this.#view.state;
    requestAnimationFrame(() => {
      if (this.#view.state.doc === doc) this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    });
  }

  /** Tints the lines of some regions, given as JSON, and scrolls to the first unless the user is typing. */
  highlight(json: string): void {
    const { doc } = this.#view.state;
    const starts = (JSON.parse(json) as Region[]).flatMap(({ start, end }) =>
      Array.from(
        { length: Math.min(end.line, doc.lines) - start.line + 1 },
        (_, index) => doc.line(start.line + index).from,
      ),
    );
    const lines = [...new Set(starts)].map((start) => highlightedLine.range(start));
    const effects: StateEffect<unknown>[] = [setHighlight.of(Decoration.set(lines, true))];
    if (starts[0] !== undefined && !this.#view.hasFocus) {
      effects.push(EditorView.scrollIntoView(starts[0], { y: "start", yMargin: 90 }));
    }
    this.#view.dispatch({ effects });
  }

  /** Selects a region, given as JSON, and takes the focus if the pane is showing. */
  select(json: string): void {
    const { start, end } = JSON.parse(json) as Region;
    const selection = { anchor: offset(this.#view.state.doc, end), head: offset(this.#view.state.doc, start) };
    const effects = EditorView.scrollIntoView(selection.head, { y: "center" });
    this.#view.dispatch({ selection, effects, annotations: fromPage.of(true) });
    this.#view.focus();
  }
}
