//! Lays out fields: one row for a value, and a group that folds for a record, a list or a map.

use icondata_lu as lucide;
use leptos::html;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use web_sys::KeyboardEvent;

use super::candidates::candidates;
use super::context::FormContext;
use super::controls::control;
use super::field_parts::{buttons, computed_value, entry_adder, is_definition, name_box, problems};
use super::focus::focus_on_request;
use super::links::{edit_button, link, script_button};
use super::row_ids::{RowId, RowIds, is_list_item};
use crate::platform::focus;
use crate::widgets::{Glyph, Prose, keyed};

/// A record with more fields than this starts with only those that have or need a value.
const MAX_SHORT_RECORD: usize = 10;
/// A value with more characters than this takes the whole width of the pane.
const MAX_NARROW_VALUE: usize = 34;

/// Where a field stands in its form.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    /// It is 0 for a section.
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

    fn is_section(self) -> bool {
        self.depth == 0
    }

    /// The field's name for a screen reader, which tells it from others of the same label.
    fn name(self, field: Memo<Field>) -> Signal<String> {
        let name = move || format!("{} {}", self.path.get(), field.read().label);
        Memo::new(move |_| name().trim_start().to_owned()).into()
    }

    /// The nesting of the fields inside a group that has this nesting and this name.
    fn inside(self, name: Signal<String>, is_in_map: bool) -> Self {
        let path = if self.is_section() { self.path } else { name };
        Self {
            depth: self.depth + 1,
            path,
            is_in_map,
        }
    }
}

/// Draws some fields. A row stays in the page for as long as its field is in the form.
pub(super) fn rows(
    context: FormContext,
    fields: impl Fn() -> Vec<Field> + Send + Sync + 'static,
    nesting: Nesting,
) -> AnyView {
    let ids = StoredValue::new(RowIds::default());
    let fields_with_ids = move || {
        let last_cleared = context.last_cleared.get_value();
        ids.write_value()
            .assign(fields(), nesting.is_in_map, last_cleared.as_ref())
    };
    let draw = move |field_with_id: Memo<(RowId, Field)>| {
        let field = Memo::new(move |_| field_with_id.get().1);
        let as_yaml = RwSignal::new(false);
        let is_group = Memo::new(move |_| has_inner_fields(&field.read().control) && !as_yaml.get());
        let view = move || match field.get_untracked().control {
            Control::Candidates(_) => candidates(context, field),
            Control::Action(_) => edit_button(context, field),
            Control::Link(..) | Control::TextLink(..) => link(context, field),
            Control::Script { .. } => script_button(context, field),
            _ if is_group.get() => group(context, field, as_yaml, nesting),
            _ => value_row(context, field, as_yaml, nesting),
        };
        view.into_any()
    };
    keyed(fields_with_ids, |(id, _)| *id, draw).into_any()
}

fn value_row(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: Nesting) -> AnyView {
    let name = nesting.name(field);
    let element = NodeRef::<html::Div>::new();
    focus_on_request(element, field, context.form_store);
    let tooltip = move || {
        let Field {
            label,
            type_name,
            description,
            ..
        } = &*field.read();
        format!("{label}\n{type_name}\n{description}").trim().to_owned()
    };
    view! {
        <div
            class="field"
            class:assigned=move || field.with(|field| field.yaml.is_some() || field.is_mixed)
            class:wide=move || as_yaml.get() || has_long_text(&field.read())
            class:numbered=is_list_item(&field.read_untracked(), nesting.is_in_map)
            node_ref=element
        >
            <span class="label" title=tooltip>
                {move || wrappable(&field.read().label)}
                {move || field.read().is_required.then(|| view! { <abbr title="Required">"*"</abbr> })}
            </span>
            <div class="control">{control(context, field, as_yaml, name)}</div>
            <div class="tools">{buttons(context, field, as_yaml, name)}</div>
            {computed_value(field)}
            {problems(field)}
        </div>
    }
    .into_any()
}

/// A name that may wrap after an underscore or a dot, where a browser would not wrap it.
fn wrappable(name: &str) -> impl IntoView + use<> {
    let parts = name
        .split_inclusive(['_', '.'])
        .map(|part| view! { {part.to_owned()}<wbr /> });
    parts.collect_view()
}

