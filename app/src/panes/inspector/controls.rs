//! The widget for each kind of value.

use std::mem::discriminant;

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use tela_core::{Edit, FormValue};

use super::context::FormContext;
use super::functions::offer_functions;
use crate::widgets::{Glyph, Options, TextBox, select};

/// `name` is the field's name for a screen reader. With `as_yaml`, any value is edited as YAML.
pub(super) fn control(
    context: FormContext,
    field: Memo<Field>,
    as_yaml: RwSignal<bool>,
    name: Signal<String>,
) -> impl IntoView {
    let binding = Binding { context, field, name };
    let function_label = Memo::new(move |_| label_of_function(&field.read()));
    // The widget is built again only if one of these changes.
    let kind = Memo::new(move |_| {
        (
            discriminant(&field.read().control),
            as_yaml.get(),
            function_label.read().is_some(),
        )
    });
    move || {
        let (_, is_yaml, has_function_label) = kind.get();
        match field.get_untracked().control {
            _ if is_yaml => binding.yaml_box(true),
            Control::Function if has_function_label => binding.function_button(function_label, as_yaml),
            Control::Text(_) => binding.text_box(FormValue::Text),
            Control::Number(_) => binding.text_box(FormValue::Number),
            Control::Switch(_) => binding.switch(),
            Control::Choice { .. } => binding.choice(),
            Control::Quantity { .. } => binding.quantity(),
            Control::Absent(_) => binding.start_button(),
            Control::Fixed(_) => binding.fixed_text(),
            _ => binding.yaml_box(false),
        }
    }
}

/// If the value is one of the functions that the field offers, this is the label of that function.
fn label_of_function(field: &Field) -> Option<String> {
    let value = FormValue::Yaml(field.yaml.clone()?);
    let function = field
        .functions
        .as_ref()?
        .iter()
        .find(|function| function.form_value == value)?;
    Some(function.label.clone())
}

/// A field, with the means to change it.
#[derive(Clone, Copy)]
struct Binding {
    context: FormContext,
    field: Memo<Field>,
    name: Signal<String>,
}

/// The parts of a [`Control::Quantity`] that the user enters.
#[derive(Clone, Default, PartialEq)]
struct Quantity {
    amount: String,
    unit: String,
}

impl Quantity {
    /// An amount that was typed with a unit of its own is taken as it is.
    fn into_value(self) -> Option<FormValue> {
        let Self { amount, unit } = self;
        if amount.is_empty() {
            return None;
        }
        let has_unit = amount.ends_with(char::is_alphabetic);
        Some(FormValue::Text(if has_unit {
            amount
        } else {
            format!("{amount} {unit}")
        }))
    }
}

impl Binding {
    /// Sets the value, or with `None` clears it, so that its default holds again.
    fn set(self, value: Option<FormValue>) {
        if let Some(Field { slot, .. }) = self.field.try_get_untracked() {
            self.context.edit(match value {
                Some(value) => Edit::Set(slot, value),
                None => Edit::Unset(slot),
            });
        }
    }

    /// Sets the value from a text box. An emptied box clears it.
    fn set_typed(self, value: FormValue) {
        let is_empty = match &value {
            // In a string, spaces are content.
            FormValue::Text(text) => text.is_empty(),
            FormValue::Number(text) | FormValue::Yaml(text) => text.trim().is_empty(),
            _ => false,
        };
        self.set((!is_empty).then_some(value));
    }

    /// Reads the control. The caller also runs again after a refused edit, so that its widget drops what the user chose.
    fn control(self) -> Control {
        self.context.refusals().track();
        self.field.read().control.clone()
    }

    fn placeholder(self) -> Signal<String> {
        Signal::derive(move || self.field.read().placeholder.clone())
    }

    fn text_box(self, to_value: fn(String) -> FormValue) -> AnyView {
        let value = Signal::derive(move || match &self.field.read().control {
            Control::Text(text) | Control::Number(text) => text.clone(),
            _ => String::new(),
        });
        view! {
            <TextBox
                label=self.name
                value
                refusals=self.context.refusals()
                placeholder=self.placeholder()
                on_commit=move |text| self.set_typed(to_value(text))
            />
        }
        .into_any()
    }

    fn yaml_box(self, autofocus: bool) -> AnyView {
        let value = Signal::derive(move || self.field.read().yaml.clone().unwrap_or_default());
        view! {
            <div class="yaml-box">
                <TextBox
                    label=self.name
                    description="Takes YAML"
                    class="yaml"
                    value
                    refusals=self.context.refusals()
                    placeholder=self.placeholder()
                    autofocus
                    keeps_refused=true
                    on_commit=move |text| self.set_typed(FormValue::Yaml(text))
                />
                <span class="notation" aria-hidden="true">
                    "YAML"
                </span>
            </div>
        }
        .into_any()
    }

