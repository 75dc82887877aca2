//! `tela fix`: applies quick fixes in place. It works out all the changes, writes them, and only then prints.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use tela_core::{Edit, EditError, EntryRole, Fix, Reach, Region, Severity};

use super::outcome::{Outcome, print_errors};
use crate::bad_input::BadInput;
use crate::input::{Input, Options, Service};
use crate::paths::display;
use crate::{arguments, messages};

/// The most fixes for one service. A data type that requires itself could otherwise be filled in for ever.
const MAX_FIXES: usize = 1000;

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
                fixer.fix_service(&mut input, &mut service)?;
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

#[derive(Default)]
struct Fixer {
    allows_unsafe: bool,
    /// A line for each fix that was applied.
    applied: Vec<String>,
    /// A line for each fix that would have changed the meaning of a service.
    refused: BTreeSet<String>,
}

impl Fixer {
    /// Applies one fix at a time and checks again, since a fix may change or remove other problems.
    fn fix_service(&mut self, input: &mut Input, service: &mut Service) -> Result<()> {
        let mut failed = HashSet::new();
        for _ in 0..MAX_FIXES {
            let Some((fix, region)) = self.next_fix(input, service, &failed) else {
                break;
            };
            let place = format!("{}:{}", display(&region.file), region.start.line);
            match service.analysis.edit(&Edit::Fix(fix.clone()), Reach::All) {
                Ok(change) if !change.files.is_empty() => {
                    for (path, file_edit) in change.files {
                        input.change(&path, file_edit.into());
                    }
                    input.refresh(service)?;
                    self.applied.push(format!("{place}: {}", fix.title));
                }
                result => {
                    if let Err(EditError::ChangesMeaning { file, line, reason }) = result {
                        let file = display(&file);
                        self.refused
                            .insert(format!("{place}: not fixed, since at {file}:{line} {reason}"));
                    }
                    failed.insert(fix);
                }
            }
        }
        Ok(())
    }

    /// The first fix that is allowed and has not failed, with the place of its problem.
    fn next_fix(&self, input: &Input, service: &Service, failed: &HashSet<Fix>) -> Option<(Fix, Region)> {
        let is_fixable =
            |path: &str| service.analysis.files().any(|file| file == path) && input.may_change(service, path);
        (service.analysis.problems_in_full().into_iter())
            .filter_map(|problem| Some((problem.fix?, problem.region)))
            .find(|(fix, region)| {
                (fix.is_safe || self.allows_unsafe) && !failed.contains(fix) && is_fixable(&region.file)
            })
    }
}
