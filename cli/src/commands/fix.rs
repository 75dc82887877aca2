//! `tela fix`: applies quick fixes in place. It works out all the changes, writes them, and only then prints.

use anyhow::{Result, bail};
use tela_core::{EntryRole, Severity};

use super::outcome::{Outcome, print_errors};
use crate::bad_input::BadInput;
use crate::fixer::Fixer;
use crate::input::{Input, Options};
use crate::{arguments, messages};

/// In a folder, it fixes every file that `tela check` covers.
pub(super) fn run(arguments: &arguments::Fix, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    input.require_writable()?;
    let main_entry = input.entry()?;
    let entries: Vec<(String, EntryRole)> = match input.inventory() {
        Some(inventory) => (inventory.entries.into_iter())
            .map(|entry| (entry.path, entry.role))
            .collect(),
        None => vec![(main_entry.clone(), EntryRole::Service)],
    };
    if entries.is_empty() && input.package_errors().is_empty() {
        bail!("there is no TOSCA file to fix");
    }

    let mut fixer = Fixer {
        allows_unsafe: arguments.allow_unsafe,
        ..Fixer::default()
    };
    let mut still_faulty = Vec::new();
    let mut bad_inputs: Vec<BadInput> = Vec::new();
    for (entry, role) in entries {
        match input.load_service(&entry, options.inputs.filter(|_| entry == main_entry)) {
            Ok(mut service) => {
                for (path, source) in fixer.fix(&service.analysis, |path| input.may_change(&service, path)) {
                    input.change(&path, source);
                }
                input.refresh(&mut service)?;
                let problems = service.analysis.problems_as(role);
                if problems.iter().any(|problem| problem.severity == Severity::Error) {
                    still_faulty.push((service.analysis.project().clone(), problems));
                }
            }
            Err(error) => bad_inputs.push(error.downcast()?),
        }
    }
    input.save()?;

    for line in &fixer.applied {
        messages::done(line);
    }
    for line in &fixer.refused {
        messages::note(line);
    }
    for (project, problems) in &still_faulty {
        print_errors(project, problems);
    }
    bad_inputs.extend(input.package_errors());
    for bad_input in &bad_inputs {
        messages::error(bad_input);
    }
    Ok(Outcome::errors_if(!still_faulty.is_empty() || !bad_inputs.is_empty()))
}