fn group(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, nesting: Nesting) -> AnyView {
    let name = nesting.name(field);
    let first = field.get_untracked();
    let is_filtered = untrack(|| context.filter.is_active());
    let is_unfolded = RwSignal::new(nesting.is_section() || is_filtered || starts_unfolded(context, &first));
    // Setting the signal a second time would build the rows again, and they would lose the focus.
    let unfold = move || {
        if !is_unfolded.get_untracked() {
            is_unfolded.set(true);
        }
    };

    let has_problems = Memo::new(move |_| has_problems(&field.read()));
    Effect::new(move || {
        // When the user goes to one problem, the groups of other problems stay as they are.
        let request = context.form_store.problem_to_focus.read();
        let is_relevant = request
            .as_ref()
            .is_none_or(|problem| field.read_untracked().shows_diagnostic(problem));
        if has_problems.get() && is_relevant {
            unfold();
        }
    });
    let element = NodeRef::<html::Div>::new();
    focus_on_request(element, field, context.form_store);

    let has_name_box = is_definition(&first);
    let rename_on_f2 = move |event: KeyboardEvent| {
        if event.key() == "F2" && has_name_box {
            event.prevent_default();
            unfold();
            request_animation_frame(|| focus::select_text_in(".group:focus-within > .members > .renamer textarea"));
        }
    };
    let shows_all = RwSignal::new(is_filtered || !is_long_record(&first));
    let type_name = move || view! { <span class="detail">{move || field.read().type_name.clone()}</span> };
    let description = move || view! { <Prose text=field.read().description.clone() /> };
    view! {
        <div
            class="group"
            class:section=nesting.is_section()
            role="group"
            aria-label=name
            node_ref=element
            on:keydown=rename_on_f2
        >
            <div class="head">
                <button
                    class="fold"
                    aria-expanded=move || is_unfolded.get().to_string()
                    title=move || field.read().description.clone()
                    on:click=move |_| is_unfolded.set(!is_unfolded.get())
                >
                    <Glyph icon=lucide::LuChevronDown />
                    <span class="label">{move || field.read().label.clone()}</span>
                    {(!nesting.is_section()).then(type_name)}
                </button>
                <div class="tools">{buttons(context, field, as_yaml, name)}</div>
            </div>
            {nesting.is_section().then(|| view! { <p class="note">{description}</p> })}
            {problems(field)}
            {group_content(context, field, name, nesting, is_unfolded, shows_all)}
            {computed_value(field)}
        </div>
    }
    .into_any()
}

/// The rows inside a group. Unless `shows_all`, the fields that neither have nor need a value are behind a button.
fn group_content(
    context: FormContext,
    field: Memo<Field>,
    name: Signal<String>,
    nesting: Nesting,
    is_unfolded: RwSignal<bool>,
    shows_all: RwSignal<bool>,
) -> impl IntoView {
    let is_map = Memo::new(move |_| matches!(field.read().control, Control::Map(_)));
    let is_shown = move |inner: &Field| shows_all.get() || inner.is_required || has_content(inner);
    let shown = move || {
        field
            .read()
            .control
            .fields()
            .iter()
            .filter(|inner| is_shown(inner))
            .cloned()
            .collect()
    };
    let hidden_count = Memo::new(move |_| {
        field
            .read()
            .control
            .fields()
            .iter()
            .filter(|inner| !is_shown(inner))
            .count()
    });
    let content = move || {
        view! {
            <div class="members">
                {is_definition(&field.read_untracked()).then(|| name_box(context, field))}
                {rows(context, shown, nesting.inside(name, is_map.get()))}
                <Show when=move || hidden_count.get() != 0>
                    <button class="button add" on:click=move |_| shows_all.set(true)>
                        {move || format!("{} more…", hidden_count.get())}
                    </button>
                </Show>
                {is_map.get().then(|| entry_adder(context, field, name))}
            </div>
        }
    };
    move || is_unfolded.get().then(content)
}

/// A definition starts folded, unless the user has just added or renamed it.
fn starts_unfolded(context: FormContext, field: &Field) -> bool {
    if is_definition(field) {
        context.form_store.new_entry_name.read_value().as_ref() == Some(&field.label)
    } else {
        has_content(field) || matches!(field.control, Control::Map(_))
    }
}

fn has_inner_fields(control: &Control) -> bool {
    matches!(control, Control::Record(_) | Control::List(_) | Control::Map(_))
}

/// A long record in which nothing has a value is shown whole, since it would otherwise look empty.
fn is_long_record(field: &Field) -> bool {
    matches!(&field.control, Control::Record(fields) if fields.len() > MAX_SHORT_RECORD && fields.iter().any(has_content))
}

fn has_long_text(field: &Field) -> bool {
    let is_text = matches!(field.control, Control::Text(_) | Control::Yaml | Control::Function);
    is_text
        && field
            .yaml
            .as_ref()
            .is_some_and(|yaml| yaml.chars().count() > MAX_NARROW_VALUE)
}

/// Whether a field, or one inside it, has a value or a problem to show.
pub(super) fn has_content(field: &Field) -> bool {
    let is_set = matches!(
        field.control,
        Control::Choice { chosen: Some(_), .. }
            | Control::Candidates(_)
            | Control::Fixed(_)
            | Control::Link(..)
            | Control::TextLink(..)
    );
    is_set
        || field.is_mixed
        || field.yaml.is_some()
        || !field.problems.is_empty()
        || field.control.fields().iter().any(has_content)
}

fn has_problems(field: &Field) -> bool {
    !field.problems.is_empty() || field.control.fields().iter().any(has_problems)
}
