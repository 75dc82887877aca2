//! Lays out fields: a row for a value, and a group that folds for a record, a list or a map.

use std::collections::HashMap;

use icondata_lu as lucide;
use leptos::html;
use leptos::prelude::*;
use tela_core::Edit;
use tela_core::view::{Control, Field, Mark};
use web_sys::{HtmlElement, KeyboardEvent};

use super::candidates::candidates;
use super::controls::control;
use super::focus;
use super::functions::offer_functions;
use super::links::{action, link, script};
use crate::platform::page;
use crate::state::State;
use crate::widgets::{Glyph, Prose, TextBox, keyed, severity_icon};

/// A record with more fields than this starts with only those that have or need a value.
const LONG_RECORD: usize = 10;

/// Where a field stands in its form.
#[derive(Clone, Default)]
pub(super) struct Nesting {
    depth: usize,
    /// The labels that lead to it, without that of its section.
    path: String,
}

impl Nesting {
    /// The field's name for a screen reader, which tells it from others of the same label.
    fn name(&self, label: &str) -> String {
        format!("{} {label}", self.path).trim_start().to_owned()
    }

    fn inside(&self, label: &str) -> Self {
        Self { depth: self.depth + 1, path: if self.depth == 0 { String::new() } else { self.name(label) } }
    }
}

fn is_group(control: &Control) -> bool {
    matches!(control, Control::Record(_) | Control::List(_) | Control::Map(_))
}

/// Whether a field's text needs the whole width of the pane.
fn is_wide(field: &Field, as_yaml: bool) -> bool {
    let is_written = matches!(field.control, Control::Text(_) | Control::Yaml | Control::Function);
    as_yaml || (is_written && field.yaml.as_ref().is_some_and(|yaml| yaml.chars().count() > 34))
}

fn has_content(field: &Field) -> bool {
    let is_set = matches!(
        field.control,
        Control::Choice { chosen: Some(_), .. }
            | Control::Candidates(_)
            | Control::Fixed(_)
            | Control::Link(..)
            | Control::Passage(..)
    );
    is_set || field.yaml.is_some() || !field.marks.is_empty() || field.control.fields().iter().any(has_content)
}

fn has_marks(field: &Field) -> bool {
    !field.marks.is_empty() || field.control.fields().iter().any(has_marks)
}

pub(super) fn list(state: State, fields: impl Fn() -> Vec<Field> + Send + Sync + 'static, nesting: Nesting) -> AnyView {
    let row = move |numbered: Memo<(usize, Field)>| {
        let (nesting, as_yaml) = (nesting.clone(), RwSignal::new(false));
        let field = Memo::new(move |_| numbered.get().1);
        let is_group = Memo::new(move |_| is_group(&field.read().control) && !as_yaml.get());
        (move || match field.with_untracked(|field| field.control.clone()) {
            Control::Candidates(_) => candidates(state, field),
            Control::Action(_) => action(state, field),
            Control::Link(..) | Control::Passage(..) => link(state, field),
            Control::Script { .. } => script(state, field),
            _ if is_group.get() => group(state, field, as_yaml, &nesting),
            _ => row(state, field, as_yaml, &nesting),
        })
        .into_any()
    };
    // A row is known by its label, and its place among the rows with that label. Its slot changes with its node's name.
    let numbered = move || {
        let mut counts: HashMap<String, usize> = HashMap::new();
        let number =
            |field: Field| (*counts.entry(field.label.clone()).and_modify(|count| *count += 1).or_default(), field);
        fields().into_iter().map(number).collect()
    };
    keyed(numbered, |(number, field)| (*number, field.label.clone()), row).into_any()
}

fn row(state: State, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: &Nesting) -> AnyView {
    let label = field.read_untracked().label.clone();
    let name = nesting.name(&label);
    let element = NodeRef::<html::Div>::new();
    focus_when_sought(state, field, element);
    let is_numbered = label.parse::<usize>().is_ok();
    let hint = move || {
        field.with(|field| {
            [&field.label, &field.type_name, &field.description].map(String::as_str).join("\n").trim().to_owned()
        })
    };
    view! {
        <div
            class="field"
            class:assigned=move || field.read().yaml.is_some()
            class:wide=move || is_wide(&field.read(), as_yaml.get())
            class:numbered=is_numbered
            node_ref=element
        >
            <span class="label" title=hint>
                {label}
                {move || field.read().is_required.then(|| view! { <abbr title="Required">"*"</abbr> })}
            </span>
            <div class="control">{control(state, field, as_yaml, name.clone())}</div>
            <div class="tools">{tools(state, field, as_yaml, name)}</div>
            {computed(field)}
            {marks(field)}
        </div>
    }
    .into_any()
}

