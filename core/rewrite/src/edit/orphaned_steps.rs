//! Takes out the workflow steps that were about a deleted relationship.
//!
//! A step names a requirement and not one of its relationships, so it would otherwise turn to those that are left.

use std::collections::HashSet;

use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::{Workflow, WorkflowStep};
use tela_tosca::topology::RelationshipId;
use tela_yaml::{Name, Path, Value};

use super::editor::{Done, Editor, invalid};
use super::nodes::listed;

type Steps<'a> = IndexMap<&'a Name, &'a WorkflowStep>;

impl Editor<'_> {
    pub fn remove_steps_on(&mut self, deleted: &HashSet<RelationshipId>) -> Done {
        let model = self.model;
        let is_orphaned = |step: &&WorkflowStep| {
            let concerned = model.relationships_in_step(step);
            !concerned.is_empty() && concerned.iter().all(|relationship| deleted.contains(&relationship.id))
        };
        for workflow in &model.topology.service.workflows {
            let orphaned = workflow.steps.iter().filter(is_orphaned);
            let orphaned: Steps = orphaned.filter_map(|step| Some((step.name.as_ref()?, step))).collect();
            if orphaned.is_empty() {
                continue;
            }
            self.remove_steps(workflow, &orphaned)?;
            let names = listed(orphaned.keys().map(|name| format!("`{name}`")));
            let noun = if orphaned.len() == 1 { "step" } else { "steps" };
            let sentence = format!("Removed the {noun} {names} from the workflow `{}`.", workflow.name);
            self.change.notice = Some(
                self.change
                    .notice
                    .take()
                    .map_or(sentence.clone(), |it| format!("{it} {sentence}")),
            );
        }
        Ok(())
    }

    /// What led to one of the steps then leads to what came after it.
    fn remove_steps(&mut self, workflow: &Workflow, removed: &Steps) -> Done {
        let kept = || {
            workflow
                .steps
                .iter()
                .filter(|step| step.name.as_ref().is_some_and(|it| !removed.contains_key(it)))
        };
        for (name, step) in removed {
            // A step that nothing names runs at the start.
            let is_named = |rescue: &Name| kept().any(|other| other.on_failure.contains(rescue));
            if let Some(rescue) = step
                .on_failure
                .iter()
                .find(|it| !removed.contains_key(it) && !is_named(it))
            {
                return invalid(format!(
                    "the step `{name}` of `{}` acts on this relationship, and `{rescue}` runs only if that fails; \
                     change the workflow first",
                    workflow.name
                ));
            }
        }
        let steps = self.section("workflows").join(workflow.name.as_str()).join("steps");
        Ok(self.draft.revise(|file| {
            for name in removed.keys() {
                file.take(&steps.join(name.as_str()));
            }
            for step in kept() {
                for (keyname, next) in [("on_success", &step.on_success), ("on_failure", &step.on_failure)] {
                    if next.iter().any(|name| removed.contains_key(name)) {
                        let path = steps.then(&Path::of(&[step.name.as_deref().unwrap_or_default(), keyname]));
                        match bypassing(next, removed) {
                            names if names.is_empty() => _ = file.take(&path),
                            names => file.set(&path.0, Value::names(names)),
                        }
                    }
                }
            }
        })?)
    }
}

/// Some steps, with those that follow in the place of each that is removed.
fn bypassing<'a>(names: &'a [Name], removed: &Steps<'a>) -> Vec<&'a str> {
    let mut reached: IndexSet<&Name> = names.iter().collect();
    let mut next = 0;
    while let Some(&name) = reached.get_index(next) {
        reached.extend(removed.get(name).into_iter().flat_map(|step| &step.on_success));
        next += 1;
    }
    reached
        .into_iter()
        .filter(|name| !removed.contains_key(name))
        .map(Name::as_str)
        .collect()
}
