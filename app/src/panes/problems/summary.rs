//! The bar above the problem list: the verdict, and what it leaves out.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Severity;
use web_sys::MouseEvent;

use super::dialect::DialectButton;
use super::unsent::UnsentButton;
use crate::actions::{self, items};
use crate::state::{Item, Popup, State, use_state};
use crate::widgets::{Glyph, below, counted, severity_tally};

#[component]
pub fn Summary() -> impl IntoView {
    let state = use_state();
    let (findings, is_open) = (state.findings, state.screen.shows_problems);
    let tally = move |severity: Severity| {
        severity_tally(
            severity,
            findings
                .problems
                .read()
                .iter()
                .filter(|problem| problem.severity == severity)
                .count(),
        )
    };
    let has_none = move || findings.problems.read().is_empty();
    let has_verdict = Memo::new(move |_| state.has_verdict());
    let has_failed = Memo::new(move |_| state.failure().is_some());
    let is_partial = Memo::new(move |_| state.has_uncovered_files());
    let service_count = Memo::new(move |_| state.services.inventory.read().service_count());
    let services_label = move || match service_count.get() {
        0 | 1 => "All files".to_owned(),
        count => format!("All {count} services"),
    };
    let show_rules = move |event: MouseEvent| {
        state.screen.popup.set(Some(Popup::Menu {
            at: below(&event),
            groups: rules_menu(state),
        }));
    };
    view! {
        <header>
            <button
                class="summary"
                aria-expanded=move || is_open.get().to_string()
                disabled=has_none
                on:click=move |_| is_open.update(|is_open| *is_open ^= true)
            >
                <Show when=move || has_failed.get()>
                    <span class="tally error">
                        <Glyph icon=lucide::LuCircleAlert />
                        "Not checked"
                    </span>
                </Show>
                <Show when=move || !has_failed.get() && !has_verdict.get()>
                    <span class="scope">"Checking…"</span>
                </Show>
                <Show when=move || has_none() && has_verdict.get()>
                    <span class="tally fine">
                        <Glyph icon=lucide::LuCircleCheck />
                        "No problems"
                    </span>
                </Show>
                {move || tally(Severity::Error)}
                {move || tally(Severity::Warning)}
                <Show when=move || has_failed.get() && !has_none()>
                    <span class="scope">"at the last check"</span>
                </Show>
                <Show when=move || is_partial.get() && has_verdict.get()>
                    <span class="scope">"in this file and those it uses"</span>
                </Show>
                <span class="fold">
                    <Glyph icon=lucide::LuChevronDown />
                </span>
            </button>
            <Show when=move || !findings.rules_off.read().is_empty()>
                <button
                    class="button"
                    aria-haspopup="menu"
                    title=move || findings.rules_off.read().join(", ")
                    disabled=move || state.is_read_only()
                    on:click=show_rules
                >
                    <Glyph icon=lucide::LuEyeOff />
                    <span class="label">{move || counted(findings.rules_off.read().len(), "rule") + " off"}</span>
                </button>
            </Show>
            <Show when=move || !state.is_embedded && (is_partial.get() || service_count.get() > 1)>
                <button class="button" aria-haspopup="dialog" on:click=move |_| state.show_services()>
                    <Glyph icon=actions::SERVICES.icon />
                    <span class="label">{services_label}</span>
                </button>
            </Show>
            <UnsentButton />
            <DialectButton />
            <label class="strict" title="Also report what is valid but poor style">
                "Strict"
                <input
                    type="checkbox"
                    role="switch"
                    prop:checked=move || state.design().read().is_strict
                    on:change=move |_| state.toggle_strict()
                />
            </label>
        </header>
    }
}

fn rules_menu(state: State) -> Vec<Vec<Item>> {
    let item = |rule: String| {
        Item::new(format!("Turn {rule} on again"), move || {
            state.turn_rule_on(rule.clone())
        })
        .with(lucide::LuEye, "")
    };
    vec![
        state.findings.rules_off.get_untracked().into_iter().map(item).collect(),
        items(state, &[&actions::SETTINGS]),
    ]
}
