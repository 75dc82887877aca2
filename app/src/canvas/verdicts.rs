//! What a rehearsal or a comparison says of each card and line.

use std::collections::{HashMap, HashSet};

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Subject;
use tela_core::diff::Status;
use tela_core::picture::{Point, Rect};
use tela_core::rehearsal::{Fate, Outcome, Rehearsal};

use super::scene::Scene;
use crate::actions::{MARKS, outcome_icon, status_icon};
use crate::state::{Mode, State};
use crate::widgets::{Glyph, MarkButtons};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Verdict {
    pub class: &'static str,
    icon: Icon,
    word: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Verdicts {
    pub cards: HashMap<String, Verdict>,
    /// The CSS classes of lines.
    pub lines: HashMap<Subject, &'static str>,
    /// The cards on the chain of causes of what is selected, if it has one.
    pub causes: HashSet<String>,
    /// The card of what is selected, which may be a part of it.
    pub focus: Option<String>,
}

impl Verdicts {
    pub fn new(state: State) -> Self {
        match state.stage.mode.get() {
            Mode::Design => Self::default(),
            Mode::Rehearse => Self::of_rehearsal(state, &state.stage.rehearsal.read()),
            Mode::Compare => Self::of_diff(state),
        }
    }

    fn of_rehearsal(state: State, rehearsal: &Rehearsal) -> Self {
        let wholes: HashMap<&str, &str> =
            rehearsal.fates.iter().filter_map(|own| Some((&*own.name, own.whole.as_deref()?))).collect();
        let card = |name: &str| {
            std::iter::successors(Some(name), |name| wholes.get(name).copied()).last().unwrap_or(name).to_owned()
        };
        let (position, is_workflow) = (state.stage.position(), state.stage.is_workflow());
        let verdict = |fate: &Fate| match (fate.outcome, fate.change) {
            _ if fate.round >= position => {
                Verdict { class: "waiting", icon: lucide::LuClock, word: "waiting".to_owned() }
            }
            (Outcome::Applied, Some(Status::Added)) => {
                Verdict { class: "applied", icon: lucide::LuPlus, word: "added".to_owned() }
            }
            (Outcome::Applied, _) if is_workflow => {
                Verdict { class: "applied", icon: lucide::LuCheck, word: "done".to_owned() }
            }
            (outcome, _) => {
                Verdict { class: outcome.word(), icon: outcome_icon(outcome), word: outcome.word().to_owned() }
            }
        };
        let outermost = rehearsal.fates.iter().filter(|fate| fate.whole.is_none());
        let mut cards: HashMap<String, Verdict> = outermost.map(|fate| (fate.name.clone(), verdict(fate))).collect();
        for step in rehearsal.steps.iter().filter(|step| step.round == position) {
            let word = if is_workflow { "running".to_owned() } else { step.operation.clone() };
            cards.insert(card(&step.node), Verdict { class: "running", icon: lucide::LuPlay, word });
        }
        let focused = state.focused();
        let chain = focused
            .as_ref()
            .filter(|_| state.stage.round.get().is_none())
            .map(|name| rehearsal.causes(name))
            .unwrap_or_default();
        let pairs: HashSet<[String; 2]> =
            chain.iter().flat_map(|fate| fate.because.iter().map(|cause| [card(&fate.name), card(cause)])).collect();
        let graph = state.shown_graph();
        let on_chain = graph.edges.iter().filter(|edge| {
            let (source, target) = (edge.source.clone(), edge.target.clone());
            !pairs.is_empty()
                && (pairs.contains(&[source.clone(), target.clone()]) || pairs.contains(&[target, source]))
        });
        let class =
            if chain.iter().any(|fate| fate.outcome == Outcome::Failed) { "cause failed" } else { "cause refreshed" };
        let lines = on_chain
            .map(|edge| (Subject::Relationship { source: edge.source.clone(), position: edge.position }, class))
            .collect();
        Self { cards, lines, causes: pairs.into_iter().flatten().collect(), focus: focused.map(|name| card(&name)) }
    }

    fn of_diff(state: State) -> Self {
        let (diff, focused) = (state.stage.diff.get(), state.focused());
        let (mut cards, mut relationships) = (HashMap::new(), HashMap::new());
        for difference in &diff.differences {
            let Some(card) = &difference.outermost else { continue };
            let status = if difference.name == *card { difference.status } else { Status::Changed };
            let verdict = Verdict { class: status.word(), icon: status_icon(status), word: status.word().to_owned() };
            if status != Status::Changed || !cards.contains_key(card) {
                cards.insert(card.clone(), verdict);
            }
            relationships.insert(difference.name.as_str(), difference.status.word());
        }
        let graph = state.shown_graph();
        let lines = graph.edges.iter().filter_map(|edge| {
            let class =
                relationships.get(format!("{} › {} → {}", edge.source, edge.requirement, edge.target).as_str())?;
            Some((Subject::Relationship { source: edge.source.clone(), position: edge.position }, *class))
        });
        Self { cards, lines: lines.collect(), causes: HashSet::new(), focus: focused }
    }
}

/// The word on a card's top left corner, followed by the icons of its marks.
pub(super) fn flag(state: State, name: String, Verdict { icon, word, .. }: Verdict) -> impl IntoView {
    let width = word.chars().count() as f64 * 7.2 + 28.0;
    let meaning = format!("{name}: {word}");
    let marks = move || {
        let scenario = state.stage.scenario.read();
        let own =
            MARKS.iter().filter(|(mark, _)| state.stage.mode.get() == Mode::Rehearse && scenario.has(&name, *mark));
        let badge = |(index, (_, action)): (usize, &(_, &crate::actions::Action))| {
            view! {
                <g class="badge note" transform=format!("translate({} -9)", width + 6.0 + index as f64 * 20.0)>
                    <title>{action.label}</title>
                    <circle class="disc" r="9" />
                    <g transform="scale(0.7) translate(-8 -8)">
                        <Glyph icon=action.icon />
                    </g>
                </g>
            }
        };
        own.enumerate().map(badge).collect_view()
    };
    view! {
        <g class="flag" role="img" aria-label=meaning>
            <rect x="-6" y="-18" width=width height="18" rx="9" />
            <g transform="translate(0 -15) scale(0.75)">
                <Glyph icon />
            </g>
            <text x="15" y="-5">
                {word}
            </text>
        </g>
        {marks}
    }
}

/// The buttons that mark the selected card, below it.
pub(super) fn mark_bar(scene: Scene) -> impl IntoView {
    let state = scene.state;
    let rect = Memo::new(move |_| {
        let name = state.focused().filter(|_| state.stage.mode.get() == Mode::Rehearse)?;
        scene.picture.read().card(&name).map(|card| card.rect)
    });
    let bar = move |rect: Rect| {
        let style = move || {
            let at = state.screen.camera.get().to_screen(Point::new(rect.max.x, rect.centre().y));
            format!("left: {}px; top: {}px", at.x + 8.0, at.y)
        };
        view! {
            <div class="mark-bar" style=style>
                <MarkButtons />
            </div>
        }
    };
    move || rect.get().map(bar)
}
