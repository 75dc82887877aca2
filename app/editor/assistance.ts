// Completion, hover and the keys that ask about a name. The core has the answers; this only shows them.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  completionKeymap,
  currentCompletions,
  insertCompletionText,
  pickedCompletion,
  selectedCompletion,
  selectedCompletionIndex,
  startCompletion,
} from "@codemirror/autocomplete";
import { insertNewlineAndIndent } from "@codemirror/commands";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { element, offset, prose, type Region } from "./places.ts";

type Question = "completions" | "hover" | "definition" | "usages" | "rename";

/** The answer is JSON, and null where the page acts by itself. */
export type Ask = (question: Question, line: number, utf16: number) => Promise<string>;

interface Offer {
  label: string;
  before: string;
  after: string;
  role: string;
  detail: string;
  description: string;
}

interface Hover {
  region: Region;
  title: string;
  description: string;
  details: [string, string][];
}

/** A word as the core sees it. A colon is part of one only between a namespace and a name. */
const WORD = /[\p{L}\p{N}_$./-]*(:[\p{L}\p{N}_./-]+)*$/u;

/** The rest of a word, from a place inside it. */
const REST_OF_WORD = /^[\p{L}\p{N}_$./-]*(:[\p{L}\p{N}_./-]+)*/u;

function restOfWord({ doc }: EditorState, at: number): string {
  return REST_OF_WORD.exec(doc.sliceString(at, Math.min(doc.lineAt(at).to, at + 200)))?.[0] ?? "";
}

function typedWord({ doc, selection }: EditorState): string {
  const { head } = selection.main;
  return WORD.exec(doc.sliceString(Math.max(doc.lineAt(head).from, head - 200), head))?.[0] ?? "";
}

function option({ label, before, after, role, detail, description }: Offer, rank: number): Completion {
  const apply = (view: EditorView, completion: Completion, from: number, to: number): void => {
    const selection = { anchor: from + before.length };
    view.dispatch({
      ...insertCompletionText(view.state, before + after, from, to + restOfWord(view.state, to).length),
      selection,
      annotations: pickedCompletion.of(completion),
    });
    if (before.endsWith(":")) insertNewlineAndIndent(view);
    if (/[: []$/.test(before)) startCompletion(view);
  };
  const info = description === "" ? {} : { info: () => prose(description) };
  return { label, detail, type: role, sortText: String(rank).padStart(6, "0"), apply, ...info };
}

/** Whether the word at the cursor is the start of a completion, and not a whole word of its own. */
function isBegun(state: EditorState, { label, type }: Completion): boolean {
  const word = typedWord(state);
  const spellings = (name: string): string[] => [name, name.split(/[.:$]/).at(-1) ?? name];
  if (word === "" || currentCompletions(state).some((other) => spellings(other.label).includes(word))) return false;
  // A node that does not fit is not on offer, but its name is still what was meant.
  const definition = new RegExp(`(^|[\\s{,'"])${word.replace(/[$.]/g, "\\$&")}['"]?:(\\s|$)`);
  if ((type === "name" || type === "type") && definition.test(state.doc.toString())) return false;
  return spellings(label).some((spelling) => spelling.startsWith(word));
}

/** Enter takes a completion only where the user is plainly after it, and otherwise starts a line. */
function acceptIfMeant(view: EditorView): boolean {
  const selected = selectedCompletion(view.state);
  const hasMoved = (selectedCompletionIndex(view.state) ?? 0) > 0;
  if (selected && (hasMoved || isBegun(view.state, selected))) return acceptCompletion(view);
  closeCompletion(view);
  return false;
}

export function assistance(ask: Ask): Extension {
  const askAt = async <T>(question: Question, { doc }: EditorState, at: number): Promise<T | null> =>
    JSON.parse(await ask(question, doc.lineAt(at).number, at - doc.lineAt(at).from)) as T | null;

  const complete = async ({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> => {
    const word = typedWord(state);
    if (!explicit && word === "" && !/(: |, |\[|- )$/.test(state.sliceDoc(Math.max(0, pos - 2), pos))) return null;
    const found = await askAt<Offer[]>("completions", state, pos);
    // Unasked, a function is not offered to someone who may be typing a plain string.
    const isCalled = (text: string): boolean => /^(\$|get_)/.test(text);
    const wanted = (found ?? []).filter(
      ({ role, after }) => role !== "function" || after === "" || explicit || isCalled(word),
    );
    const validFor = (text: string): boolean => WORD.exec(text)?.[0] === text && isCalled(text) === isCalled(word);
    return { from: pos - word.length, options: wanted.map(option), validFor };
  };

  const explain = async ({ state }: EditorView, at: number): Promise<Tooltip | null> => {
    const hover = await askAt<Hover>("hover", state, at);
    if (hover === null) return null;
    const details = hover.details.flatMap(([label, text]) => [element("dt", label), element("dd", text)]);
    const dom = element(
      "div",
      element("h3", prose(hover.title)),
      element("p", prose(hover.description)),
      element("dl", ...details),
    );
    dom.className = "meaning";
    dom.role = "tooltip";
    return {
      pos: offset(state.doc, hover.region.start),
      end: offset(state.doc, hover.region.end),
      create: () => ({ dom }),
    };
  };

  const act = (question: Question, view: EditorView, at: number | null = view.state.selection.main.head): boolean => {
    if (at !== null) void askAt(question, view.state, at);
    return true;
  };
  const explainHere = (view: EditorView): boolean => {
    activateHover(view, view.state.selection.main.head, 1, {
      until: ({ docChanged, selection }) => docChanged || selection !== undefined,
    });
    return true;
  };
  return [
    autocompletion({ override: [complete], defaultKeymap: false, icons: false }),
    hoverTooltip(explain, { hideOnChange: true }),
    Prec.highest(
      keymap.of([
        { key: "Enter", run: acceptIfMeant },
        { key: "Tab", run: acceptCompletion },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        { key: "F12", run: (view) => act("definition", view), shift: (view) => act("usages", view) },
        { key: "F2", run: (view) => act("rename", view) },
        { key: "Mod-i", run: explainHere },
      ]),
    ),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && act("definition", view, view.posAtCoords(event)),
    }),
  ];
}
