//! `tela check`: the problems of files, and of every service in a folder or an archive.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::json;
use tela_core::{DistinctProblems, EntryRole, Inventory, MissingImport, Severity};

use super::outcome::Outcome;
use crate::arguments::{Check, CheckFormat};
use crate::bad_input::BadInput;
use crate::input::{Input, Options};
use crate::report::{self, Coverage, Row};

pub(super) fn run(arguments: &Check, options: Options) -> Result<Outcome> {
    let mut checker = Checker {
        format: arguments.format,
        ..Checker::default()
    };
    for path in &arguments.paths {
        if let Err(error) = checker.check_path(path, options) {
            checker.report_bad_input(error.downcast()?)?;
        }
    }
    checker.print_summary()?;
    // Freeing a large model piece by piece would take a tenth of the time, just before the process ends.
    std::mem::forget(checker.last_input);

    let is_failure = |row: &Row| options.is_strict || row.severity == Severity::Error;
    Ok(Outcome::errors_if(checker.rows.iter().any(is_failure)))
}

/// Collects the problems of all paths. The text format prints each as it is found, and the others print them at the end.
#[derive(Default)]
struct Checker {
    format: CheckFormat,
    rows: Vec<Row>,
    reported: DistinctProblems,
    coverage: Coverage,
    is_profile_missing: bool,
    last_input: Option<Input>,
}

impl Checker {
    fn check_path(&mut self, path: &Path, options: Options) -> Result<()> {
        let mut input = Input::open_silently(path, options)?;
        self.coverage.unread.extend(input.unread.iter().cloned());
        if let Some(inventory) = input.inventory() {
            let errors = input.package_errors();
            if inventory.entries.is_empty() && inventory.excluded.is_empty() && errors.is_empty() {
                bail!("{} has no TOSCA files to check", path.display());
            }
            for error in errors {
                self.report_bad_input(error)?;
            }
            self.check_folder(&mut input, &inventory, options.inputs)?;
        } else {
            let entry = input.entry()?;
            self.check_file(&mut input, &entry, EntryRole::Service, options.inputs)?;
        }
        self.last_input = Some(input);
        Ok(())
    }

    fn check_folder(&mut self, input: &mut Input, inventory: &Inventory, inputs: Option<&Path>) -> Result<()> {
        // The values in `--inputs` are meant for one service, so only the main one gets them.
        let service_with_inputs = inputs.and_then(|_| input.entry().ok());
        for entry in &inventory.entries {
            let inputs = inputs.filter(|_| service_with_inputs.as_ref() == Some(&entry.path));
            self.check_file(input, &entry.path, entry.role, inputs)?;
        }
        for settings in &inventory.settings {
            self.check_file(input, settings, EntryRole::Definitions, None)?;
        }
        if inventory.is_collection() {
            self.coverage.services_with_inputs.extend(service_with_inputs);
        }
        self.coverage.add_folder(inventory);
        Ok(())
    }

    fn check_file(&mut self, input: &mut Input, path: &str, role: EntryRole, inputs: Option<&Path>) -> Result<()> {
        if !input.is_settings_file(path) {
            self.coverage.add_file(path, role);
        }
        let analysis = match input.load_service(path, inputs) {
            Ok(service) => service.analysis,
            Err(error) => return self.report_bad_input(error.downcast()?),
        };
        for problem in analysis.problems_as(role) {
            if self.reported.insert(&problem) {
                self.rows.push(Row::from(&problem));
                if self.format == CheckFormat::Text {
                    report::print_excerpt(&mut anstream::stdout(), analysis.project(), &problem)?;
                }
            }
        }
        self.coverage.add_unreported(&analysis);
        let is_profile = |import: &MissingImport| matches!(import, MissingImport::Profile(_));
        self.is_profile_missing |= analysis.missing().iter().any(is_profile);
        Ok(())
    }

    fn report_bad_input(&mut self, bad_input: BadInput) -> Result<()> {
        let row = Row::from(bad_input);
        if !self.rows.contains(&row) {
            if self.format == CheckFormat::Text {
                writeln!(anstream::stdout(), "{row}")?;
            }
            self.rows.push(row);
        }
        Ok(())
    }

    fn print_summary(&self) -> Result<()> {
        let mut out = anstream::stdout();
        let sentences = self.coverage.sentences();
        let hint = "Say where profiles are with `--profiles PATH`, or under `profiles` in a `tela.yaml`.";
        let hint = self.is_profile_missing.then(|| hint.to_owned());
        let notes = || Vec::from_iter(sentences.iter().chain(&hint).map(String::as_str));

        match self.format {
            CheckFormat::Json => {
                let mut result = json!({ "diagnostics": self.rows });
                self.coverage.add_to_json(&mut result);
                writeln!(out, "{result}")?;
            }
            CheckFormat::Sarif => writeln!(out, "{:#}", report::sarif_log(&self.rows, &notes()))?,
            CheckFormat::Github => {
                report::print_annotations(&mut out, &self.rows, &notes())?;
                writeln!(out, "{}", report::summary(&self.rows))?;
            }
            CheckFormat::Text => {
                for line in sentences.iter().chain([&report::summary(&self.rows)]).chain(&hint) {
                    writeln!(out, "{line}")?;
                }
            }
        }
        Ok(())
    }
}