fn group(state: State, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: &Nesting) -> AnyView {
    let first = field.get_untracked();
    let (name, inside) = (nesting.name(&first.label), nesting.inside(&first.label));
    let is_map = Memo::new(move |_| matches!(field.read().control, Control::Map(_)));
    let is_new = first.is_named && state.screen.added_entry.read_untracked().as_ref() == Some(&first.label);
    let is_open = RwSignal::new(
        nesting.depth == 0 || is_new || (!first.is_named && (has_content(&first) || is_map.get_untracked())),
    );
    let is_marked = Memo::new(move |_| has_marks(&field.read()));
    Effect::new(move || {
        let sought = state.screen.sought_field.read();
        let is_wanted = is_marked.get() && sought.as_ref().is_none_or(|message| field.read_untracked().shows(message));
        // Opening it a second time would build its rows again, and they would lose the focus.
        if is_wanted && !is_open.get_untracked() {
            is_open.set(true);
        }
    });
    let element = NodeRef::<html::Div>::new();
    focus_when_sought(state, field, element);
    let entry_name = name.clone();
    let shows_all = RwSignal::new(
        !matches!(&first.control, Control::Record(fields) if fields.len() > LONG_RECORD && fields.iter().any(has_content)),
    );
    let shown = move || {
        let matters = |field: &&Field| shows_all.get() || field.is_required || has_content(field);
        field.read().control.fields().iter().filter(matters).cloned().collect::<Vec<Field>>()
    };
    let rename_on_f2 = move |event: KeyboardEvent| {
        if event.key() == "F2" && first.is_named {
            event.prevent_default();
            if !is_open.get_untracked() {
                is_open.set(true);
            }
            request_animation_frame(|| page::select_text(".group:focus-within > .members > .renamer textarea"));
        }
    };
    let hidden = Memo::new(move |_| field.read().control.fields().len() - shown().len());
    let body = move || {
        view! {
            <div class="members">
                {first.is_named.then(|| renamer(state, field))} {list(state, shown, inside.clone())}
                <Show when=move || hidden.get() != 0>
                    <button class="button add" on:click=move |_| shows_all.set(true)>
                        {move || format!("{} more…", hidden.get())}
                    </button>
                </Show> {is_map.get().then(|| entry_adder(state, field, entry_name.clone()))}
            </div>
        }
    };
    view! {
        <div
            class="group"
            class:section=nesting.depth == 0
            role="group"
            aria-label=name.clone()
            node_ref=element
            on:keydown=rename_on_f2
        >
            <div class="head">
                <button
                    class="fold"
                    aria-expanded=move || is_open.get().to_string()
                    title=move || field.read().description.clone()
                    on:click=move |_| is_open.update(|is_open| *is_open ^= true)
                >
                    <Glyph icon=lucide::LuChevronDown />
                    <span class="label">{first.label.clone()}</span>
                    {(nesting.depth > 0)
                        .then(|| view! { <span class="detail">{move || field.read().type_name.clone()}</span> })}
                </button>
                <div class="tools">{tools(state, field, as_yaml, name.clone())}</div>
            </div>
            {(nesting.depth == 0)
                .then(|| {
                    view! { <p class="note">{move || view! { <Prose text=field.read().description.clone() /> }}</p> }
                })}
            {marks(field)}
            {move || is_open.get().then(&body)}
            {computed(field)}
        </div>
    }
    .into_any()
}

fn focus_when_sought(state: State, field: Memo<Field>, element: NodeRef<html::Div>) {
    let sought = state.screen.sought_field;
    Effect::new(move || {
        let is_sought = sought
            .read()
            .as_ref()
            .is_some_and(|message| field.read().marks.iter().any(|mark| mark.message == *message));
        if let Some(element) = element.get().filter(|_| is_sought) {
            // The row may be one of a form that is about to be replaced, so the search ends only after a frame.
            request_animation_frame(move || {
                sought.set(None);
                _ = focus::controls(&element).first().map(HtmlElement::focus);
            });
        }
    });
}

