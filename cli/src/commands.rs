//! What each command does.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use tela_core::{Design, Edit, EditError, Missing, NameKind, Reach, Severity};

use crate::arguments::{Arguments, CheckFormat, Command, GraphFormat, Kind};
use crate::disk::{self, Loaded, Undecodable};
use crate::report::{self, Row};

pub enum Outcome {
    Success,
    InputHasErrors,
}

pub fn run(Arguments { command, profiles }: &Arguments) -> Result<Outcome> {
    let load = |path: &Path| disk::load(path, profiles);
    let outcome = match command {
        Command::Check { paths, strict, format } => check(paths, profiles, *strict, *format),
        Command::Graph { path, format: GraphFormat::Json } => load(path).and_then(|loaded| graph(&loaded)),
        Command::Link { path, base } => load(path).and_then(|loaded| link(&loaded, base)),
        Command::Rename { path, kind, old, new } => load(path).and_then(|loaded| rename(&loaded, *kind, old, new)),
    };
    outcome.or_else(|error| {
        eprintln!("tela: {}", error.downcast::<Undecodable>()?);
        Ok(Outcome::InputHasErrors)
    })
}

fn check(paths: &[PathBuf], profiles: &[PathBuf], strict: bool, format: CheckFormat) -> Result<Outcome> {
    let mut out = anstream::stdout();
    let is_text = matches!(format, CheckFormat::Text);
    let (mut rows, mut lacks_profile) = (Vec::new(), false);
    // A file that several others import is reported once.
    let mut seen = HashSet::new();
    for path in paths {
        match disk::load(path, profiles) {
            Ok(loaded) => {
                lacks_profile |=
                    loaded.project.missing(&loaded.entry).iter().any(|missing| matches!(missing, Missing::Profile(_)));
                for problem in loaded.analysis.problems().iter().filter(|problem| seen.insert(Row::from(*problem))) {
                    rows.push(Row::from(problem));
                    if is_text {
                        report::excerpt(&mut out, &loaded.project, problem)?;
                    }
                }
            }
            Err(error) => {
                let row = Row::from(&error.downcast::<Undecodable>()?);
                if is_text {
                    writeln!(out, "{row}")?;
                }
                rows.push(row);
            }
        }
    }
    writeln!(out, "{}", if is_text { report::summary(&rows) } else { json!({ "diagnostics": rows }).to_string() })?;
    if is_text && lacks_profile {
        writeln!(out, "Say where profiles are with `--profiles PATH`.")?;
    }
    let fails = rows.iter().any(|row| strict || row.severity == Severity::Error);
    Ok(if fails { Outcome::InputHasErrors } else { Outcome::Success })
}

fn graph(loaded: &Loaded) -> Result<Outcome> {
    let graph = loaded.analysis.graph().unwrap_or_default();
    let nodes: Vec<_> = graph.nodes.iter().map(|node| json!({ "name": node.name, "type": node.type_name })).collect();
    let edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| json!({ "source": edge.source, "requirement": edge.requirement, "target": edge.target }))
        .collect();
    writeln!(std::io::stdout(), "{:#}", json!({ "nodes": nodes, "edges": edges }))?;
    report_errors(loaded)
}

fn link(loaded: &Loaded, base: &str) -> Result<Outcome> {
    let files =
        loaded.analysis.files().filter_map(|path| Some((path.to_owned(), loaded.project.source(path)?.clone())));
    writeln!(std::io::stdout(), "{}", Design::new(&loaded.entry, files.collect()).link(base))?;
    report_errors(loaded)
}

fn rename(loaded: &Loaded, kind: Kind, old: &str, new: &str) -> Result<Outcome> {
    let kind = match kind {
        Kind::Node => NameKind::Node,
        Kind::Input => NameKind::Input,
        Kind::Output => NameKind::Output,
    };
    let change =
        match loaded.analysis.edit(&Edit::Rename { kind, old: old.to_owned(), new: new.to_owned() }, Reach::All) {
            Err(EditError::Unreadable) => return report_errors(loaded),
            result => result?,
        };
    for (path, source) in &change.files {
        std::fs::write(path, source.encode()).with_context(|| format!("cannot write {}", disk::display(path)))?;
    }
    Ok(Outcome::Success)
}

/// Prints the errors of the input beside the command's result, which has what could be read.
fn report_errors(loaded: &Loaded) -> Result<Outcome> {
    let mut outcome = Outcome::Success;
    for problem in loaded.analysis.problems().iter().filter(|problem| problem.severity == Severity::Error) {
        report::excerpt(&mut anstream::stderr(), &loaded.project, problem)?;
        outcome = Outcome::InputHasErrors;
    }
    Ok(outcome)
}
