//! Lays out fields: a row for a value, and a group that folds for a record, a list or a map.

use icondata_lu as lucide;
use leptos::html;
use leptos::prelude::*;
use tela_core::Edit;
use tela_core::view::{Control, Field, Mark};
use web_sys::{HtmlElement, KeyboardEvent};

use super::candidates::candidates;
use super::context::FormContext;
use super::controls::control;
use super::focus;
use super::functions::offer_functions;
use super::links::{action, link, script};
use super::row_ids::{RowId, RowIds, is_item};
use crate::platform::page;
use crate::state::State;
use crate::widgets::{Glyph, Prose, TextBox, keyed, severity_icon};

/// A record with more fields than this starts with only those that have or need a value.
const LONG_RECORD: usize = 10;

/// Where a field stands in its form.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    depth: usize,
    /// The labels that lead to it, without that of its section. Those of list items change as others come and go.
    path: Signal<String>,
    is_in_map: bool,
}

impl Nesting {
    pub fn outermost() -> Self {
        Self {
            depth: 0,
            path: Signal::default(),
            is_in_map: false,
        }
    }

    /// The field's name for a screen reader, which tells it from others of the same label.
    fn name(self, field: Memo<Field>) -> Signal<String> {
        Memo::new(move |_| {
            format!("{} {}", self.path.get(), field.read().label)
                .trim_start()
                .to_owned()
        })
        .into()
    }

