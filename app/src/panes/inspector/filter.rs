//! Narrows a long form to the fields that have some words in their names, or that have a value.

use leptos::prelude::*;
use tela_core::view::{Control, Field};

use super::context::FormContext;
use super::rows::{Nesting, has_content, rows};
use crate::widgets::SearchBox;

/// A form with fewer fields than this needs no filter.
const MIN_FIELDS: usize = 12;

/// It is kept from one selection to the next, so that the same fields can be seen of one node after another.
#[derive(Clone, Copy, Default)]
pub(super) struct Filter {
    words: RwSignal<String>,
    is_only_set: RwSignal<bool>,
}

impl Filter {
    pub fn is_active(self) -> bool {
        self.is_only_set.get() || !self.words.read().trim().is_empty()
    }

    pub fn clear(self) {
        self.words.set(String::new());
        self.is_only_set.set(false);
    }

    /// `outer` has the labels of the groups around the fields, so that `host mem` finds `mem_size` in `host`.
    fn narrow(self, fields: Vec<Field>, outer: &str) -> Vec<Field> {
        let words = self.words.read().to_lowercase();
        let narrow_field = |mut field: Field| {
            let labels = format!("{outer} {}", field.label.to_lowercase());
            let is_named = words.split_whitespace().all(|word| labels.contains(word));
            let is_match = is_named && (!self.is_only_set.get() || has_content(&field));
            match &mut field.control {
                // A map that matches stays whole, since its keys are part of the value.
                Control::Map(_) if is_match && field.yaml.is_some() => {}
                Control::Record(inner) | Control::Map(inner) => {
                    *inner = self.narrow(std::mem::take(inner), &labels);
                    return (is_match || !inner.is_empty()).then_some(field);
                }
                _ => {}
            }
            is_match.then_some(field)
        };
        fields.into_iter().filter_map(narrow_field).collect()
    }
}

/// The sections of a form, below the controls of the filter.
pub(super) fn filtered_sections(context: FormContext, sections: Memo<Vec<Field>>) -> impl IntoView {
    let filter = context.filter;
    let is_active = Memo::new(move |_| filter.is_active());
    let shown = Memo::new(move |_| {
        if is_active.get() {
            filter.narrow(sections.get(), "")
        } else {
            sections.get()
        }
    });
    // The rows are drawn anew when the filter starts or ends, since that decides which groups are unfolded.
    let content = move || {
        is_active.track();
        untrack(|| rows(context, move || shown.get(), Nesting::outermost()))
    };
    view! {
        <div class="form-filter" hidden=move || !is_active.get() && count(&sections.read()) < MIN_FIELDS>
            <SearchBox label="Filter the fields" query=filter.words />
            <label>"Only what is set" <input type="checkbox" role="switch" bind:checked=filter.is_only_set /></label>
        </div>
        {content}
        <Show when=move || is_active.get() && shown.read().is_empty()>
            <p class="empty">"No field matches the filter."</p>
        </Show>
    }
}

fn count(fields: &[Field]) -> usize {
    fields.iter().map(|field| count(field.control.fields()).max(1)).sum()
}
