//! The widget for each kind of value.

use std::mem::discriminant;

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field};
use tela_core::{Edit, Given};

use super::context::FormContext;
use super::functions::offer_functions;
use crate::widgets::{Glyph, TextBox, select};

/// A field, with the means to change it.
#[derive(Clone, Copy)]
struct Binding {
    context: FormContext,
    field: Memo<Field>,
}

impl Binding {
    fn send(self, given: Option<Given>) {
        let Some(Field { slot, .. }) = self.field.try_get_untracked() else {
            return;
        };
        self.context
            .edit(given.map_or(Edit::Unset(slot.clone()), |given| Edit::Set(slot, given)));
    }

    /// An emptied box clears the value, so that its default holds again. In a string, spaces are content.
    fn send_text(self, text: String, given: fn(String) -> Given) {
        let (is_empty, is_blank) = (text.is_empty(), text.trim().is_empty());
        self.send(Some(given(text)).filter(|given| {
            if matches!(given, Given::Text(_)) {
                !is_empty
            } else {
                !is_blank
            }
        }));
    }

    /// A part of the field, which is sent again after a refused edit so that the widget drops what the user chose.
    fn read<T: Default>(self, part: impl Fn(&Field) -> Option<T>) -> T {
        self.context.state.screen.refusals.track();
        part(&self.field.read()).unwrap_or_default()
    }

    fn start(self) {
        if let Control::Absent(start) = self.field.get_untracked().control {
            self.send(Some(start));
        }
    }

    fn placeholder(self) -> Signal<String> {
        Signal::derive(move || self.field.read().placeholder.clone())
    }
}

pub(super) fn control(
    context: FormContext,
    field: Memo<Field>,
    as_yaml: RwSignal<bool>,
    name: Signal<String>,
) -> impl IntoView {
    let binding = Binding { context, field };
    // A function that is one of those on offer goes by its label.
    let offered = Memo::new(move |_| {
        let field = field.read();
        let is_present = |given: &Given| matches!(given, Given::Yaml(yaml) if Some(yaml) == field.yaml.as_ref());
        field
            .functions
            .iter()
            .flatten()
            .find(|choice| is_present(&choice.given))
            .map(|choice| choice.label.clone())
    });
    let kind = Memo::new(move |_| {
        (
            discriminant(&field.read().control),
            as_yaml.get(),
            offered.read().is_some(),
        )
    });
    move || {
        let (_, is_raw, is_offered) = kind.get();
        match field.get_untracked().control {
            _ if is_raw => yaml(binding, name, true),
            Control::Function if is_offered => view! {
                <button
                    class="chip"
                    title=move || field.get().yaml
                    aria-label=move || format!("{}: {}", name.get(), offered.get().unwrap_or_default())
                    on:click=move |event| offer_functions(context, field, as_yaml, &event)
                >
                    <Glyph icon=lucide::LuSquareFunction />
                    <span class="label">{move || offered.get()}</span>
                </button>
            }
            .into_any(),
            Control::Text(_) => text(binding, name, Given::Text),
            Control::Number(_) => text(binding, name, Given::Number),
            Control::Switch(_) => switch(binding, name),
            Control::Choice { .. } => choice(binding, name),
            Control::Quantity { .. } => quantity(binding, name),
            Control::Absent(_) => view! {
                <button class="button add" aria-label=move || format!("Fill in {}", name.get()) on:click=move |_| binding.start()>
                    <Glyph icon=lucide::LuPlus />
                    <span class="label">
                        {move || {
                            field
                                .with(|field| {
                                    if field.placeholder.is_empty() {
                                        field.type_name.clone()
                                    } else {
                                        field.placeholder.clone()
                                    }
                                })
                        }}
                    </span>
                </button>
            }
            .into_any(),
            Control::Fixed(_) => view! {
                <span class="fixed">
                    {move || if let Control::Fixed(value) = field.get().control { value } else { String::new() }}
                </span>
            }
            .into_any(),
            _ => yaml(binding, name, false),
        }
    }
}

