//! What a rehearsal or a comparison says of each card and line.

use std::collections::{HashMap, HashSet};

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Subject;
use tela_core::diff::{Difference, Item, Status};
use tela_core::picture::{Flag, Looks};
use tela_core::rehearsal::{NodeOutcome, Outcome, Rehearsal, Scenario};
use tela_core::resolved::Section;

use super::{ComparedSides, Mode, State};
use crate::actions::{MARKS, outcome_icon, status_icon};

#[derive(Clone, Debug, PartialEq)]
struct Verdict {
    class: &'static str,
    icon: Icon,
    word: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdicts {
    cards: HashMap<String, Verdict>,
    /// The CSS classes of lines.
    lines: HashMap<Subject, &'static str>,
    /// The cards on the chain of causes of what is selected, if it has one.
    pub causes: HashSet<String>,
    /// The card of what is selected, which may be a part of it.
    pub focus: Option<String>,
    scenario: Scenario,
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
        let wholes: HashMap<&str, &str> = rehearsal
            .node_outcomes
            .iter()
            .filter_map(|outcome| Some((&*outcome.name, outcome.whole.as_deref()?)))
            .collect();
        let card = |name: &str| {
            std::iter::successors(Some(name), |name| wholes.get(name).copied())
                .last()
                .unwrap_or(name)
                .to_owned()
        };
        let (position, is_workflow) = (state.stage.position(), state.stage.is_workflow());
        let verdict = |node_outcome: &NodeOutcome| match (node_outcome.outcome, node_outcome.change) {
            _ if node_outcome.round >= position => Verdict {
                class: "waiting",
                icon: lucide::LuClock,
                word: "waiting".to_owned(),
            },
            (Outcome::Applied, Some(Status::Added)) => Verdict {
                class: "applied",
                icon: lucide::LuPlus,
                word: "added".to_owned(),
            },
            (Outcome::Applied, _) if is_workflow => Verdict {
                class: "applied",
                icon: lucide::LuCheck,
                word: "done".to_owned(),
            },
            (outcome, _) => Verdict {
                class: outcome.word(),
                icon: outcome_icon(outcome),
                word: outcome.word().to_owned(),
            },
        };
        let outermost = rehearsal
            .node_outcomes
            .iter()
            .filter(|node_outcome| node_outcome.whole.is_none());
        let mut cards: HashMap<String, Verdict> = outermost
            .map(|node_outcome| (node_outcome.name.clone(), verdict(node_outcome)))
            .collect();
        for step in rehearsal.steps.iter().filter(|step| step.round == position) {
            let word = if is_workflow {
                "running".to_owned()
            } else {
                step.operation.clone()
            };
            cards.insert(
                card(&step.node),
                Verdict {
                    class: "running",
                    icon: lucide::LuPlay,
                    word,
                },
            );
        }
        let focused = state.focused();
        let chain = focused
            .as_ref()
            .filter(|_| state.stage.round.get().is_none())
            .map(|name| rehearsal.causes(name))
            .unwrap_or_default();
        let pairs: HashSet<[String; 2]> = chain
            .iter()
            .flat_map(|node_outcome| {
                node_outcome
                    .because
                    .iter()
                    .map(|cause| [card(&node_outcome.name), card(cause)])
            })
            .collect();
        let graph = state.shown_graph();
        let on_chain = graph.edges.iter().filter(|edge| {
            let (source, target) = (edge.source.clone(), edge.target.clone());
            !pairs.is_empty()
                && (pairs.contains(&[source.clone(), target.clone()]) || pairs.contains(&[target, source]))
        });
        let class = if chain.iter().any(|node_outcome| node_outcome.outcome == Outcome::Failed) {
            "cause failed"
        } else {
            "cause refreshed"
        };
        let lines = on_chain
            .map(|edge| {
                (
                    Subject::Relationship {
                        source: edge.source.clone(),
                        position: edge.position,
                    },
                    class,
                )
            })
            .collect();
        Self {
            cards,
            lines,
            causes: pairs.into_iter().flatten().collect(),
            focus: focused.map(|name| card(&name)),
            scenario: state.stage.scenario.get(),
        }
    }

    fn of_diff(state: State) -> Self {
        let (diff, entry) = (state.stage.diff.get(), state.entry());
        let sides = ComparedSides::new(state);
        let of_open_file = Vec::from_iter(
            diff.differences
                .iter()
                .filter(|difference| sides.our_file(difference) == Some(&entry)),
        );
        // A difference has the names of the newer version, and the canvas those of ours.
        let our_names: HashMap<&str, &str> = of_open_file
            .iter()
            .filter(|difference| difference.item == Item::Definition(Section::Node))
            .map(|difference| (difference.name.as_str(), sides.our_name(difference)))
            .collect();
        let card = |name: &str| our_names.get(name).map_or(name, |name| name).to_owned();

        let mut statuses: HashMap<String, Status> = diff
            .affected_nodes
            .iter()
            .map(|node| (card(node), Status::Changed))
            .collect();
        let mut relationships = HashMap::new();
        for Difference { item, name, status, .. } in of_open_file {
            match item {
                Item::Definition(Section::Node) => _ = statuses.insert(card(name), *status),
                Item::Relationship {
                    source,
                    requirement,
                    target,
                } => {
                    statuses.entry(card(source)).or_insert(Status::Changed);
                    relationships.insert(
                        (card(source), requirement.clone(), target.as_deref().map(card)),
                        *status,
                    );
                }
                _ => {}
            }
        }
        let verdict = |status: Status| Verdict {
            class: status.word(),
            icon: status_icon(status),
            word: status.word().to_owned(),
        };
        let cards = statuses.into_iter().map(|(card, status)| (card, verdict(status)));
        let graph = state.shown_graph();
        let lines = graph.edges.iter().filter_map(|edge| {
            let status =
                relationships.get(&(edge.source.clone(), edge.requirement.clone(), Some(edge.target.clone())))?;
            Some((
                Subject::Relationship {
                    source: edge.source.clone(),
                    position: edge.position,
                },
                status.word(),
            ))
        });
        Self {
            cards: cards.collect(),
            lines: lines.collect(),
            focus: state.focused(),
            ..Self::default()
        }
    }
}

impl Verdicts {
    pub fn class_of(&self, node: &str) -> Option<&'static str> {
        self.cards.get(node).map(|verdict| verdict.class)
    }
}

impl Looks for Verdicts {
    fn classes(&self, subject: &Subject) -> String {
        match subject {
            Subject::Node(name) => self.class_of(name).map(|class| format!("judged {class}")),
            _ => self.lines.get(subject).map(|&class| class.to_owned()),
        }
        .unwrap_or_default()
    }

    fn flag(&self, node: &str) -> Option<Flag> {
        let Verdict { icon, word, .. } = self.cards.get(node)?;
        let marks = MARKS
            .iter()
            .filter(|(mark, _)| self.scenario.has(node, *mark))
            .map(|(_, action)| (action.icon.data, action.label));
        Some(Flag {
            word: word.clone(),
            icon: icon.data,
            marks: marks.collect(),
        })
    }
}
