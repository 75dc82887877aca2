//! Works out what a rehearsal or a comparison says of each card and each line on the canvas.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::Get;
use tela_core::diagram::{Appearance, Element, Graph, Images, StatusLabel};
use tela_core::diff::{ChangeStatus, Diff, DiffItem, Difference};
use tela_core::rehearsal::{NodeOutcome, Outcome, Rehearsal, Scenario};
use tela_core::resolved::DefinitionKind;

use super::service;
use crate::icons::{MARK_STYLES, outcome_icon, status_icon};
use crate::stores::canvas::CanvasStore;
use crate::stores::comparison::{ComparisonStore, OurSide};
use crate::stores::diagram::{DiagramStore, edge_element};
use crate::stores::document::DocumentStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::rehearsal::RehearsalStore;
use crate::stores::selection::SelectionStore;

service! {
    /// Gathers the [`Annotations`] of the current mode from the stores.
    pub struct Annotator {
        document: DocumentStore,
        mode: ModeStore,
        rehearsal: RehearsalStore,
        comparison: ComparisonStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        canvas: CanvasStore,
    }
}

impl Annotator {
    pub fn annotations(&self) -> Annotations {
        Annotations {
            images: self.canvas.images.get(),
            ..self.annotations_of_mode()
        }
    }

    fn annotations_of_mode(&self) -> Annotations {
        match self.mode.get() {
            Mode::Design => Annotations::default(),
            Mode::Rehearse => {
                let playback = RehearsalView {
                    round: self.rehearsal.round(),
                    is_workflow: self.rehearsal.shows_workflow(),
                    selected: self.selection.single_card(),
                };
                Annotations {
                    scenario: self.rehearsal.scenario(),
                    ..Annotations::of_rehearsal(&self.rehearsal.result(), &playback, &self.diagram.graph())
                }
            }
            Mode::Compare => {
                let (diff, our_side) = (self.comparison.diff(), self.comparison.our_side());
                Annotations {
                    selected_card: self.selection.single_node(),
                    ..Annotations::of_diff(&diff, our_side, &self.document.entry(), &self.diagram.graph())
                }
            }
        }
    }
}

/// How the user is looking at a rehearsal.
struct RehearsalView {
    /// The round that is running, or `None` at the end.
    round: Option<usize>,
    is_workflow: bool,
    /// The selected node, part or step.
    selected: Option<String>,
}

/// What is said of one card.
#[derive(Clone, Debug, PartialEq)]
enum CardState {
    /// Its round is still to come.
    Waiting,
    /// It is running this operation, or with `None` it is a running step of a workflow.
    Running(Option<String>),
    /// An update has deployed it for the first time.
    Added,
    /// It is a step of a workflow that has succeeded.
    StepDone,
    Finished(Outcome),
    Differs(ChangeStatus),
}

impl CardState {
    fn of_outcome(outcome: &NodeOutcome, view: &RehearsalView) -> Self {
        match (outcome.outcome, outcome.change) {
            _ if view.round.is_some_and(|round| outcome.round >= round) => Self::Waiting,
            (Outcome::Applied, Some(ChangeStatus::Added)) => Self::Added,
            (Outcome::Applied, _) if view.is_workflow => Self::StepDone,
            (outcome, _) => Self::Finished(outcome),
        }
    }

    fn css_class(&self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running(_) => "running",
            Self::Added | Self::StepDone => Outcome::Applied.word(),
            Self::Finished(outcome) => outcome.word(),
            Self::Differs(status) => status.word(),
        }
    }

    fn label(&self) -> &str {
        match self {
            Self::Running(Some(operation)) => operation,
            Self::Added => "added",
            Self::StepDone => "done",
            _ => self.css_class(),
        }
    }

    fn icon(&self) -> Icon {
        match self {
            Self::Waiting => lucide::LuClock,
            Self::Running(_) => lucide::LuPlay,
            Self::Added => lucide::LuPlus,
            Self::StepDone => lucide::LuCheck,
            Self::Finished(outcome) => outcome_icon(*outcome),
            Self::Differs(status) => status_icon(*status),
        }
    }
}

