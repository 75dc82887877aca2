//! Plays a rehearsal round by round, over a chart that has a lane for each host.

use std::time::Duration;

use icondata_lu as lucide;
use indexmap::IndexMap;
use leptos::prelude::*;
use tela_core::rehearsal::PlanStep;

use crate::actions::{Action, Actions};
use crate::services::revealer::Revealer;
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;
use crate::widgets::Glyph;

const ROUND_DURATION: Duration = Duration::from_millis(550);
const MAX_LANES: usize = 30;

#[component]
pub fn Timeline(
    rehearsal: &'static RehearsalStore,
    selection: &'static SelectionStore,
    revealer: &'static Revealer,
    actions: Actions,
) -> impl IntoView {
    let is_playing = Memo::new(move |_| rehearsal.is_playing());
    Effect::new(move || {
        let advance = move || rehearsal.seek(rehearsal.position() + 1);
        if is_playing.get()
            && let Ok(timer) = set_interval_with_handle(advance, ROUND_DURATION)
        {
            on_cleanup(move || timer.clear());
        }
    });

    let round_count = Memo::new(move |_| rehearsal.result().rounds());
    let position_label = move || match rehearsal.round() {
        Some(0) => "Start".to_owned(),
        Some(round) => format!("Round {round} of {}", round_count.get()),
        None => "End".to_owned(),
    };
    let play_label = move || if is_playing.get() { "Pause" } else { "Play" };
    let play_icon = move || {
        if is_playing.get() {
            lucide::LuPause
        } else {
            lucide::LuPlay
        }
    };
    // The browser clamps the value to `max`, so the value is set again whenever `max` changes.
    let slider_value = move || {
        round_count.track();
        rehearsal.position()
    };

    let lane_view = move |((host, _), steps): ((&str, usize), Vec<&PlanStep>)| {
        let runs = steps.chunk_by(|step, next| step.node == next.node && step.round + 1 == next.round);
        view! {
            <span class="label">{host.to_owned()}</span>
            <div class="lane">{runs.map(|run| bar(run, rehearsal, selection, revealer)).collect_view()}</div>
        }
    };
    view! {
        <section class="timeline pane" aria-label="Timeline" style=("--rounds", move || round_count.get().to_string())>
            <div class="transport">
                {actions.icon_button(Action::StepBack)}
                <button class="button" title=play_label aria-label=play_label on:click=move |_| rehearsal.toggle_playing()>
                    {move || view! { <Glyph icon=play_icon() /> }}
                </button>
                {actions.icon_button(Action::StepOn)}
                <output>{position_label}</output>
            </div>
            <input
                type="range"
                aria-label="Round"
                aria-valuetext=position_label
                min="0"
                max=move || round_count.get() + 1
                prop:value=slider_value
                on:input=move |event| rehearsal.seek(event_target_value(&event).parse().unwrap_or_default())
            />
            <div class="lanes scroll" aria-hidden="true">
                {move || lanes(&rehearsal.result().steps).into_iter().take(MAX_LANES).map(lane_view).collect_view()}
            </div>
        </section>
    }
}

/// Groups steps by their host and the number of a lane. A workflow may run two steps on one host at once, and the host
/// then has two lanes.
fn lanes(steps: &[PlanStep]) -> IndexMap<(&str, usize), Vec<&PlanStep>> {
    let mut lanes: IndexMap<(&str, usize), Vec<&PlanStep>> = IndexMap::new();
    for step in steps {
        let is_busy = |lane: &Vec<&PlanStep>| lane.last().is_some_and(|last| last.round >= step.round);
        let mut number = 0;
        while lanes.get(&(step.host.as_str(), number)).is_some_and(is_busy) {
            number += 1;
        }
        lanes.entry((&step.host, number)).or_default().push(step);
    }
    lanes
}

/// Draws the steps that one node takes in consecutive rounds.
fn bar(
    steps: &[&PlanStep],
    rehearsal: &'static RehearsalStore,
    selection: &'static SelectionStore,
    revealer: &'static Revealer,
) -> impl IntoView + use<> {
    let (first_round, length) = (steps[0].round, steps.len());
    let node = StoredValue::new(steps[0].node.clone());
    let titles: Vec<String> = steps.iter().map(|step| step.title()).collect();
    let is_ahead = move || rehearsal.position() < first_round;
    view! {
        <span
            class="turn"
            class:failed=steps.iter().any(|step| step.fails)
            class:critical=steps.iter().any(|step| step.is_critical)
            class:selected=move || selection.single_card() == Some(node.get_value())
            class:ahead=is_ahead
            class:running=move || (first_round..first_round + length).contains(&rehearsal.position())
            style=format!("--first: {first_round}; --length: {length}")
            title=format!("{}: {}", node.get_value(), titles.join(", "))
            on:click=move |_| revealer.reveal_card(&node.get_value())
        >
            {node.get_value()}
        </span>
    }
}
