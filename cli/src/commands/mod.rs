//! What each command does. Those that only print are here.

mod check;
mod diff;
mod link;
mod merge;
mod outcome;
mod pack;
mod upgrading;
mod writing;

use std::collections::{BTreeSet, HashSet};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
pub use outcome::Outcome;
use outcome::{print_errors, report_errors, report_errors_in};
use tela_core::Region;
use tela_core::rehearsal::{Mark, Scenario, ScenarioKind};
use writing::{fix, rename, writable};

use crate::arguments::{Arguments, Command, ExportForm, Format, GraphFormat, Implementations, Rehearse};
use crate::disk::{self, BadInput};
use crate::loading::{Input, Loaded, Options};
use crate::{messages, results};

pub fn run(
    Arguments {
        command,
        profiles,
        inputs,
    }: &Arguments,
) -> Result<Outcome> {
    let is_strict = matches!(
        command,
        Command::Check { strict: true, .. } | Command::Fix { strict: true, .. }
    );
    let options = Options {
        profiles,
        inputs: inputs.as_deref(),
        is_strict,
    };
    let open = |path: &Path| {
        let input = Input::open(path, options)?;
        for unread in &input.unread {
            messages::note(format_args!("could not read {unread}"));
        }
        anyhow::Ok(input)
    };
    let load = |path: &Path| open(path)?.load_entry(options.inputs);
    let outcome = match command {
        Command::Check { paths, format, .. } => check::check(paths, options, *format),
        Command::Pack {
            folder,
            output,
            include,
        } => pack::pack(folder, output, include, load),
        Command::Fix { path, guesses, .. } => open(path)
            .and_then(writable)
            .and_then(|input| fix(input, options, *guesses)),
        Command::Flatten {
            path,
            implementations,
            standalone,
        } => load(path).and_then(|loaded| flatten(loaded, implementations, *standalone)),
        Command::Upgrade {
            path,
            write,
            accept_changes,
        } => {
            let flags = upgrading::Flags {
                writes: *write,
                accepts_changes: *accept_changes,
            };
            open(path)
                .and_then(|input| upgrading::upgrade(if *write { writable(input)? } else { input }, options, flags))
        }
        Command::Rehearse(arguments) => rehearse(arguments, load),
        Command::Diff { old, new } => open(old).and_then(|old| diff::diff(old, open(new)?, options)),
        Command::Export {
            path,
            to: ExportForm::Json,
        } => load(path).and_then(|loaded| export_json(&loaded)),
        Command::Merge(arguments) => merge::merge(arguments),
        Command::Graph { path, format, nested } => load(path).and_then(|loaded| graph(&loaded, *format, *nested)),
        Command::Link(arguments) => open(&arguments.path).and_then(|input| link::link(input, options, arguments)),
        Command::Rename { path, kind, old, new } => open(path)
            .and_then(writable)
            .and_then(|input| rename(input, options, *kind, old, new)),
    };
    outcome.or_else(|error| {
        messages::error(error.downcast::<BadInput>()?);
        Ok(Outcome::InputHasErrors)
    })
}

/// Adds implementations to a project, and gives the choices among them by their paths in it.
fn implement(loaded: &mut Loaded, Implementations { with, choose }: &Implementations) -> Result<Vec<(String, String)>> {
    with.iter()
        .chain(choose.iter().map(|(_, file)| file))
        .try_for_each(|path| disk::add_library(&mut loaded.project, path))?;
    let chosen = choose
        .iter()
        .map(|(node, file)| Ok((node.clone(), disk::key(file)?)))
        .collect::<Result<Vec<_>>>()?;
    let mut choices = loaded.project.choices().clone();
    chosen
        .iter()
        .for_each(|(node, file)| choices.set_implementation(&loaded.entry, node, file));
    loaded.project.set_choices(choices);
    loaded.analysis = loaded
        .project
        .analyse(&loaded.entry)
        .context("the entry file is gone")?;
    Ok(chosen)
}

