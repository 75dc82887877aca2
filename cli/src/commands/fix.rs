//! `tela fix`: applies quick fixes in place. It works out all the changes, writes them, and only then prints.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};
use tela_core::view::Problem;
use tela_core::{Edit, EditError, EntryRole, Fix, Reach, Region, Severity};

use super::outcome::{Outcome, print_errors};
use crate::bad_input::BadInput;
use crate::input::{Input, Options, Service};
use crate::paths::display;
use crate::{arguments, messages};

/// How many more passes a service gets than it has problems. A fix may bring a new problem, and a data type that requires
/// itself could be filled in for ever.
const MAX_EXTRA_PASSES: usize = 1000;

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
    /// A line for each fix that was not made, with the reason.
    refused: BTreeSet<String>,
}

impl Fixer {
    /// Works in passes and checks again after each, since a fix may change or remove other problems.
    fn fix_service(&mut self, input: &mut Input, service: &mut Service) -> Result<()> {
        let mut failed = HashSet::new();
        // The rules whose fixes could not be made together, and so are tried one by one.
        let mut separate_rules = HashSet::new();
        let mut offers = self.offers(input, service);
        for _ in 0..offers.len() + MAX_EXTRA_PASSES {
            offers.retain(|offer| !failed.contains(&offer.fix));
            let Some(first) = offers.first() else { return Ok(()) };
            let goes_with_first = |offer: &&Offer| offer.rule == first.rule && offer.fix.goes_with(&first.fix);
            let mut pass = vec![first];
            if !separate_rules.contains(&first.rule) {
                pass.extend(offers[1..].iter().filter(goes_with_first));
            }

            if self.apply(&pass, input, service)? {
                offers = self.offers(input, service);
            } else if pass.len() > 1 {
                separate_rules.insert(first.rule.clone());
            } else {
                failed.insert(first.fix.clone());
            }
        }
        if offers.iter().any(|offer| !failed.contains(&offer.fix)) {
            let entry = display(&service.entry);
            self.refused
                .insert(format!("{entry}: stopped fixing, since each fix brings a new problem"));
        }
        Ok(())
    }

    /// Makes the fixes of one pass. Returns whether that has changed anything.
    fn apply(&mut self, pass: &[&Offer], input: &mut Input, service: &mut Service) -> Result<bool> {
        let edit = match pass {
            [only] => Edit::Fix(only.fix.clone()),
            _ => Edit::FixTogether(pass.iter().map(|offer| offer.fix.clone()).collect()),
        };
        match (service.analysis.edit(&edit, Reach::All), pass) {
            (Ok(change), _) if !change.files.is_empty() => {
                for (path, file_edit) in change.files {
                    input.change(&path, file_edit.into());
                }
                input.refresh(service)?;
                for offer in pass {
                    self.applied.push(format!("{}: {}", offer.place(), offer.fix.title));
                }
                return Ok(true);
            }
            (Err(EditError::ChangesMeaning { file, line, reason }), [only]) => {
                let (place, file) = (only.place(), display(&file));
                self.refused
                    .insert(format!("{place}: not fixed, since at {file}:{line} {reason}"));
            }
            _ => {}
        }
        Ok(false)
    }

    /// The fixes that the flags allow, in the files that may be changed.
    fn offers(&self, input: &Input, service: &Service) -> Vec<Offer> {
        let files: HashSet<&str> = service
            .analysis
            .files()
            .filter(|path| input.may_change(service, path))
            .collect();
        let mut offers = Vec::new();
        for Problem { fix, rule, region, .. } in service.analysis.problems_in_full() {
            if let Some(fix) = fix
                && (fix.is_safe || self.allows_unsafe)
                && files.contains(region.file.as_str())
            {
                offers.push(Offer { fix, rule, region });
            }
        }
        offers
    }
}

/// A fix, with the rule and the region of its problem.
struct Offer {
    fix: Fix,
    rule: String,
    region: Region,
}

impl Offer {
    fn place(&self) -> String {
        format!("{}:{}", display(&self.region.file), self.region.start.line)
    }
}
