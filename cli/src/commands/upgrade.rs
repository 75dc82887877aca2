//! `tela upgrade`: rewrites TOSCA 1.x as 2.0.

use std::io::Write;

use anyhow::{Result, bail};
use tela_core::{Project, Remark, UnreadableFile, Upgrade};

use super::outcome::{Outcome, report_errors};
use crate::input::{Input, Options, Service};
use crate::paths::display;
use crate::{arguments, messages};

/// Without `--write`, only the entry file is upgraded, and it is checked against imports that are still 1.x.
pub(super) fn run(arguments: &arguments::Upgrade, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    if arguments.write {
        input.require_writable()?;
        input.add_meta_files()?;
    }
    let mut service = input.load_main_service(options.inputs)?;
    if !service.analysis.is_readable() {
        return Ok(report_errors(&service.analysis));
    }

    // The service's snapshot of the project has its trial values, which the result must accept too.
    let project = Project::from(service.analysis.project().clone());
    let upgrade = if arguments.write {
        upgrade_all_files(&project, &input, &service)?
    } else {
        project.upgrade_where(&[&service.entry], &|path| path == service.entry)
    };
    let is_accepted = arguments.accept_changes || upgrade.keeps_meaning();
    for (path, source) in &upgrade.files {
        input.change(path, source.clone());
    }
    if arguments.write && is_accepted {
        input.save()?;
    }

    print_remarks(&upgrade, arguments);
    if !arguments.write {
        if let Some(source) = input.workspace.project().source(&service.entry) {
            std::io::stdout().write_all(source.text().as_bytes())?;
        }
    } else if is_accepted {
        for (path, _) in &upgrade.files {
            messages::done(display(path));
        }
    }

    input.refresh(&mut service)?;
    report_errors(&service.analysis);
    // That leaves the errors in the other services of a folder.
    for error in &upgrade.errors {
        if service.analysis.files().all(|path| path != error.region.file) {
            messages::error(with_place(error));
        }
    }
    if !is_accepted {
        let advice = if arguments.write {
            ", so nothing was written; `--accept-changes` writes it all the same"
        } else {
            ""
        };
        messages::error(format_args!("as 2.0 this would not mean the same{advice}"));
    }
    Ok(Outcome::errors_if(!is_accepted || !upgrade.errors.is_empty()))
}

/// Upgrades the service and every other file of the input, apart from profiles. Fails if one of them cannot be read.
fn upgrade_all_files(project: &Project, input: &Input, service: &Service) -> Result<Upgrade> {
    let all_paths = input.all_paths();
    let mut paths = vec![service.entry.as_str()];
    paths.extend(
        all_paths
            .iter()
            .map(String::as_str)
            .filter(|path| !input.is_library(path)),
    );

    let upgrade = project.upgrade_where(&paths, &|path| input.may_change(service, path));
    if let Some(UnreadableFile { path, cause, .. }) = upgrade.unreadable.first() {
        bail!(
            "{} cannot be read ({cause}), and would be left as 1.x; fix it first",
            display(path)
        );
    }
    Ok(upgrade)
}

fn print_remarks(upgrade: &Upgrade, arguments: &arguments::Upgrade) {
    for remark in &upgrade.remarks {
        messages::note(with_place(remark));
    }
    for path in &upgrade.skipped_imports {
        let hint = if arguments.write {
            ""
        } else {
            "; `--write` upgrades imports too"
        };
        messages::note(format_args!("{} is still 1.x{hint}", display(path)));
    }
    for change in &upgrade.meaning_changes {
        if arguments.accept_changes {
            messages::note(with_place(change));
        } else {
            messages::error(with_place(change));
        }
    }
}

fn with_place(Remark { region, message, .. }: &Remark) -> String {
    format!("{}:{}: {message}", display(&region.file), region.start.line)
}