fn text(binding: Binding, name: Signal<String>, given: fn(String) -> Given) -> AnyView {
    let value = Signal::derive(move || match &binding.field.read().control {
        Control::Text(text) | Control::Number(text) => text.clone(),
        _ => String::new(),
    });
    view! {
        <TextBox
            label=name
            value
            placeholder=binding.placeholder()
            on_commit=move |text| binding.send_text(text, given)
        />
    }
    .into_any()
}

fn yaml(binding: Binding, name: Signal<String>, autofocus: bool) -> AnyView {
    let value = Signal::derive(move || binding.field.read().yaml.clone().unwrap_or_default());
    view! {
        <div class="yaml-box">
            <TextBox
                label=name
                description="Takes YAML"
                class="yaml"
                value
                placeholder=binding.placeholder()
                autofocus
                keeps_refused=true
                on_commit=move |text| binding.send_text(text, Given::Yaml)
            />
            <span class="notation" aria-hidden="true">
                "YAML"
            </span>
        </div>
    }
    .into_any()
}

fn switch(binding: Binding, name: Signal<String>) -> AnyView {
    view! {
        <input
            type="checkbox"
            role="switch"
            aria-label=name
            prop:checked=move || binding.read(|field| Some(field.control == Control::Switch(true)))
            on:change=move |event| binding.send(Some(Given::Yaml(event_target_checked(&event).to_string())))
        />
    }
    .into_any()
}

/// The first option stands for no value.
fn choice(binding: Binding, name: Signal<String>) -> AnyView {
    let content = move || {
        binding.read(|field| {
            let Control::Choice { options, chosen } = &field.control else {
                return None;
            };
            let is_default = options.iter().any(|option| option.label == field.placeholder);
            let labels = std::iter::once(format!(
                "{}{}",
                field.placeholder,
                if is_default { " (default)" } else { "" }
            ))
            .chain(options.iter().map(|option| option.label.clone()));
            Some((labels.collect(), chosen.map_or(0, |index| index + 1)))
        })
    };
    let choose = move |index: usize| {
        if let Control::Choice { options, .. } = binding.field.get_untracked().control {
            binding.send(
                index
                    .checked_sub(1)
                    .and_then(|index| options.get(index))
                    .map(|option| option.given.clone()),
            );
        }
    };
    let is_unset = move || matches!(binding.field.read().control, Control::Choice { chosen: None, .. });
    view! {
        <div class="choice" class:unset=is_unset>
            {select(name, content, choose)}
        </div>
    }
    .into_any()
}

fn quantity(binding: Binding, name: Signal<String>) -> AnyView {
    let parts = Memo::new(move |_| match binding.field.get().control {
        Control::Quantity { amount, unit, units } => (amount, unit, units),
        _ => Default::default(),
    });
    // What was last entered, which is ahead of the field while an edit is on its way, or while there is no amount.
    let entered = RwSignal::new((String::new(), String::new()));
    Effect::new(move || {
        entered.set(binding.read(|_| Some(parts.with(|(amount, unit, _)| (amount.clone(), unit.clone())))))
    });
    let send = move || {
        let Some((amount, unit)) = entered.try_get_untracked() else {
            return;
        };
        let has_unit = amount.ends_with(char::is_alphabetic);
        binding.send(
            (!amount.is_empty()).then(|| Given::Text(if has_unit { amount } else { format!("{amount} {unit}") })),
        );
    };
    let set_amount = move |amount: String| {
        entered.try_update(|entered| amount.trim().clone_into(&mut entered.0));
        send();
    };
    let set_unit = move |index: usize| {
        entered.write().1 = parts.read_untracked().2.get(index).cloned().unwrap_or_default();
        if !entered.read_untracked().0.is_empty() {
            send();
        }
    };
    let units = move || {
        parts.with(|(.., units)| {
            (
                units.clone(),
                units
                    .iter()
                    .position(|unit| *unit == entered.read().1)
                    .unwrap_or_default(),
            )
        })
    };
    view! {
        <TextBox
            label=name
            value=Signal::derive(move || parts.read().0.clone())
            placeholder=binding.placeholder()
            on_commit=set_amount
        />
        <div class="choice unit">{select(Signal::derive(move || format!("{} unit", name.get())), units, set_unit)}</div>
    }
    .into_any()
}
