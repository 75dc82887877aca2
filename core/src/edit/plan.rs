//! Writes the plan of a rehearsal into the file, as an imperative workflow.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::editor::{Done, Editor, free_name, invalid};
use crate::grammar::Version;
use crate::rehearsal::{self, Course, Step};
use crate::tables::IndexSet;
use crate::yaml::Value;

/// Each operation of the standard lifecycle, with the states of its node during it and after it (1.3 section 5.8.4.4).
const STATES: [(&str, &str, &str); 5] = [
    ("create", "creating", "created"),
    ("configure", "configuring", "configured"),
    ("start", "starting", "started"),
    ("stop", "stopping", "configured"),
    ("delete", "deleting", "initial"),
];

impl Editor<'_> {
    pub fn write_plan(&mut self, is_removal: bool) -> Done {
        let (course, stem) = if is_removal { (Course::Removal, "undeploy") } else { (Course::Deployment, "deploy") };
        let plan = rehearsal::plan(self.facts, course);
        match () {
            () if self.facts.entry_version() < Version::V1_1 => return invalid("workflows need TOSCA 1.1 or later"),
            () if !plan.cycles.is_empty() => return invalid("there is no plan while nodes wait for each other"),
            () if plan.steps.is_empty() => return invalid("there are no nodes to plan for"),
            () => {}
        }
        // A step names a requirement, and so stands for all of its relationships.
        let mut seen = HashSet::new();
        let mut steps = plan.steps;
        steps.retain(|step| {
            step.relationship.is_none() || seen.insert((step.relationship.clone(), step.operation.clone()))
        });
        let runs = runs(steps);
        let mut names: IndexSet<String> = IndexSet::default();
        for first in runs.iter().map(|run| &run[0]) {
            let own = |(source, name): &(String, String)| format!("{source}_{name}_{}", first.operation);
            let wishes = [
                first.relationship.as_ref().map_or(format!("{stem}_{}", first.node), own),
                format!("{}_{}", first.operation, first.node),
            ];
            names.insert(free_name(wishes, |name| names.contains(name)));
        }
        let successors = self.successors(&runs, is_removal);
        let written = runs.iter().zip(&successors).zip(&names).map(|((run, next), name)| {
            let mut body = workflow_step(run, stem, self.facts.entry_version());
            if !next.is_empty() {
                body.put(&["on_success"], Value::names(next.iter().map(|&other| names[other].as_str())));
            }
            (name.as_str(), body)
        });
        let workflows = &self.facts.topology.service.workflows;
        let name = free_name([stem.to_owned()], |name| workflows.iter().any(|own| own.name.as_str() == name));
        self.draft.set(&self.section("workflows").join(name.as_str()), Value::map([("steps", Value::map(written))]))?;
        self.change.notice = Some(format!("Added the workflow `{name}`. It does not follow later edits."));
        Ok(())
    }

    /// A step follows the last one on its host, and the last one of its node or else of each node that this waits for.
    fn successors(&self, runs: &[Vec<Step>], is_removal: bool) -> Vec<BTreeSet<usize>> {
        let steps: Vec<&Step> = runs.iter().map(|run| &run[0]).collect();
        let topology = self.facts.topology;
        let mut waits_for: HashMap<&str, Vec<&str>> = HashMap::new();
        for (relationship, target) in topology.node_ids().flat_map(|node| topology.dependencies(node)) {
            let (source, target) = (topology.name(relationship.source).as_str(), topology.name(target).as_str());
            let (later, earlier) = if is_removal { (target, source) } else { (source, target) };
            waits_for.entry(later).or_default().push(earlier);
        }
        let mut successors = vec![BTreeSet::new(); steps.len()];
        let (mut of_node, mut of_host): (HashMap<&str, usize>, HashMap<&str, usize>) = Default::default();
        for (position, step) in steps.iter().enumerate() {
            let own = [step.node.as_str()];
            let nodes = waits_for.get(own[0]).filter(|_| !of_node.contains_key(own[0])).map_or(&own[..], Vec::as_slice);
            let elsewhere =
                nodes.iter().filter_map(|node| of_node.get(node)).filter(|&&other| steps[other].host != step.host);
            elsewhere
                .chain(of_host.get(step.host.as_str()))
                .for_each(|&before| _ = successors[before].insert(position));
            of_node.insert(&step.node, position);
            of_host.insert(&step.host, position);
        }
        successors
    }
}

/// The operations that a node does one straight after another become one step of the workflow.
fn runs(steps: Vec<Step>) -> Vec<Vec<Step>> {
    let (mut runs, mut of_host): (Vec<Vec<Step>>, HashMap<String, usize>) = Default::default();
    for step in steps {
        let goes_on = |last: &Step| {
            last.node == step.node
                && last.round + 1 == step.round
                && last.relationship.is_none()
                && step.relationship.is_none()
        };
        match of_host.get(&step.host).filter(|&&run| runs[run].last().is_some_and(goes_on)) {
            Some(&run) => runs[run].push(step),
            None => {
                of_host.insert(step.host.clone(), runs.len());
                runs.push(vec![step]);
            }
        }
    }
    runs
}

fn workflow_step(run: &[Step], workflow: &str, version: Version) -> Value {
    let activity = |keyname: &str, subject: &str| Value::map([(keyname, Value::text(subject))]);
    let activities = |step: &Step| {
        let call = match &step.interface {
            Some(interface) => activity("call_operation", &format!("{interface}.{}", step.operation)),
            None => activity("delegate", workflow),
        };
        match STATES.iter().find(|(operation, ..)| *operation == step.operation) {
            Some((_, during, after)) => vec![activity("set_state", during), call, activity("set_state", after)],
            None => vec![call],
        }
    };
    let Step { node, relationship, runs_on_target, .. } = &run[0];
    let mut body = Value::map([("target", Value::text(relationship.as_ref().map_or(node, |(source, _)| source)))]);
    if let Some((_, requirement)) = relationship {
        body.put(&["target_relationship"], Value::text(requirement));
        // 1.x needs to be told at which end it runs (1.3 section 3.6.27.1).
        if !version.is_2() {
            body.put(&["operation_host"], Value::text(if *runs_on_target { "TARGET" } else { "SOURCE" }));
        }
    }
    body.put(&["activities"], Value::list(run.iter().flat_map(activities)));
    body
}
