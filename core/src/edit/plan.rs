//! Writes the plan of a rehearsal into the file, as an imperative workflow.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexSet;

use super::editor::{Done, Editor, free_name, invalid};
use crate::grammar::Version;
use crate::rehearsal::{self, Course, Step};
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
        let mut names: IndexSet<String> = IndexSet::new();
        for step in &steps {
            let owner =
                step.relationship.as_ref().map_or(step.node.clone(), |(source, name)| format!("{source}_{name}"));
            names.insert(free_name([format!("{owner}_{}", step.operation)], |name| names.contains(name)));
        }
        let successors = self.successors(&steps, is_removal);
        let written = steps.iter().zip(&successors).zip(&names).map(|((step, next), name)| {
            let mut body = self.workflow_step(step, stem);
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
    fn successors(&self, steps: &[Step], is_removal: bool) -> Vec<BTreeSet<usize>> {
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

    fn workflow_step(&self, step: &Step, workflow: &str) -> Value {
        let activity = |keyname: &str, subject: &str| Value::map([(keyname, Value::text(subject))]);
        let call = match &step.interface {
            Some(interface) => activity("call_operation", &format!("{interface}.{}", step.operation)),
            None => activity("delegate", workflow),
        };
        let mut body =
            Value::map([("target", Value::text(step.relationship.as_ref().map_or(&step.node, |(source, _)| source)))]);
        step.relationship.iter().for_each(|(_, name)| body.put(&["target_relationship"], Value::text(name)));
        let activities = match STATES.iter().find(|(operation, ..)| *operation == step.operation) {
            Some((_, during, after)) => vec![activity("set_state", during), call, activity("set_state", after)],
            None => vec![call],
        };
        body.put(&["activities"], Value::list(activities));
        body
    }
}
