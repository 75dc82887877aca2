//! Renaming nodes, inputs, types and the members of types.
//!
//! [`types`] and [`members`] list every place where a name can occur. There, `@` marks each name that a rename must
//! change, and no other. [`implied`] has the renames that must write more than the new name, [`refusals`] those that
//! cannot keep the meaning, and [`random`] renames everything in random services.

mod implied;
mod members;
mod random;
mod refusals;
mod types;

use tela_core::{Edit, EditError};

use crate::harness::{TestProject, borrowed};

/// A project of the files without their `@` marks. The first is the one that is open.
fn without_marks(marked_files: &[(&str, &str)]) -> TestProject {
    let files: Vec<_> = marked_files
        .iter()
        .map(|(path, text)| (*path, text.replace('@', "")))
        .collect();
    TestProject::new(&borrowed(&files))
}

/// Asserts that an edit changes each `@old` to `new`, and nothing else. It does so a second time with CRLF line breaks
/// and a byte-order mark, which shift every offset.
#[track_caller]
fn assert_renames(marked_files: &[(&str, &str)], edit: &Edit, old: &str, new: &str) {
    let marked_name = format!("@{old}");
    assert!(
        marked_files.iter().any(|(_, text)| text.contains(&marked_name)),
        "no file has `{marked_name}`"
    );

    for (start, line_break) in [("", "\n"), ("\u{feff}# A header.\r\n", "\r\n")] {
        let reformat = |text: &str| format!("{start}{}", text.replace('\n', line_break));
        let files: Vec<_> = marked_files
            .iter()
            .map(|(path, text)| (*path, reformat(text)))
            .collect();
        let mut project = without_marks(&borrowed(&files));
        project.assert_no_errors(&project.entry);

        project.edit(edit);
        for (path, text) in &files {
            let expected = text.replace(&marked_name, new).replace('@', "");
            assert_eq!(
                project.text(path).trim_start_matches('\u{feff}'),
                expected.trim_start_matches('\u{feff}')
            );
        }
    }
}

/// `FILE:LINE: REASON` for an edit that must be refused because it would change the meaning.
#[track_caller]
fn meaning_refusal(files: &[(&str, &str)], edit: &Edit) -> String {
    match TestProject::new(files).try_edit(edit) {
        Err(EditError::ChangesMeaning { file, line, reason }) => format!("{file}:{line}: {reason}"),
        result => panic!("{edit:?} gave {result:?}"),
    }
}
