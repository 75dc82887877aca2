//! `tela flatten`: a service with each abstract node replaced by its implementation.

use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Result, bail};
use tela_core::{FlattenError, Flattened, Project};

use super::outcome::{Outcome, print_errors, report_errors, with_place};
use crate::arguments::{Flatten, Implementations};
use crate::input::{Input, Options, Service};
use crate::messages;
use crate::paths::display;

pub(super) fn run(arguments: &Flatten, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    let mut service = input.load_main_service(options.inputs)?;
    let chosen = input.add_implementations(&mut service, &arguments.implementations)?;
    let result = if arguments.standalone {
        service.analysis.flatten_standalone()
    } else {
        service.analysis.flatten()
    };
    let flat = match result {
        Ok(flat) => flat,
        Err(error) => {
            report_errors(&service.analysis);
            messages::error(format_args!("{error}.{}", hint(&error, &arguments.implementations)));
            return Ok(Outcome::InputHasErrors);
        }
    };

    for note in &flat.notes {
        messages::note(note);
    }
    if arguments.standalone {
        for path in &flat.needed_files {
            messages::note(format_args!("the result still needs {}", display(path)));
        }
    }
    if let Some((node, path)) = chosen.iter().find(|choice| !flat.substitutions.contains(choice)) {
        bail!("{} implements no abstract node `{node}` of this service", display(path));
    }
    std::io::stdout().write_all(flat.source.text().as_bytes())?;

    let outcome = report_meaning_changes(&flat);
    Ok(outcome.max(report_errors_of_sources_or_result(&mut input, &service, flat)))
}

/// A sentence on the flag that would help, with a space before it. It is empty if no flag would.
pub(super) fn hint(error: &FlattenError, implementations: &Implementations) -> &'static str {
    if error.needs_choice {
        " Choose with `--choose NODE=FILE`."
    } else if error.node.is_some() && implementations.with.is_empty() {
        " Say where implementations are with `--with PATH`."
    } else {
        ""
    }
}

fn report_meaning_changes(flat: &Flattened) -> Outcome {
    for change in &flat.meaning_changes {
        match &change.region {
            Some(region) => messages::error(with_place(region, change)),
            None => messages::error(change),
        }
    }
    Outcome::errors_if(!flat.meaning_changes.is_empty())
}

/// The result repeats the errors of its sources, so its own errors are printed only if they have none.
fn report_errors_of_sources_or_result(input: &mut Input, service: &Service, flat: Flattened) -> Outcome {
    let implementations: BTreeSet<String> = flat.substitutions.into_iter().map(|(_, path)| path).collect();
    let report = input.workspace.report_with(&service.analysis, &implementations);
    if print_errors(service.analysis.project(), &report.problems) == Outcome::InputHasErrors {
        return Outcome::InputHasErrors;
    }
    // The service's snapshot of the project has its trial values, which apply to the result too.
    let mut project = Project::from(service.analysis.project().clone());
    project.insert(&flat.path, flat.source);
    project
        .analyse(&flat.path)
        .map_or(Outcome::Success, |result| report_errors(&result))
}
