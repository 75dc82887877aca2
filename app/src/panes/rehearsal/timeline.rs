//! Playing, stepping and scrubbing, over a chart with a lane for each host.

use std::time::Duration;

use icondata_lu as lucide;
use indexmap::IndexMap;
use leptos::prelude::*;
use tela_core::Subject;
use tela_core::rehearsal::{Rehearsal, Step};

use crate::actions;
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph};

const ROUND: Duration = Duration::from_millis(550);
const MOST_LANES: usize = 30;

#[component]
pub fn Timeline() -> impl IntoView {
    let state = use_state();
    let stage = state.stage;
    let rounds = Memo::new(move |_| stage.rehearsal.read().rounds());
    Effect::new(move || {
        let advance = move || stage.seek(untrack(|| stage.position()) + 1);
        if let Some(Ok(timer)) = stage.is_playing.get().then(|| set_interval_with_handle(advance, ROUND)) {
            on_cleanup(move || timer.clear());
        }
    });
    let place = move || match stage.round.get() {
        Some(0) => "Start".to_owned(),
        Some(round) => format!("Round {round} of {}", rounds.get()),
        None => "End".to_owned(),
    };
    let playing = move || {
        if stage.is_playing.get() {
            (lucide::LuPause, "Pause")
        } else {
            (lucide::LuPlay, "Play")
        }
    };
    view! {
        <section class="timeline pane" aria-label="Timeline" style=("--rounds", move || rounds.get().to_string())>
            <div class="transport">
                <ActionButton action=&actions::STEP_BACK />
                <button
                    class="button"
                    title=move || playing().1
                    aria-label=move || playing().1
                    on:click=move |_| stage.toggle_playing()
                >
                    {move || view! { <Glyph icon=playing().0 /> }}
                </button>
                <ActionButton action=&actions::STEP_ON />
                <output>{place}</output>
            </div>
            <input
                type="range"
                aria-label="Round"
                aria-valuetext=place
                min="0"
                max=move || rounds.get() + 1
                prop:value=move || {
                    rounds.track();
                    stage.position()
                }
                on:input=move |event| stage.seek(event_target_value(&event).parse().unwrap_or_default())
            />
            <div class="lanes scroll" aria-hidden="true">
                {move || lanes(state, &stage.rehearsal.read())}
            </div>
        </section>
    }
}

/// A workflow may run two steps on one node at once, which then takes two lanes.
fn lanes(state: State, rehearsal: &Rehearsal) -> impl IntoView + use<> {
    let mut lanes: IndexMap<(&str, usize), Vec<&Step>> = IndexMap::new();
    for step in &rehearsal.steps {
        let is_free = |key: &(&str, usize)| {
            lanes
                .get(key)
                .and_then(|steps| steps.last())
                .is_none_or(|last| last.round < step.round)
        };
        let key = (0..)
            .map(|lane| (step.host.as_str(), lane))
            .find(is_free)
            .unwrap_or_default();
        lanes.entry(key).or_default().push(step);
    }
    let lane = |((host, _), steps): ((&str, usize), Vec<&Step>)| {
        let turns = steps.chunk_by(|a, b| a.node == b.node && a.round + 1 == b.round);
        view! {
            <span class="label">{host.to_owned()}</span>
            <div class="lane">{turns.map(|steps| turn(state, steps)).collect_view()}</div>
        }
    };
    lanes.into_iter().take(MOST_LANES).map(lane).collect_view()
}

/// A run of steps of one node.
fn turn(state: State, steps: &[&Step]) -> impl IntoView + use<> {
    let (node, first, length) = (steps[0].node.clone(), steps[0].round, steps.len());
    let titles: Vec<String> = steps.iter().map(|step| step.title()).collect();
    let name = StoredValue::new(node.clone());
    view! {
        <span
            class="turn"
            class:failed=steps.iter().any(|step| step.fails)
            class:critical=steps.iter().any(|step| step.is_critical)
            class:selected=move || state.focused() == Some(name.get_value())
            class:ahead=move || state.stage.position() < first
            class:running=move || (first..first + length).contains(&state.stage.position())
            style=format!("--first: {first}; --length: {length}")
            title=format!("{node}: {}", titles.join(", "))
            on:click=move |_| state.reveal(Subject::Node(name.get_value()))
        >
            {node.clone()}
        </span>
    }
}
