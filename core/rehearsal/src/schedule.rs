//! Puts the steps of all nodes into rounds.
//!
//! A step runs as soon as the steps before it are done and its host is free. If several steps wait for one host, the
//! one with the longest chain of steps after it goes first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::graph::{Direction, GraphIndex, NodeGraph};
use crate::lifecycle::steps_for_node;
use crate::outcomes::Decision;
use crate::{NodeOutcome, PlanStep, Rehearsal};

/// A position in [`Schedule::jobs`].
type JobIndex = usize;

/// The first barrier, which every other job comes after.
const FIRST_JOB: JobIndex = 0;

/// A step, or a *barrier*, which takes no time and only waits for other jobs.
struct Job {
    /// A barrier has no step.
    step: Option<PlanStep>,
    /// The jobs that must be done first. All of them have a lower index.
    predecessors: Vec<JobIndex>,
}

/// The steps that are to run, with the order that they must keep.
#[derive(Default)]
pub(crate) struct Schedule {
    jobs: Vec<Job>,
}

/// The outcome of a node, whose round is not known until the schedule is finished.
pub(crate) struct PendingOutcome {
    pub outcome: NodeOutcome,
    last_job: JobIndex,
}

/// How urgent a job is. The most urgent sorts first, whatever the order of the nodes in the file.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    /// The number of steps in the longest chain that starts with the job.
    chain_length: Reverse<usize>,
    /// The node of the first step in that chain, to break ties.
    node: String,
}

/// A step that waits only for its host. The one that sorts first runs next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ReadyStep<'p> {
    /// A node that has begun on a host goes on before another one begins.
    begins_another_node: bool,
    priority: &'p Priority,
    job: JobIndex,
}

impl Schedule {
    /// Adds the steps for all the nodes of a graph, to run after everything that has been added before. Returns the
    /// outcomes of those nodes.
    pub fn add_nodes(&mut self, graph: &NodeGraph, decisions: &[Decision]) -> Vec<PendingOutcome> {
        let start = self.add_barrier((0..self.jobs.len()).collect());
        let mut builder = JobBuilder {
            schedule: self,
            graph,
            decisions,
            last_jobs: vec![None; graph.nodes.len()],
        };
        for &index in &graph.top_level {
            builder.add_node(index, start);
        }

        let pending = |index: GraphIndex| PendingOutcome {
            outcome: node_outcome(graph, index, &decisions[index]),
            last_job: builder.last_jobs[index].unwrap_or(start),
        };
        (0..decisions.len()).map(pending).collect()
    }

    fn add_barrier(&mut self, predecessors: Vec<JobIndex>) -> JobIndex {
        self.jobs.push(Job {
            step: None,
            predecessors,
        });
        self.jobs.len() - 1
    }

    fn add_step(&mut self, step: PlanStep, predecessor: JobIndex) -> JobIndex {
        self.jobs.push(Job {
            step: Some(step),
            predecessors: vec![predecessor],
        });
        self.jobs.len() - 1
    }

    /// Gives each step and each outcome its round. The result has no cycles and no notes yet.
    pub fn finish(mut self, pending_outcomes: Vec<PendingOutcome>) -> Rehearsal {
        let successors = self.successors();
        let priorities = self.priorities(&successors);
        let rounds = self.rounds(&successors, &priorities);
        self.mark_critical_path(&successors, &priorities);

        let mut steps = Vec::new();
        for (job, &round) in self.jobs.into_iter().zip(&rounds) {
            steps.extend(job.step.map(|step| PlanStep { round, ..step }));
        }
        steps.sort_by(|a, b| (a.round, &a.host).cmp(&(b.round, &b.host)));

        let with_round = |pending: PendingOutcome| NodeOutcome {
            round: rounds[pending.last_job],
            ..pending.outcome
        };
        Rehearsal {
            node_outcomes: pending_outcomes.into_iter().map(with_round).collect(),
            steps,
            ..Rehearsal::default()
        }
    }

    fn first_job(&self) -> Option<JobIndex> {
        (!self.jobs.is_empty()).then_some(FIRST_JOB)
    }

    /// For each job, the jobs that wait for it.
    fn successors(&self) -> Vec<Vec<JobIndex>> {
        let mut successors = vec![Vec::new(); self.jobs.len()];
        for (index, job) in self.jobs.iter().enumerate() {
            for &predecessor in &job.predecessors {
                successors[predecessor].push(index);
            }
        }
        successors
    }

    fn priorities(&self, successors: &[Vec<JobIndex>]) -> Vec<Priority> {
        let mut priorities = vec![Priority::default(); self.jobs.len()];
        for (index, job) in self.jobs.iter().enumerate().rev() {
            let most_urgent = successors[index].iter().map(|&successor| &priorities[successor]).min();
            let mut priority = most_urgent.cloned().unwrap_or_default();
            if let Some(step) = &job.step {
                priority.chain_length.0 += 1;
                priority.node.clone_from(&step.node);
            }
            priorities[index] = priority;
        }
        priorities
    }

