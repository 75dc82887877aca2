//! `tela rename`: renames something and every reference to it, in place.

use anyhow::{Context, Result, bail};
use tela_core::{Change, Design, Edit, EditError, MemberKind, NameKind, Reach};

use super::outcome::{Outcome, report_errors};
use crate::arguments::{Rename, RenameKind};
use crate::input::{Input, Options, Service};
use crate::messages;
use crate::paths::display;

pub(super) fn run(arguments: &Rename, options: Options) -> Result<Outcome> {
    let mut input = Input::open(&arguments.path, options)?;
    input.require_writable()?;
    let edit = to_edit(arguments)?;
    // Other services may use a type or its members. All other names belong to one service.
    if !matches!(edit, Edit::Rename { .. }) {
        input.add_neighbours_that_share_definitions()?;
    }
    let service = input.load_main_service(options.inputs)?;

    let change = match service.analysis.edit(&edit, Reach::All) {
        Err(EditError::Unreadable) => {
            report_errors(&service.analysis);
            return Ok(Outcome::InputHasErrors);
        }
        Err(EditError::UnreadableUse { name, mut file }) => {
            file.path = display(&file.path);
            bail!(EditError::UnreadableUse { name, file });
        }
        Err(EditError::ChangesMeaning { file, line, reason }) => {
            let file = display(&file);
            messages::error(format_args!("{file}:{line}: nothing is renamed, since {reason}"));
            return Ok(Outcome::InputHasErrors);
        }
        result => result?,
    };

    update_layout_file(&mut input, &service, &edit, &change, options)?;
    for (path, file_edit) in change.files {
        if !input.may_change(&service, &path) {
            bail!("that would change {}, which is among the `--profiles`", display(&path));
        }
        input.change(&path, file_edit.into());
    }
    input.save()?;
    for remark in change.remarks {
        messages::note(remark);
    }
    Ok(Outcome::Success)
}

fn to_edit(Rename { kind, old, new, .. }: &Rename) -> Result<Edit> {
    let in_service = |kind: NameKind| Edit::Rename {
        kind,
        old: old.clone(),
        new: new.clone(),
    };
    let member = |kind: MemberKind| {
        let (type_name, member_name) = old
            .rsplit_once('/')
            .with_context(|| format!("write the type too, as in `TYPE/{old}`"))?;
        anyhow::Ok(Edit::RenameMember {
            kind,
            type_name: type_name.to_owned(),
            old: member_name.to_owned(),
            new: new.clone(),
        })
    };
    Ok(match kind {
        RenameKind::Node => in_service(NameKind::Node),
        RenameKind::Input => in_service(NameKind::Input),
        RenameKind::Output => in_service(NameKind::Output),
        RenameKind::Group => in_service(NameKind::Group),
        RenameKind::Policy => in_service(NameKind::Policy),
        RenameKind::Type => Edit::RenameType {
            kind: None,
            old: old.clone(),
            new: new.clone(),
        },
        RenameKind::Property => member(MemberKind::Property)?,
        RenameKind::Attribute => member(MemberKind::Attribute)?,
        RenameKind::Capability => member(MemberKind::Capability)?,
        RenameKind::Requirement => member(MemberKind::Requirement)?,
        RenameKind::Operation => member(MemberKind::Operation)?,
    })
}

fn update_layout_file(
    input: &mut Input,
    service: &Service,
    edit: &Edit,
    change: &Change,
    options: Options,
) -> Result<()> {
    let mut change = change.clone();
    if let Some(file) = options.inputs
        && change.trial_values.take().is_some()
    {
        messages::note(format_args!("{} still has the old name", file.display()));
    }
    match service.layout_file_after(edit, &change) {
        Some(updated) => input.read_and_change(&Design::layout_path(&service.entry), updated),
        None => Ok(()),
    }
}
