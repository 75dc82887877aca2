//! Puts steps into rounds. A step runs as soon as all before it have and its host is free, and of those that wait for
//! one host, the one with the longest chain after it goes first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::outcomes::Verdict;
use crate::units::{UnitId, Units};
use crate::weaving::weave;
use crate::{NodeOutcome, Step};

/// A step, or a gate that takes no time. All that it comes after has a lower position.
struct Job {
    step: Option<Step>,
    after: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Schedule(Vec<Job>);

/// The outcome of a node, with the gate at which its round will be known.
pub(super) type Pending = (NodeOutcome, usize);

impl Schedule {
    /// Adds the turns of some units, after all that is there.
    pub fn add(&mut self, units: &Units, verdicts: &[Verdict]) -> Vec<Pending> {
        let start = self.push(None, (0..self.0.len()).collect());
        let mut ends = vec![None; units.all.len()];
        units
            .outermost
            .iter()
            .for_each(|&id| self.add_turn(units, verdicts, id, start, &mut ends));
        let name = |id: UnitId| units.all[id].name.to_owned();
        let node_outcome = |(id, verdict): (UnitId, &Verdict)| {
            let because: BTreeSet<String> = verdict.because.iter().copied().map(name).collect();
            let node_outcome = NodeOutcome {
                name: name(id),
                whole: units.all[id].whole.map(name),
                outcome: verdict.outcome,
                reason: verdict.reason.clone(),
                because: because.into_iter().collect(),
                change: verdict.change,
                round: 0,
            };
            (node_outcome, ends[id].unwrap_or(start))
        };
        verdicts.iter().enumerate().map(node_outcome).collect()
    }

    fn push(&mut self, step: Option<Step>, after: Vec<usize>) -> usize {
        self.0.push(Job { step, after });
        self.0.len() - 1
    }

    /// The steps of an abstract node come after its parts, or in a removal before them.
    fn add_turn(&mut self, units: &Units, verdicts: &[Verdict], id: UnitId, start: usize, ends: &mut [Option<usize>]) {
        let unit = &units.all[id];
        let mut last = self.push(
            None,
            unit.waits_for
                .iter()
                .filter_map(|&other| ends[other])
                .chain([start])
                .collect(),
        );
        for is_own in [units.is_removal, !units.is_removal] {
            if is_own {
                last = weave(units, id, &verdicts[id])
                    .into_iter()
                    .fold(last, |last, step| self.push(Some(step), vec![last]));
            } else if !unit.parts.is_empty() {
                unit.parts
                    .iter()
                    .for_each(|&part| self.add_turn(units, verdicts, part, last, ends));
                last = self.push(None, unit.parts.iter().filter_map(|&part| ends[part]).collect());
            }
        }
        ends[id] = Some(last);
    }

    pub fn run(self, node_outcomes: Vec<Pending>) -> (Vec<NodeOutcome>, Vec<Step>) {
        let mut next = vec![Vec::new(); self.0.len()];
        for (position, job) in self.0.iter().enumerate() {
            job.after.iter().for_each(|&before| next[before].push(position));
        }
        let chains = self.chains(&next);
        let rounds = self.rounds(&next, &chains);
        let mut jobs = self.0;
        let mut critical = (!jobs.is_empty()).then_some(0);
        while let Some(position) = critical {
            jobs[position].step.iter_mut().for_each(|step| step.is_critical = true);
            critical = next[position].iter().copied().min_by_key(|&other| &chains[other]);
        }
        let timed = jobs
            .into_iter()
            .zip(&rounds)
            .filter_map(|(job, &round)| Some(Step { round, ..job.step? }));
        let mut steps: Vec<Step> = timed.collect();
        steps.sort_by(|a, b| (a.round, &a.host).cmp(&(b.round, &b.host)));
        (
            node_outcomes
                .into_iter()
                .map(|(node_outcome, gate)| NodeOutcome {
                    round: rounds[gate],
                    ..node_outcome
                })
                .collect(),
            steps,
        )
    }

    /// For each job, the number of steps in the longest chain from it, and the node of the first of them. That sorts the
    /// most urgent first, whatever the order of the file.
    fn chains(&self, next: &[Vec<usize>]) -> Vec<Chain> {
        let mut chains = vec![Chain::default(); self.0.len()];
        for (position, job) in self.0.iter().enumerate().rev() {
            let (Reverse(length), node) = next[position]
                .iter()
                .map(|&other| &chains[other])
                .min()
                .cloned()
                .unwrap_or_default();
            chains[position] = job
                .step
                .as_ref()
                .map_or((Reverse(length), node), |step| (Reverse(length + 1), step.node.clone()));
        }
        chains
    }

    /// For each job, the round at whose end it is done. A node that has begun on a host goes on before another begins.
    fn rounds(&self, next: &[Vec<usize>], chains: &[Chain]) -> Vec<usize> {
        let mut waiting: Vec<usize> = self.0.iter().map(|job| job.after.len()).collect();
        let (mut rounds, mut round) = (vec![0; self.0.len()], 0);
        let mut queues: BTreeMap<&str, BTreeSet<(bool, &Chain, usize)>> = BTreeMap::new();
        let mut done = Vec::from_iter((!self.0.is_empty()).then_some(0));
        while !done.is_empty() {
            while let Some(position) = done.pop() {
                rounds[position] = round;
                for &other in &next[position] {
                    waiting[other] -= 1;
                    let node = |job: usize| self.0[job].step.as_ref().map(|step| &step.node);
                    match &self.0[other].step {
                        _ if waiting[other] > 0 => {}
                        Some(step) => {
                            _ = queues.entry(&step.host).or_default().insert((
                                node(position) != node(other),
                                &chains[other],
                                other,
                            ))
                        }
                        None => done.push(other),
                    }
                }
            }
            round += 1;
            done.extend(
                queues
                    .values_mut()
                    .filter_map(BTreeSet::pop_first)
                    .map(|(.., position)| position),
            );
            queues.retain(|_, queue| !queue.is_empty());
        }
        rounds
    }
}

type Chain = (Reverse<usize>, String);