    fn inside(self, name: Signal<String>, is_in_map: bool) -> Self {
        Self {
            depth: self.depth + 1,
            path: if self.depth == 0 { self.path } else { name },
            is_in_map,
        }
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

pub(super) fn list(
    context: FormContext,
    fields: impl Fn() -> Vec<Field> + Send + Sync + 'static,
    nesting: Nesting,
) -> AnyView {
    let row = move |identified: Memo<(RowId, Field)>| {
        let as_yaml = RwSignal::new(false);
        let field = Memo::new(move |_| identified.get().1);
        let is_group = Memo::new(move |_| is_group(&field.read().control) && !as_yaml.get());
        (move || match field.with_untracked(|field| field.control.clone()) {
            Control::Candidates(_) => candidates(context.state, field),
            Control::Action(_) => action(context, field),
            Control::Link(..) | Control::Passage(..) => link(context, field),
            Control::Script { .. } => script(context.state, field),
            _ if is_group.get() => group(context, field, as_yaml, nesting),
            _ => row(context, field, as_yaml, nesting),
        })
        .into_any()
    };
    let ids = StoredValue::new(RowIds::default());
    let identified = move || {
        ids.write_value()
            .assign(fields(), nesting.is_in_map, context.cleared.get_value().as_ref())
    };
    keyed(identified, |(id, _)| *id, row).into_any()
}

fn row(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: Nesting) -> AnyView {
    let name = nesting.name(field);
    let element = NodeRef::<html::Div>::new();
    focus_when_sought(context.state, field, element);
    let is_numbered = is_item(&field.read_untracked(), nesting.is_in_map);
    let hint = move || {
        field.with(|field| {
            [&field.label, &field.type_name, &field.description]
                .map(String::as_str)
                .join("\n")
                .trim()
                .to_owned()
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
                {move || field.read().label.clone()}
                {move || field.read().is_required.then(|| view! { <abbr title="Required">"*"</abbr> })}
            </span>
            <div class="control">{control(context, field, as_yaml, name)}</div>
            <div class="tools">{tools(context, field, as_yaml, name)}</div>
            {computed(field)}
            {marks(field)}
        </div>
    }
    .into_any()
}

fn group(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: Nesting) -> AnyView {
    let first = field.get_untracked();
    let name = nesting.name(field);
    let is_map = Memo::new(move |_| matches!(field.read().control, Control::Map(_)));
    let is_new = first.is_named && context.state.screen.added_entry.read_untracked().as_ref() == Some(&first.label);
    let is_open = RwSignal::new(
        nesting.depth == 0 || is_new || (!first.is_named && (has_content(&first) || is_map.get_untracked())),
    );
    let is_marked = Memo::new(move |_| has_marks(&field.read()));
    Effect::new(move || {
        let sought = context.state.screen.sought_field.read();
        let is_wanted = is_marked.get()
            && sought
                .as_ref()
                .is_none_or(|message| field.read_untracked().shows(message));
        // Opening it a second time would build its rows again, and they would lose the focus.
        if is_wanted && !is_open.get_untracked() {
            is_open.set(true);
        }
    });
    let element = NodeRef::<html::Div>::new();
    focus_when_sought(context.state, field, element);
    let shows_all = RwSignal::new(
        !matches!(&first.control, Control::Record(fields) if fields.len() > LONG_RECORD && fields.iter().any(has_content)),
    );
    let shown = move || {
        let matters = |field: &&Field| shows_all.get() || field.is_required || has_content(field);
        field
            .read()
            .control
            .fields()
            .iter()
            .filter(matters)
            .cloned()
            .collect::<Vec<Field>>()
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
                {first.is_named.then(|| renamer(context, field))} {list(context, shown, nesting.inside(name, is_map.get()))}
                <Show when=move || hidden.get() != 0>
                    <button class="button add" on:click=move |_| shows_all.set(true)>
                        {move || format!("{} more…", hidden.get())}
                    </button>
                </Show> {is_map.get().then(|| entry_adder(context, field, name))}
            </div>
        }
    };
    view! {
        <div
            class="group"
            class:section=nesting.depth == 0
            role="group"
            aria-label=name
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
                    <span class="label">{move || field.read().label.clone()}</span>
                    {(nesting.depth > 0)
                        .then(|| view! { <span class="detail">{move || field.read().type_name.clone()}</span> })}
                </button>
                <div class="tools">{tools(context, field, as_yaml, name)}</div>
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
    let mark = |Mark {
                    severity,
                    message,
                    help,
                    ..
                }: Mark| {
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
fn tools(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, name: Signal<String>) -> impl IntoView {
    let takes_functions = Memo::new(move |_| field.read().functions.is_some());
    let is_removable = Memo::new(move |_| field.with(|field| field.is_entry || field.yaml.is_some()));
    // Without the list of functions, this is the only way to give a number or a map where any value will do.
    let has_notation_switch = Memo::new(move |_| field.with(|field| field.is_untyped && field.functions.is_none()));
    let remove_label = Memo::new(move |_| {
        format!(
            "{} {}",
            if field.read().is_entry { "Remove" } else { "Clear" },
            name.get()
        )
    });
    let remove = move |_| {
        as_yaml.set(false);
        context.edit(Edit::Unset(field.read_untracked().slot.clone()));
    };
    let is_exposable = Memo::new(move |_| field.read().expose.is_some());
    let expose = move |_| {
        field
            .get_untracked()
            .expose
            .into_iter()
            .for_each(|edit| context.edit(edit))
    };
    view! {
        <Show when=move || context.state.can_expose()>
            <button
                class="button"
                class:absent=move || !is_exposable.get()
                title="Expose at the boundary"
                aria-label=move || format!("Expose {}", name.get())
                on:click=expose
            >
                <Glyph icon=lucide::LuSquareArrowOutUpRight />
            </button>
        </Show>
        <Show when=move || has_notation_switch.get()>
            <button
                class="button"
                title="Write as YAML"
                aria-label=move || format!("Write {} as YAML", name.get())
                aria-pressed=move || as_yaml.get().to_string()
                on:click=move |_| as_yaml.update(|as_yaml| *as_yaml ^= true)
            >
                <Glyph icon=lucide::LuCode />
            </button>
        </Show>
        <button
            class="button"
            class:absent=move || !takes_functions.get()
            hidden=move || has_notation_switch.get()
            title="Use an input or a function"
            aria-label=move || format!("Use an input or a function for {}", name.get())
            on:click=move |event| offer_functions(context, field, as_yaml, &event)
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

fn renamer(context: FormContext, field: Memo<Field>) -> impl IntoView {
    let name = field.get_untracked().label;
    let rename = move |new: String| {
        context.state.screen.added_entry.set(Some(new.trim().to_owned()));
        field
            .try_get_untracked()
            .into_iter()
            .for_each(|field| context.edit(Edit::RenameEntry(field.slot, new.trim().to_owned())));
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
fn entry_adder(context: FormContext, field: Memo<Field>, name: Signal<String>) -> impl IntoView {
    let is_adding = RwSignal::new(false);
    let add = move |key: String| {
        let Some(Field { slot, .. }) = field.try_get_untracked() else {
            return;
        };
        context.state.screen.added_entry.set(Some(key.trim().to_owned()));
        context.edit(Edit::AddEntry(slot, key));
    };
    move || {
        match is_adding.get() {
        true => view! {
            <div class="adder">
                <TextBox
                    label=Signal::derive(move || format!("New name in {}", name.get()))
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
            <button class="button add" aria-label=move || format!("Add to {}", name.get()) on:click=move |_| is_adding.set(true)>
                <Glyph icon=lucide::LuPlus />
                "Add"
            </button>
        }
        .into_any(),
    }
    }
}