fn rehearse(arguments: &Rehearse, load: impl Fn(&Path) -> Result<Loaded>) -> Result<Outcome> {
    let Rehearse {
        path,
        changed,
        fail,
        fail_refresh,
        unscheduled,
        since,
        remove,
        workflow,
        implementations,
        format,
    } = arguments;
    let load = |path: &Path| {
        load(path)
            .and_then(Loaded::with_scripts)
            .and_then(|mut loaded| implement(&mut loaded, implementations).map(|_| loaded))
    };
    let (loaded, old) = (load(path)?, since.as_deref().map(load).transpose()?);
    let (Some(graph), None) = (
        loaded.analysis.graph().filter(|_| loaded.analysis.is_readable()),
        old.as_ref().filter(|old| !old.analysis.is_readable()),
    ) else {
        old.iter().try_for_each(|old| report_errors(old).map(drop))?;
        return report_errors(&loaded).map(|_| Outcome::InputHasErrors);
    };
    let mut scenario = Scenario::default();
    scenario.kind = match workflow {
        Some(name) if !graph.workflows.contains(name) => bail!("there is no workflow `{name}`"),
        Some(name) => ScenarioKind::Workflow(name.clone()),
        None if *remove => ScenarioKind::Removal,
        None if changed.is_empty() && old.is_none() => ScenarioKind::Deployment,
        None => ScenarioKind::Update,
    };
    let marks = [
        (changed, Mark::Changed),
        (fail, Mark::Failing),
        (fail_refresh, Mark::FailingRefresh),
        (unscheduled, Mark::Unscheduled),
    ];
    scenario.marks.extend(
        marks
            .into_iter()
            .flat_map(|(names, mark)| names.iter().map(move |name| (name.clone(), mark))),
    );
    let rehearsal = loaded
        .analysis
        .rehearse(&scenario, old.as_ref().map(|old| &old.analysis));
    let known: HashSet<&String> = rehearsal
        .node_outcomes
        .iter()
        .map(|node_outcome| &node_outcome.name)
        .chain(graph.nodes.iter().map(|node| &node.name))
        .collect();
    if let Some((name, _)) = scenario.marks.iter().find(|(name, _)| !known.contains(name)) {
        bail!(
            "there is no {} `{name}`",
            if workflow.is_some() { "step or node" } else { "node" }
        );
    }
    for note in &rehearsal.notes {
        messages::note(format_args!("rehearsed without its parts: {note}"));
    }
    let mut out = BufWriter::new(std::io::stdout());
    match format {
        Format::Text => results::text(&mut out, &rehearsal)?,
        Format::Json => writeln!(out, "{}", results::json(&rehearsal))?,
    }
    out.flush()?;
    report_errors(&loaded)
}

fn flatten(mut loaded: Loaded, implementations: &Implementations, standalone: bool) -> Result<Outcome> {
    let chosen = implement(&mut loaded, implementations)?;
    let Loaded {
        mut project,
        entry,
        analysis,
        ..
    } = loaded;
    let flat = match if standalone {
        analysis.flatten_standalone()
    } else {
        analysis.flatten()
    } {
        Ok(flat) => flat,
        Err(error) => {
            report_errors_in(&project, &entry)?;
            let hint = if error.needs_choice {
                " Choose with `--choose NODE=FILE`."
            } else {
                ""
            };
            let lacks_files = error.node.is_some() && !error.needs_choice && implementations.with.is_empty();
            let advice = if lacks_files {
                " Say where implementations are with `--with PATH`."
            } else {
                ""
            };
            messages::error(format_args!("{error}.{hint}{advice}"));
            return Ok(Outcome::InputHasErrors);
        }
    };
    for note in &flat.notes {
        messages::note(note);
    }
    for file in flat.needed_files.iter().filter(|_| standalone) {
        messages::note(format_args!("the result still needs {}", disk::display(file)));
    }
    if let Some((node, file)) = chosen.iter().find(|choice| !flat.substitutions.contains(choice)) {
        bail!(
            "{} implements no abstract node `{node}` of this service",
            disk::display(file)
        );
    }
    std::io::stdout().write_all(flat.source.text().as_bytes())?;
    for change in &flat.meaning_changes {
        let place = change
            .region
            .as_ref()
            .map(|Region { file, start, .. }| format!("{}:{}:{}: ", disk::display(file), start.line, start.column));
        messages::error(format_args!("{}{change}", place.unwrap_or_default()));
    }
    let by_proof = if flat.meaning_changes.is_empty() {
        Outcome::Success
    } else {
        Outcome::InputHasErrors
    };
    // The trial values are those of the entry file alone.
    let mut untried = project.clone();
    untried.set_trial_values("", "");
    let implementations: BTreeSet<&String> = flat.substitutions.iter().map(|(_, file)| file).collect();
    let sources = project
        .analyse(&entry)
        .into_iter()
        .chain(implementations.into_iter().filter_map(|file| untried.analyse(file)));
    // The result repeats the errors of its sources, so its own are of interest only where they have none.
    if let Outcome::InputHasErrors = print_errors(&project, sources.flat_map(|analysis| analysis.problems()))? {
        return Ok(Outcome::InputHasErrors);
    }
    project.insert(&flat.path, flat.source);
    Ok(report_errors_in(&project, &flat.path)?.max(by_proof))
}

/// A file that cannot be read would resolve to an empty service, so nothing is printed for it.
fn export_json(loaded: &Loaded) -> Result<Outcome> {
    if loaded.analysis.is_readable() {
        std::io::stdout().write_all(loaded.analysis.resolve().to_json().as_bytes())?;
    }
    report_errors(loaded)
}

fn graph(loaded: &Loaded, format: GraphFormat, is_nested: bool) -> Result<Outcome> {
    let graph = loaded.analysis.graph().unwrap_or_default();
    let text = match format {
        GraphFormat::Json => format!("{:#}\n", results::graph(&graph)),
        GraphFormat::Dot => graph.to_dot(),
        GraphFormat::Mermaid => graph.to_mermaid(),
        GraphFormat::Svg => results::svg(graph, loaded.layout.canvas.layout.get(&loaded.entry), is_nested),
    };
    std::io::stdout().write_all(text.as_bytes())?;
    report_errors(loaded)
}