/// What is said of one line.
#[derive(Clone, Copy, Debug, PartialEq)]
enum LineState {
    /// It is on the chain of causes of the selected node, and something on that chain fails.
    CauseOfFailure,
    /// It is on a chain of causes on which nothing fails.
    CauseOfRefresh,
    Differs(ChangeStatus),
}

impl LineState {
    fn css_classes(self) -> &'static str {
        match self {
            Self::CauseOfFailure => "cause failed",
            Self::CauseOfRefresh => "cause refreshed",
            Self::Differs(status) => status.word(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    /// By the name of the node.
    cards: HashMap<String, CardState>,
    lines: HashMap<Element, LineState>,
    /// The cards on the chain of causes of the selected node, if it has one.
    pub causes: HashSet<String>,
    /// The card of the selected node. If a part of an abstract node is selected, it is the card of that node.
    pub selected_card: Option<String>,
    /// The marks to show on the cards.
    scenario: Scenario,
    images: Images,
}

impl Annotations {
    fn of_rehearsal(rehearsal: &Rehearsal, view: &RehearsalView, graph: &Graph) -> Self {
        // A part of an abstract node has no card, and shows on that of the outermost node around it.
        let outcomes = &rehearsal.node_outcomes;
        let wholes: HashMap<&str, &str> = outcomes
            .iter()
            .filter_map(|outcome| Some((outcome.name.as_str(), outcome.abstract_node.as_deref()?)))
            .collect();
        let card_of = |name: &str| {
            let outwards = std::iter::successors(Some(name), |name| wholes.get(name).copied());
            outwards.last().unwrap_or(name).to_owned()
        };

        let mut annotations = Self {
            selected_card: view.selected.as_deref().map(card_of),
            ..Self::default()
        };
        for outcome in outcomes.iter().filter(|outcome| outcome.abstract_node.is_none()) {
            annotations
                .cards
                .insert(outcome.name.clone(), CardState::of_outcome(outcome, view));
        }
        for step in rehearsal.steps.iter().filter(|step| Some(step.round) == view.round) {
            let operation = (!view.is_workflow).then(|| step.operation.clone());
            annotations
                .cards
                .insert(card_of(&step.node), CardState::Running(operation));
        }
        if let (Some(selected), None) = (&view.selected, view.round) {
            annotations.add_chain_of_causes(&rehearsal.causes(selected), card_of, graph);
        }
        annotations
    }

    fn add_chain_of_causes(&mut self, chain: &[&NodeOutcome], card_of: impl Fn(&str) -> String, graph: &Graph) {
        let mut links = HashSet::new();
        for outcome in chain {
            links.extend(
                outcome
                    .caused_by
                    .iter()
                    .map(|cause| [card_of(&outcome.name), card_of(cause)]),
            );
        }
        if links.is_empty() {
            return;
        }

        let has_failure = chain.iter().any(|outcome| outcome.outcome == Outcome::Failed);
        let state = if has_failure {
            LineState::CauseOfFailure
        } else {
            LineState::CauseOfRefresh
        };
        let is_link = |from: &String, to: &String| links.contains(&[from.clone(), to.clone()]);
        for edge in &graph.edges {
            if is_link(&edge.source, &edge.target) || is_link(&edge.target, &edge.source) {
                self.lines.insert(edge_element(edge), state);
            }
        }
        self.causes = links.into_iter().flatten().collect();
    }

    fn of_diff(diff: &Diff, our_side: OurSide, open_file: &str, graph: &Graph) -> Self {
        let is_in_open_file =
            |difference: &&Difference| our_side.file(difference).is_some_and(|path| path == open_file);
        let differences: Vec<&Difference> = diff.differences.iter().filter(is_in_open_file).collect();

        // A difference has the names of the newer version, and the canvas has those of ours.
        let of_nodes = differences
            .iter()
            .filter(|difference| difference.item == DiffItem::Definition(DefinitionKind::Node));
        let our_names: HashMap<&str, &str> = of_nodes
            .map(|difference| (difference.name.as_str(), our_side.name(difference)))
            .collect();
        let card_of = |name: &str| our_names.get(name).copied().unwrap_or(name).to_owned();

        let mut annotations = Self::default();
        for node in &diff.affected_nodes {
            annotations
                .cards
                .insert(card_of(node), CardState::Differs(ChangeStatus::Changed));
        }
        let mut relationships = HashMap::new();
        for difference in differences {
            match &difference.item {
                DiffItem::Definition(DefinitionKind::Node) => {
                    annotations
                        .cards
                        .insert(card_of(&difference.name), CardState::Differs(difference.status));
                }
                DiffItem::Relationship {
                    source,
                    requirement,
                    target,
                } => {
                    annotations
                        .cards
                        .entry(card_of(source))
                        .or_insert(CardState::Differs(ChangeStatus::Changed));
                    if let Some(target) = target {
                        relationships.insert(
                            [card_of(source), requirement.clone(), card_of(target)],
                            difference.status,
                        );
                    }
                }
                _ => {}
            }
        }
        for edge in &graph.edges {
            let key = [edge.source.clone(), edge.requirement.clone(), edge.target.clone()];
            if let Some(&status) = relationships.get(&key) {
                annotations.lines.insert(edge_element(edge), LineState::Differs(status));
            }
        }
        annotations
    }

    /// The CSS class that gives a card its colour.
    pub fn card_class(&self, node: &str) -> Option<&'static str> {
        self.cards.get(node).map(CardState::css_class)
    }
}

impl Appearance for Annotations {
    fn classes(&self, element: &Element) -> String {
        let classes = match element {
            Element::Node(name) => self.card_class(name).map(|class| format!("judged {class}")),
            _ => self.lines.get(element).map(|state| state.css_classes().to_owned()),
        };
        classes.unwrap_or_default()
    }

