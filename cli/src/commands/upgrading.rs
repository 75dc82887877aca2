//! `tela upgrade`.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail};
use tela_core::{Remark, UnreadableFile};

use super::outcome::{Outcome, report_errors};
use super::writing::is_ours;
use crate::disk::{display, read};
use crate::loading::{Input, Options};
use crate::messages;

#[derive(Clone, Copy)]
pub(super) struct Flags {
    pub writes: bool,
    pub accepts_changes: bool,
}

/// The result is judged as it then stands: without `--write`, beside imports that are still 1.x.
pub(super) fn upgrade(
    mut input: Input,
    options: Options,
    Flags {
        writes,
        accepts_changes,
    }: Flags,
) -> Result<Outcome> {
    if writes {
        // A service that is named by its file may still be the entry of a package.
        for (_, place) in tela_core::ProjectFiles::meta_candidates(&input.entry()?) {
            if let Some(Ok(source)) = Path::new(&place).is_file().then(|| read(&place)) {
                input.add(&place, source);
            }
        }
    }
    let mut loaded = input.load_entry(options.inputs)?;
    if !loaded.analysis.is_readable() {
        return report_errors(&loaded);
    }
    let mut others = if writes {
        [input.texts(), input.unreadable()].concat()
    } else {
        Vec::new()
    };
    others.retain(|path| !input.is_library(path));
    let paths = Vec::from_iter([&loaded.entry].into_iter().chain(&others).map(String::as_str));
    let may_change = |path: &str| {
        if writes {
            is_ours(&input, &loaded, path)
        } else {
            path == loaded.entry
        }
    };
    let upgrade = loaded.project.upgrade_where(&paths, &may_change);
    if let Some(UnreadableFile { path, cause, .. }) = upgrade.unreadable.first().filter(|_| writes) {
        bail!(
            "{} cannot be read ({cause}), and would be left as 1.x; mend it first",
            display(path)
        );
    }
    let goes_ahead = accepts_changes || upgrade.keeps_meaning();
    for (path, source) in &upgrade.files {
        loaded.project.insert(path, source.clone());
        input.change(path, source.clone());
    }
    if writes && goes_ahead {
        input.save()?;
    }

    for remark in &upgrade.remarks {
        messages::note(placed(remark));
    }
    for path in &upgrade.skipped_imports {
        let hint = if writes { "" } else { "; `--write` upgrades imports too" };
        messages::note(format_args!("{} is still 1.x{hint}", display(path)));
    }
    for change in &upgrade.meaning_changes {
        if accepts_changes {
            messages::note(placed(change))
        } else {
            messages::error(placed(change))
        }
    }
    if !writes && let Some(source) = loaded.project.source(&loaded.entry) {
        std::io::stdout().write_all(source.text().as_bytes())?;
    }
    for (path, _) in upgrade.files.iter().filter(|_| writes && goes_ahead) {
        messages::done(display(path));
    }
    let loaded = loaded.analysed()?;
    report_errors(&loaded)?;
    // The other services of a folder have been upgraded too.
    for error in upgrade
        .errors
        .iter()
        .filter(|error| loaded.analysis.files().all(|file| file != error.region.file))
    {
        messages::error(placed(error));
    }
    if !goes_ahead {
        let advice = if writes {
            ", so nothing was written; `--accept-changes` writes it all the same"
        } else {
            ""
        };
        messages::error(format_args!("as 2.0 this would not mean the same{advice}"));
    }
    Ok(if goes_ahead && upgrade.errors.is_empty() {
        Outcome::Success
    } else {
        Outcome::InputHasErrors
    })
}

fn placed(Remark { region, message, .. }: &Remark) -> String {
    format!("{}:{}: {message}", display(&region.file), region.start.line)
}