    /// Names the value's function, and opens the list of the others.
    fn function_button(self, label: Memo<Option<String>>, as_yaml: RwSignal<bool>) -> AnyView {
        view! {
            <button
                class="chip"
                title=move || self.field.get().yaml
                aria-label=move || format!("{}: {}", self.name.get(), label.get().unwrap_or_default())
                on:click=move |event| offer_functions(self.context, self.field, as_yaml, &event)
            >
                <Glyph icon=lucide::LuSquareFunction />
                <span class="label">{move || label.get()}</span>
            </button>
        }
        .into_any()
    }

    /// Gives a first value to a list, a map or a record that has none.
    fn start_button(self) -> AnyView {
        let start = move |_| {
            if let Control::Absent(value) = self.field.get_untracked().control {
                self.set(Some(value));
            }
        };
        let label = move || {
            let Field {
                placeholder, type_name, ..
            } = self.field.get();
            if placeholder.is_empty() { type_name } else { placeholder }
        };
        view! {
            <button class="button add" aria-label=move || format!("Fill in {}", self.name.get()) on:click=start>
                <Glyph icon=lucide::LuPlus />
                <span class="label">{label}</span>
            </button>
        }
        .into_any()
    }

    fn fixed_text(self) -> AnyView {
        let text = move || match self.field.get().control {
            Control::Fixed(text) => text,
            _ => String::new(),
        };
        view! { <span class="fixed">{text}</span> }.into_any()
    }

    fn switch(self) -> AnyView {
        view! {
            <input
                type="checkbox"
                role="switch"
                aria-label=self.name
                prop:checked=move || self.control() == Control::Switch(true)
                on:change=move |event| self.set(Some(FormValue::Yaml(event_target_checked(&event).to_string())))
            />
        }
        .into_any()
    }

    /// A drop-down list. It starts with an extra option that stands for no value.
    fn choice(self) -> AnyView {
        // The list goes back to the current value once the search has been chosen in it.
        let search_chosen = Trigger::new();
        let options = move || {
            search_chosen.track();
            let Control::Choice { options, chosen } = self.control() else {
                return Options::default();
            };
            let mut labels: Vec<String> = options.into_iter().map(|option| option.label).collect();
            let placeholder = self.placeholder().get();
            let is_default = labels.contains(&placeholder);
            labels.insert(
                0,
                if is_default {
                    format!("{placeholder} (default)")
                } else {
                    placeholder
                },
            );
            if self.field.read().more_targets.is_some() {
                labels.push("Search all nodes that fit…".to_owned());
            }
            Options {
                labels,
                chosen: chosen.map_or(0, |index| index + 1),
            }
        };
        let on_choose = move |index: usize| {
            let Field {
                control: Control::Choice { options, .. },
                more_targets,
                ..
            } = self.field.get_untracked()
            else {
                return;
            };
            if let Some(origin) = more_targets.filter(|_| index > options.len()) {
                search_chosen.notify();
                return self.context.pickers.pick_target(origin);
            }
            let option = index.checked_sub(1).and_then(|index| options.get(index));
            self.set(option.map(|option| option.form_value.clone()));
        };
        let is_unset = move || matches!(self.field.read().control, Control::Choice { chosen: None, .. });
        view! {
            <div class="choice" class:unset=is_unset>
                {select(self.name, options, on_choose)}
            </div>
        }
        .into_any()
    }

    /// A box for an amount, and a drop-down list for its unit.
    fn quantity(self) -> AnyView {
        let parts = Memo::new(move |_| match self.field.get().control {
            Control::Quantity { amount, unit, units } => (Quantity { amount, unit }, units),
            _ => Default::default(),
        });
        let written = move || parts.get().0;
        let units = move || parts.get().1;

        // This is ahead of the field while an edit is on its way, and while a unit is chosen but there is no amount.
        let entered = RwSignal::new(Quantity::default());
        Effect::new(move || {
            self.context.refusals().track();
            self.field.track();
            entered.set(written());
        });
        let on_commit = move |amount: String| {
            entered.try_update(|entered| amount.trim().clone_into(&mut entered.amount));
            if let Some(entered) = entered.try_get_untracked() {
                self.set(entered.into_value());
            }
        };
        let on_choose = move |index: usize| {
            entered.write().unit = units().into_iter().nth(index).unwrap_or_default();
            if let Some(value) = entered.get_untracked().into_value() {
                self.set(Some(value));
            }
        };
        let options = move || {
            let labels = units();
            let chosen = labels
                .iter()
                .position(|unit| *unit == entered.read().unit)
                .unwrap_or_default();
            Options { labels, chosen }
        };
        let unit_name = Signal::derive(move || format!("{} unit", self.name.get()));
        view! {
            <TextBox
                label=self.name
                value=Signal::derive(move || written().amount)
                refusals=self.context.refusals()
                placeholder=self.placeholder()
                on_commit
            />
            <div class="choice unit">{select(unit_name, options, on_choose)}</div>
        }
        .into_any()
    }
}