    fn image(&self, path: &str) -> Option<Arc<str>> {
        self.images.image(path)
    }

    fn status(&self, node: &str) -> Option<StatusLabel> {
        let state = self.cards.get(node)?;
        let marks = MARK_STYLES
            .iter()
            .filter(|style| self.scenario.has_mark(node, style.mark));
        Some(StatusLabel {
            word: state.label().to_owned(),
            icon: state.icon().data,
            badges: marks.map(|style| (style.icon.data, style.label)).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use tela_core::diff::Revision;
    use tela_core::rehearsal::Mark;

    use super::*;
    use crate::testing::{SERVICE, analysis, design, graph, relationship};

    #[test]
    fn a_failure_shows_on_the_chain_of_causes_once_the_rehearsal_has_ended() {
        let mut scenario = Scenario::default();
        scenario.marks.insert(("vm".to_owned(), Mark::Failing));
        let analysis = analysis(SERVICE);
        let rehearsal = analysis.rehearse(&scenario, None);
        let at_round = |round| {
            let view = RehearsalView {
                round,
                is_workflow: false,
                selected: Some("web".to_owned()),
            };
            Annotations::of_rehearsal(&rehearsal, &view, &graph(SERVICE))
        };

        assert_eq!(at_round(Some(0)).cards["web"], CardState::Waiting);
        assert!(at_round(Some(0)).lines.is_empty());
        assert_eq!(at_round(None).cards["web"], CardState::Finished(Outcome::Skipped));
        assert_eq!(
            at_round(None).lines[&relationship("web").element().unwrap()],
            LineState::CauseOfFailure
        );
    }

    #[test]
    fn a_difference_shows_on_the_card_that_has_our_name() {
        let newer_text = SERVICE
            .replace("spare", "extra")
            .replace("- host: vm", "- host: vm\n        - dependency: vm");
        let [older, newer] = [SERVICE, &newer_text].map(|text| design(&[("main.yaml", text)]));
        let diff = Revision::of_design(&newer).diff(&Revision::of_design(&older));

        let on_newer = Annotations::of_diff(&diff, OurSide::Newer, "main.yaml", &graph(&newer_text));
        assert_eq!(on_newer.cards["extra"], CardState::Differs(ChangeStatus::Renamed));
        assert_eq!(
            on_newer.lines.values().collect::<Vec<_>>(),
            [&LineState::Differs(ChangeStatus::Added)]
        );
        let on_older = Annotations::of_diff(&diff, OurSide::Older, "main.yaml", &graph(SERVICE));
        assert_eq!(on_older.cards["spare"], CardState::Differs(ChangeStatus::Renamed));
    }
}
