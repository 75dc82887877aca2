//! Renaming. In these files `@` stands before each name that a rename must change, and before no other.

mod implied;
mod members;
mod random;
mod refusals;
mod types;

use tela_core::{Edit, EditError, MemberKind, NameKind};

use crate::workbench::Workbench;

fn named(kind: NameKind, old: &str, new: &str) -> Edit {
    Edit::Rename {
        kind,
        old: old.into(),
        new: new.into(),
    }
}

fn of_type(old: &str, new: &str) -> Edit {
    Edit::RenameType {
        kind: None,
        old: old.into(),
        new: new.into(),
    }
}

fn member(kind: MemberKind, old: &str, new: &str) -> Edit {
    let (type_name, old) = old.rsplit_once('/').unwrap();
    Edit::RenameMember {
        kind,
        type_name: type_name.into(),
        old: old.into(),
        new: new.into(),
    }
}

/// The files without their marks. The first is the one that is open.
fn bench(files: &[(&str, &str)]) -> Workbench {
    let texts = Vec::from_iter(files.iter().map(|(path, text)| (*path, text.replace('@', ""))));
    Workbench::new(&Vec::from_iter(texts.iter().map(|(path, text)| (*path, text.as_str()))))
}

/// The marked places that have the name `old` get the name `new`, and nothing else changes: also in files with other
/// line breaks and a byte-order mark.
#[track_caller]
fn assert_renames(files: &[(&str, &str)], edit: &Edit, old: &str, new: &str) {
    for (start, line_break) in [("", "\n"), ("\u{feff}# A header.\r\n", "\r\n")] {
        let texts = Vec::from_iter(
            files
                .iter()
                .map(|(path, text)| (*path, format!("{start}{}", text.replace('\n', line_break)))),
        );
        let mut bench = bench(&Vec::from_iter(texts.iter().map(|(path, text)| (*path, text.as_str()))));
        assert_eq!(bench.errors(&bench.entry), [""; 0]);
        bench.edit(edit);
        for (path, text) in &texts {
            let expected = text.replace(&format!("@{old}"), new).replace('@', "");
            assert_eq!(
                bench.text(path).trim_start_matches('\u{feff}'),
                expected.trim_start_matches('\u{feff}')
            );
        }
    }
}

/// The place and the reason of a refusal, which leaves the files as they are.
#[track_caller]
fn refusal(files: &[(&str, &str)], edit: &Edit) -> String {
    match bench(files).try_edit(edit) {
        Err(EditError::ChangesMeaning { file, line, reason }) => format!("{file}:{line}: {reason}"),
        other => panic!("{other:?}"),
    }
}