    /// For each job, the round at whose end it is done.
    fn rounds(&self, successors: &[Vec<JobIndex>], priorities: &[Priority]) -> Vec<usize> {
        let mut unfinished_predecessors: Vec<usize> = self.jobs.iter().map(|job| job.predecessors.len()).collect();
        let mut queues_by_host: BTreeMap<&str, BTreeSet<ReadyStep>> = BTreeMap::new();
        let mut rounds = vec![0; self.jobs.len()];
        let mut round = 0;

        let mut finished: Vec<JobIndex> = self.first_job().into_iter().collect();
        while !finished.is_empty() {
            // Release the jobs that waited for those of this round. A barrier is finished at once.
            while let Some(index) = finished.pop() {
                rounds[index] = round;
                let finished_node = self.jobs[index].step.as_ref().map(|step| &step.node);
                for &job in &successors[index] {
                    unfinished_predecessors[job] -= 1;
                    if unfinished_predecessors[job] > 0 {
                        continue;
                    }
                    let Some(step) = &self.jobs[job].step else {
                        finished.push(job);
                        continue;
                    };
                    let ready = ReadyStep {
                        begins_another_node: finished_node != Some(&step.node),
                        priority: &priorities[job],
                        job,
                    };
                    queues_by_host.entry(&step.host).or_default().insert(ready);
                }
            }

            // In the next round, each host runs one step.
            round += 1;
            for queue in queues_by_host.values_mut() {
                finished.extend(queue.pop_first().map(|ready| ready.job));
            }
            queues_by_host.retain(|_, queue| !queue.is_empty());
        }
        rounds
    }

    fn mark_critical_path(&mut self, successors: &[Vec<JobIndex>], priorities: &[Priority]) {
        let mut next = self.first_job();
        while let Some(index) = next {
            if let Some(step) = &mut self.jobs[index].step {
                step.is_critical = true;
            }
            next = successors[index]
                .iter()
                .copied()
                .min_by_key(|&successor| &priorities[successor]);
        }
    }
}

/// Adds the jobs for the nodes of one graph to a schedule.
struct JobBuilder<'b> {
    schedule: &'b mut Schedule,
    graph: &'b NodeGraph<'b>,
    decisions: &'b [Decision],
    /// The last job of each node that has been added.
    last_jobs: Vec<Option<JobIndex>>,
}

impl JobBuilder<'_> {
    /// Adds the jobs of a node, after `start` and after the nodes that it waits for. The steps of an abstract node come
    /// after those of its inner nodes, or in a removal before them.
    fn add_node(&mut self, index: GraphIndex, start: JobIndex) {
        let mut predecessors = self.last_jobs_of(&self.graph.nodes[index].waits_for);
        predecessors.push(start);
        let ready = self.schedule.add_barrier(predecessors);

        let last_job = match self.graph.direction {
            Direction::DependenciesFirst => {
                let after_inner_nodes = self.add_inner_nodes(index, ready);
                self.add_steps(index, after_inner_nodes)
            }
            Direction::DependentsFirst => {
                let after_steps = self.add_steps(index, ready);
                self.add_inner_nodes(index, after_steps)
            }
        };
        self.last_jobs[index] = Some(last_job);
    }

    /// Returns the last job that was added, or `start` if the node has no steps.
    fn add_steps(&mut self, index: GraphIndex, start: JobIndex) -> JobIndex {
        let mut last_job = start;
        for step in steps_for_node(self.graph, index, &self.decisions[index]) {
            last_job = self.schedule.add_step(step, last_job);
        }
        last_job
    }

    /// Returns a barrier after all the inner nodes, or `start` if there are none.
    fn add_inner_nodes(&mut self, index: GraphIndex, start: JobIndex) -> JobIndex {
        let inner_nodes = &self.graph.nodes[index].inner_nodes;
        if inner_nodes.is_empty() {
            return start;
        }
        for &inner in inner_nodes {
            self.add_node(inner, start);
        }
        self.schedule.add_barrier(self.last_jobs_of(inner_nodes))
    }

    /// In a cycle, some of the nodes have not been added yet. They are left out.
    fn last_jobs_of(&self, nodes: &[GraphIndex]) -> Vec<JobIndex> {
        nodes.iter().filter_map(|&index| self.last_jobs[index]).collect()
    }
}

fn node_outcome(graph: &NodeGraph, index: GraphIndex, decision: &Decision) -> NodeOutcome {
    let name = |index: GraphIndex| graph.nodes[index].name.to_owned();
    let causes: BTreeSet<String> = decision.causes.iter().copied().map(name).collect();
    NodeOutcome {
        name: name(index),
        abstract_node: graph.nodes[index].parent.map(name),
        outcome: decision.outcome,
        reason: decision.reason.clone(),
        caused_by: causes.into_iter().collect(),
        change: decision.change,
        round: 0,
    }
}
