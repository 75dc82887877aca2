//! `tela check`: the problems of files, and of every service in a folder or an archive.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::json;
use tela_core::{EntryRole, MissingImport, Region, Severity};

use super::Outcome;
use crate::arguments::Format;
use crate::coverage::Coverage;
use crate::disk::{self, BadInput};
use crate::loading::{Input, Loaded, Options};
use crate::report::{self, Row};

struct Checker {
    is_text: bool,
    rows: Vec<Row>,
    /// A file that several others import is reported once.
    seen: HashSet<(Region, String)>,
    coverage: Coverage,
    lacks_profile: bool,
    /// The service that was checked last.
    last: Option<Loaded>,
}

pub(super) fn check(paths: &[PathBuf], options: Options, format: Format) -> Result<Outcome> {
    let mut checker = Checker {
        is_text: matches!(format, Format::Text),
        rows: Vec::new(),
        seen: HashSet::new(),
        coverage: Coverage::default(),
        lacks_profile: false,
        last: None,
    };
    for path in paths {
        if let Err(error) = checker.check_path(path, options) {
            checker.report_bad_input(error.downcast()?)?;
        }
    }
    checker.print_summary()?;
    // Freeing a large model piece by piece would take a tenth of the time, just before the process ends.
    std::mem::forget(checker.last);
    let fails = checker
        .rows
        .iter()
        .any(|row| options.is_strict || row.severity == Severity::Error);
    Ok(if fails {
        Outcome::InputHasErrors
    } else {
        Outcome::Success
    })
}

impl Checker {
    fn check_path(&mut self, path: &Path, options: Options) -> Result<()> {
        let mut input = Input::open(path, options)?;
        self.coverage.unread.extend(input.unread.iter().cloned());
        let Some(inventory) = input.inventory() else {
            let file = input.entry()?;
            return self.check_entry(&mut input, &file, EntryRole::Service, options.inputs);
        };
        let faults = input.faults();
        if inventory.entries.is_empty() && inventory.excluded.is_empty() && faults.is_empty() {
            bail!("{} has no TOSCA files to check", path.display());
        }
        for fault in faults {
            self.report_bad_input(fault)?;
        }
        // Values for inputs are those of one service.
        let main = options.inputs.and_then(|_| input.entry().ok());
        for entry in &inventory.entries {
            let inputs = options.inputs.filter(|_| main.as_ref() == Some(&entry.path));
            self.check_entry(&mut input, &entry.path, entry.role, inputs)?;
        }
        for settings in &inventory.settings {
            self.check_entry(&mut input, settings, EntryRole::Definitions, None)?;
        }
        self.coverage.tried.extend(main.filter(|_| inventory.is_collection()));
        self.coverage.add_folder(&inventory);
        Ok(())
    }

    fn check_entry(&mut self, input: &mut Input, entry: &str, role: EntryRole, inputs: Option<&Path>) -> Result<()> {
        self.coverage.count(entry, role, input);
        let loaded = match input.load(entry, inputs) {
            Ok(loaded) => loaded,
            Err(error) => return self.report_bad_input(error.downcast()?),
        };
        for problem in loaded.analysis.problems_as(role) {
            if self.seen.insert(problem.identity()) {
                self.rows.push(Row::from(&problem));
                if self.is_text {
                    report::excerpt(&mut anstream::stdout(), &loaded.project, &problem)?;
                }
            }
        }
        let settings = loaded.analysis.settings();
        if let Some(path) = settings.path() {
            for rule in settings.rules_off() {
                self.coverage
                    .rules_off
                    .entry(disk::display(path))
                    .or_default()
                    .insert(rule);
            }
        }
        self.lacks_profile |= loaded
            .analysis
            .missing()
            .iter()
            .any(|missing| matches!(missing, MissingImport::Profile(_)));
        self.last = Some(loaded);
        Ok(())
    }

    fn report_bad_input(&mut self, fault: BadInput) -> Result<()> {
        let row = Row::from(fault);
        if !self.rows.contains(&row) {
            if self.is_text {
                writeln!(anstream::stdout(), "{row}")?;
            }
            self.rows.push(row);
        }
        Ok(())
    }

    fn print_summary(&self) -> Result<()> {
        let mut out = anstream::stdout();
        if !self.is_text {
            let mut result = json!({ "diagnostics": self.rows });
            self.coverage.add_to_json(&mut result);
            return Ok(writeln!(out, "{result}")?);
        }
        for sentence in self.coverage.sentences() {
            writeln!(out, "{sentence}")?;
        }
        writeln!(out, "{}", report::summary(&self.rows))?;
        if self.lacks_profile {
            writeln!(
                out,
                "Say where profiles are with `--profiles PATH`, or under `profiles` in a `tela.yaml`."
            )?;
        }
        Ok(())
    }
}
