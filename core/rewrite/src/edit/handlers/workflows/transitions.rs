//! The order of the steps of a workflow, as data that an edit changes and then writes back.

use tela_diagram::ConnectionStart;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::ast::{StepResult, Workflow};
use tela_yaml::{Path, Value};

use crate::edit::editor::Editor;
use crate::edit::error::{EditError, EditResult, invalid};

/// One name in the `on_success` or the `on_failure` of a step.
type Transition = (StepResult, String);

pub(super) struct Transitions<'a> {
    workflow: &'a Workflow,
    /// What follows each step. Until it is changed, each list is in the order of the positions of the transitions.
    by_step: IndexMap<String, Vec<Transition>>,
}

impl<'a> Transitions<'a> {
    pub fn of(workflow: &'a Workflow) -> Self {
        let mut by_step = IndexMap::default();
        for step in &workflow.steps {
            if let Some(name) = &step.name {
                let transitions = step.transitions().map(|(result, next)| (result, next.to_string()));
                by_step.insert(name.to_string(), transitions.collect());
            }
        }
        Self { workflow, by_step }
    }

    fn after(&mut self, step: &str) -> EditResult<&mut Vec<Transition>> {
        self.by_step.get_mut(step).ok_or(EditError::Stale)
    }

    /// Makes a port or an existing transition lead to a step. Returns the step that the transition led to before.
    pub fn connect(&mut self, origin: &ConnectionStart, step: &str) -> EditResult<Option<String>> {
        match origin {
            ConnectionStart::Requirement { node, name } => {
                let result = StepResult::ALL.into_iter().find(|result| result.keyname() == name);
                self.after(node)?
                    .push((result.ok_or(EditError::Stale)?, step.to_owned()));
                Ok(None)
            }
            ConnectionStart::Relationship { source, position } => {
                let (_, next) = self.after(source)?.get_mut(*position).ok_or(EditError::Stale)?;
                Ok(Some(std::mem::replace(next, step.to_owned())))
            }
            ConnectionStart::Boundary(..) => Err(EditError::Stale),
        }
    }

    /// Removes the transitions that `is_removed` picks by their step and their position.
    pub fn remove(&mut self, is_removed: impl Fn(&str, usize) -> bool) {
        for (step, transitions) in &mut self.by_step {
            let kept = std::mem::take(transitions)
                .into_iter()
                .enumerate()
                .filter(|&(position, _)| !is_removed(step, position));
            *transitions = kept.map(|(_, transition)| transition).collect();
        }
    }

    /// Removes steps. A step that led to a removed one then leads to what followed the success of that one.
    pub fn remove_steps(&mut self, names: &[&str]) {
        let removed: IndexMap<String, Vec<Transition>> = self
            .by_step
            .extract_if(.., |name, _| names.contains(&name.as_str()))
            .collect();
        for transitions in self
            .by_step
            .values_mut()
            .filter(|transitions| transitions.iter().any(|(_, next)| removed.contains_key(next)))
        {
            let mut reached: IndexSet<(StepResult, &String)> =
                transitions.iter().map(|(result, next)| (*result, next)).collect();
            let mut index = 0;
            while let Some(&(after, name)) = reached.get_index(index) {
                let followers = removed.get(name).into_iter().flatten();
                reached.extend(
                    followers
                        .filter(|(result, _)| *result == StepResult::Success)
                        .map(|(_, next)| (after, next)),
                );
                index += 1;
            }
            let kept = reached.into_iter().filter(|(_, name)| !removed.contains_key(*name));
            *transitions = kept.map(|(result, name)| (result, name.clone())).collect();
        }
    }

    /// The steps that waited for another, and would now run at the start. Each comes with one transition that led to it: its
    /// source and its result.
    pub fn newly_initial(&self) -> IndexMap<&'a str, (&'a str, StepResult)> {
        let followers: IndexSet<&str> = self.by_step.values().flatten().map(|(_, next)| next.as_str()).collect();
        let mut initial = IndexMap::default();
        for step in &self.workflow.steps {
            for (result, next) in step.transitions() {
                if self.by_step.contains_key(next.as_str()) && !followers.contains(next.as_str()) {
                    initial.insert(next.as_str(), (step.name.as_deref().unwrap_or_default(), result));
                }
            }
        }
        initial
    }

    /// The steps whose success a step waits for.
    pub fn before(&self, step: &str) -> Vec<String> {
        let transition = (StepResult::Success, step.to_owned());
        let sources = self
            .by_step
            .iter()
            .filter(|(_, transitions)| transitions.contains(&transition));
        sources.map(|(source, _)| source.clone()).collect()
    }

    /// Makes `second`, which follows the success of `first`, run before it. Each keeps what follows its own failure.
    pub fn exchange(&mut self, first: &str, second: &str) -> EditResult {
        self.after(first)?.retain(|(_, next)| next != second);
        if self.leads_to(first, second) {
            return invalid(format!(
                "`{second}` also follows `{first}` through other steps, so it cannot come before it"
            ));
        }
        for (_, next) in self.by_step.values_mut().flatten().filter(|(_, next)| next == first) {
            second.clone_into(next);
        }
        let followers = Vec::from_iter(
            self.after(second)?
                .extract_if(.., |(result, _)| *result == StepResult::Success),
        );
        self.after(first)?.extend(followers);
        self.after(second)?.push((StepResult::Success, first.to_owned()));
        Ok(())
    }

    fn leads_to(&self, from: &str, to: &str) -> bool {
        let mut reached = IndexSet::from_iter([from]);
        let mut index = 0;
        while let Some(&step) = reached.get_index(index) {
            reached.extend(
                self.by_step
                    .get(step)
                    .into_iter()
                    .flatten()
                    .map(|(_, next)| next.as_str()),
            );
            index += 1;
        }
        reached.contains(to)
    }

    /// Writes the lists that have changed, and takes the removed steps out of the file.
    pub fn write(&self, editor: &mut Editor) -> EditResult {
        let steps_path = editor.workflow_path(&self.workflow.name).join("steps");
        Ok(editor.draft.revise(|file| {
            for step in &self.workflow.steps {
                let Some(name) = &step.name else { continue };
                let Some(transitions) = self.by_step.get(name.as_str()) else {
                    file.take(&steps_path.join(name.as_str()));
                    continue;
                };
                for result in StepResult::ALL {
                    let listed = transitions.iter().filter(|(after, _)| *after == result);
                    let names: IndexSet<&str> = listed.map(|(_, next)| next.as_str()).collect();
                    let written: IndexSet<&str> = step.next_steps(result).iter().map(|next| next.as_str()).collect();
                    let path = steps_path.concat(&Path::of(&[name, step.key_of(result)]));
                    if names == written {
                        continue;
                    } else if names.is_empty() {
                        file.take(&path);
                    } else {
                        file.set(&path.0, Value::list_of_names(names));
                    }
                }
            }
        })?)
    }
}