fn computed(field: Memo<Field>) -> impl IntoView {
    move || {
        field
            .get()
            .computed
            .map(|value| view! { <output title="What the function gives">{format!("= {value}")}</output> })
    }
}

pub(super) fn marks(field: Memo<Field>) -> impl IntoView {
    let marks = Memo::new(move |_| field.read().marks.clone());
    let mark = |Mark { severity, message, help, .. }: Mark| {
        let (icon, class) = severity_icon(severity);
        view! {
            <p class=format!("mark {class}")>
                <Glyph icon />
                <span>
                    <Prose text=help.map_or(message.clone(), |help| format!("{message}; {help}")) />
                </span>
            </p>
        }
    };
    move || marks.get().into_iter().map(mark).collect_view()
}

/// The buttons that expose a value, that switch it to a function, and that remove it.
fn tools(state: State, field: Memo<Field>, as_yaml: RwSignal<bool>, name: String) -> impl IntoView {
    let takes_functions = Memo::new(move |_| field.read().functions.is_some());
    let is_removable = Memo::new(move |_| field.with(|field| field.is_entry || field.yaml.is_some()));
    let own_name = name.clone();
    let remove_label =
        Memo::new(move |_| format!("{} {own_name}", if field.read().is_entry { "Remove" } else { "Clear" }));
    let remove = move |_| {
        as_yaml.set(false);
        state.edit(Edit::Unset(field.read_untracked().slot.clone()));
    };
    let (is_exposable, expose_label) = (Memo::new(move |_| field.read().expose.is_some()), format!("Expose {name}"));
    let expose = move |_| field.get_untracked().expose.into_iter().for_each(|edit| state.edit(edit));
    view! {
        <Show when=move || state.can_expose()>
            <button
                class="button"
                class:absent=move || !is_exposable.get()
                title="Expose at the boundary"
                aria-label=expose_label.clone()
                on:click=expose
            >
                <Glyph icon=lucide::LuSquareArrowOutUpRight />
            </button>
        </Show>
        <button
            class="button"
            class:absent=move || !takes_functions.get()
            title="Use an input or a function"
            aria-label=format!("Use an input or a function for {name}")
            on:click=move |event| offer_functions(state, field, as_yaml, &event)
        >
            <Glyph icon=lucide::LuSquareFunction />
        </button>
        <button
            class="button"
            class:absent=move || !is_removable.get()
            title=remove_label
            aria-label=remove_label
            on:click=remove
        >
            <Glyph icon=lucide::LuX />
        </button>
    }
}

fn renamer(state: State, field: Memo<Field>) -> impl IntoView {
    let name = field.get_untracked().label;
    let rename = move |new: String| {
        state.screen.added_entry.set(Some(new.trim().to_owned()));
        field
            .try_get_untracked()
            .into_iter()
            .for_each(|own| state.edit(Edit::RenameEntry(own.slot, new.trim().to_owned())));
    };
    view! {
        <div class="field renamer">
            <span class="label">"name"</span>
            <div class="control">
                <TextBox label=format!("{name} name") value=name on_commit=rename />
            </div>
        </div>
    }
}

/// A button that turns into a box for the key of a new entry.
fn entry_adder(state: State, field: Memo<Field>, name: String) -> impl IntoView {
    let is_adding = RwSignal::new(false);
    let add = move |key: String| {
        let key = key.trim().to_owned();
        state.screen.added_entry.set(Some(key.clone()));
        state.edit(Edit::AddEntry(field.read_untracked().slot.clone(), key));
    };
    move || match is_adding.get() {
        true => view! {
            <div class="adder">
                <TextBox
                    label=format!("New name in {name}")
                    placeholder="Type a name, then Enter"
                    value=""
                    autofocus=true
                    on_commit=add
                    on_done=move |()| is_adding.set(false)
                />
            </div>
        }
        .into_any(),
        false => view! {
            <button class="button add" aria-label=format!("Add to {name}") on:click=move |_| is_adding.set(true)>
                <Glyph icon=lucide::LuPlus />
                "Add"
            </button>
        }
        .into_any(),
    }
}
