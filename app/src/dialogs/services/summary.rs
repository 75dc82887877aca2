//! The sentences above and below the list of services: how far the check has come, and what it leaves out.

use leptos::prelude::*;
use tela_core::Inventory;

use crate::stores::inventory::{CheckResults, InventoryStore};
use crate::wording::counted;

/// A screen reader is told only of the start of the check and of its result.
pub(super) fn progress(store: &'static InventoryStore) -> impl IntoView {
    let total = move || store.inventory().entries.len();
    let checked = move || store.results().len().min(total());
    let is_done = Memo::new(move |_| checked() == total());
    let sentence = Memo::new(move |_| {
        let files = describe_files(&store.inventory());
        if is_done.get() {
            result_sentence(&files, &store.results())
        } else {
            format!("Checking {files}…")
        }
    });
    view! {
        <div class="service-progress">
            <p role="status">{sentence}</p>
            <Show when=move || !is_done.get()>
                <progress aria-label="Files checked" max=total value=checked></progress>
            </Show>
        </div>
    }
}

fn describe_files(inventory: &Inventory) -> String {
    let services = counted(inventory.service_count(), "service");
    match inventory.entries.len() - inventory.service_count() {
        0 => services,
        others => format!("{services} and {}", counted(others, "other TOSCA file")),
    }
}

fn result_sentence(files: &str, results: &CheckResults) -> String {
    let (mut with_errors, mut with_warnings, mut failed) = (0, 0, 0);
    for result in results.values() {
        match result {
            Ok(counts) if counts.errors > 0 => with_errors += 1,
            Ok(counts) if counts.warnings > 0 => with_warnings += 1,
            Ok(_) => {}
            Err(_) => failed += 1,
        }
    }

    let mut parts = Vec::new();
    for (count, words) in [
        (with_errors, "with errors"),
        (with_warnings, "with only warnings"),
        (failed, "that Tela failed on"),
    ] {
        if count > 0 {
            parts.push(format!("{count} {words}"));
        }
    }
    if parts.is_empty() {
        format!("Checked {files}. None has a problem.")
    } else {
        format!("Checked {files}: {}.", parts.join(", "))
    }
}

/// Says what the settings keep from being checked, if anything.
pub(super) fn left_out_sentence(inventory: &Inventory, rules_off: &[String]) -> Option<String> {
    let counts = [
        (inventory.excluded.len(), "excluded file"),
        (inventory.unused_profiles.len(), "unused profile file"),
        (rules_off.len(), "rule"),
    ];
    let nonzero = counts.into_iter().filter(|&(count, _)| count > 0);
    let parts: Vec<String> = nonzero.map(|(count, noun)| counted(count, noun)).collect();
    (!parts.is_empty()).then(|| format!("Left out by `tela.yaml`: {}.", parts.join(", ")))
}
