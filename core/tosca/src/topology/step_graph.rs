//! The steps of an imperative workflow as a graph (1.3 section 7.3.1.1).
//!
//! A step runs when all that name it under `on_success` have succeeded, or when one that names it under `on_failure`
//! has failed. One that nothing names runs at the start.

use std::collections::{BTreeSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use tela_text::collections::IndexMap;
use tela_yaml::Name;

use crate::ast::{Workflow, WorkflowStep};

/// With more steps than this that have an `on_failure`, contradictions are not looked for, which takes quadratic time.
const MOST_FORKS: usize = 200;

/// Steps go by their position.
pub struct StepGraph<'a> {
    pub steps: IndexMap<&'a Name, &'a WorkflowStep>,
    /// For each step, those that name it under `on_success`.
    pub joins: Vec<Vec<usize>>,
    /// For each step, those that name it under `on_failure`.
    pub rescues: Vec<Vec<usize>>,
    pub successors: Vec<Vec<usize>>,
}

/// Why a step can never run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// It waits for this step, which waits for it.
    Loop(usize),
    /// It needs this step to succeed and to fail.
    Contradiction(usize),
    /// It follows this step, which can never run.
    After(usize),
}

/// Steps, each with whether it has succeeded.
type History = BTreeSet<(usize, bool)>;

impl<'a> StepGraph<'a> {
    pub fn new(workflow: &'a Workflow) -> Self {
        let steps: IndexMap<&Name, &WorkflowStep> = workflow
            .steps
            .iter()
            .filter_map(|step| Some((step.name.as_ref()?, step)))
            .collect();
        let [mut joins, mut rescues, mut successors] = [(); 3].map(|()| vec![Vec::new(); steps.len()]);
        for (from, step) in steps.values().enumerate() {
            for (names, predecessors) in [(&step.on_success, &mut joins), (&step.on_failure, &mut rescues)] {
                for to in names
                    .iter()
                    .filter_map(|name| steps.get_index_of(name))
                    .collect::<BTreeSet<usize>>()
                {
                    predecessors[to].push(from);
                    successors[from].push(to);
                }
            }
        }
        Self {
            steps,
            joins,
            rescues,
            successors,
        }
    }

    pub fn name(&self, step: usize) -> &'a Name {
        self.steps.keys()[step]
    }

    pub fn is_initial(&self, step: usize) -> bool {
        self.joins[step].is_empty() && self.rescues[step].is_empty()
    }

    /// For each step, why it can never run, if it cannot. Of a loop, one step has that as its cause.
    pub fn blocks(&self) -> Vec<Option<Block>> {
        let (histories, contradictions) = self.histories();
        let is_dead = |step: &usize| histories[*step].is_none();
        let dead_before = |step: usize| {
            self.joins[step]
                .iter()
                .chain(&self.rescues[step])
                .copied()
                .filter(is_dead)
        };
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        self.steps.keys().for_each(|_| _ = graph.add_node(()));
        for step in (0..self.steps.len()).filter(is_dead) {
            graph.extend_with_edges(dead_before(step).map(|before| (NodeIndex::new(step), NodeIndex::new(before))));
        }
        let mut blocks = vec![None; self.steps.len()];
        for knot in kosaraju_scc(&graph) {
            let knot: BTreeSet<usize> = knot.into_iter().map(NodeIndex::index).filter(is_dead).collect();
            let is_root = knot
                .iter()
                .flat_map(|&step| dead_before(step))
                .all(|before| knot.contains(&before));
            for &step in &knot {
                blocks[step] = match dead_before(step).next() {
                    Some(before) if is_root && knot.first() == Some(&step) => Some(Block::Loop(before)),
                    Some(before) => Some(Block::After(before)),
                    None => contradictions[step].map(Block::Contradiction),
                };
            }
        }
        blocks
    }

    /// For each step that can run, what must have happened by then; and for each whose join cannot be met, why.
    fn histories(&self) -> (Vec<Option<History>>, Vec<Option<usize>>) {
        let count = self.steps.len();
        let is_fork = |step: usize| !self.steps[step].on_failure.is_empty();
        let is_tracked = (0..count).filter(|&step| is_fork(step)).count() <= MOST_FORKS;
        let (mut histories, mut contradictions): (Vec<Option<History>>, _) = (vec![None; count], vec![None; count]);
        let mut pending: VecDeque<usize> = (0..count).filter(|&step| self.is_initial(step)).collect();
        while let Some(step) = pending.pop_front() {
            let after = |before: usize, has_succeeded: bool| {
                let own = (is_tracked && is_fork(before)).then_some((before, has_succeeded));
                histories[before]
                    .as_ref()
                    .map(|history| history.iter().copied().chain(own).collect::<History>())
            };
            let has_join = !self.joins[step].is_empty() || self.is_initial(step);
            let each: Option<Vec<History>> = self.joins[step].iter().map(|&before| after(before, true)).collect();
            let joined: Option<History> = each
                .filter(|_| has_join)
                .map(|each| each.into_iter().flatten().collect());
            let clash = joined
                .as_ref()
                .and_then(|all| all.iter().find(|&&(fork, how)| all.contains(&(fork, !how))));
            let clash = clash.map(|&(fork, _)| fork);
            let ways = self.rescues[step].iter().filter_map(|&before| after(before, false));
            let history = ways.chain(joined.filter(|_| clash.is_none())).reduce(|a, b| &a & &b);
            // What is certain only shrinks as more ways are found, so this ends.
            let history = history.map(|new| histories[step].as_ref().map_or(new.clone(), |old| old & &new));
            contradictions[step] = clash;
            if history.is_some() && history != histories[step] {
                histories[step] = history;
                pending.extend(&self.successors[step]);
            }
        }
        (histories, contradictions)
    }

    /// A sentence without its subject: "waits for …".
    pub fn explain(&self, step: usize, block: Block) -> String {
        match block {
            Block::Loop(other) if other == step => "waits for itself".to_owned(),
            Block::Loop(other) => format!("waits for `{}`, which comes after it", self.name(other)),
            Block::Contradiction(fork) => format!("needs `{}` both to succeed and to fail", self.name(fork)),
            Block::After(other) => format!("follows `{}`, which can never run", self.name(other)),
        }
    }
}
