//! Turns translated files back into text, together with the copied types and the imports that they need.

use tela_text::{Source, path};
use tela_tosca::grammar::{CUSTOMARY_ORDER, VERSION_KEYNAME, Version};
use tela_tosca::project::{File, ProjectFiles, SIMPLE_PROFILE_NAMES};
use tela_yaml::{Draft, DraftError, Reach, Value};

use super::translate::{CopiedTypes, TranslatedFile};

/// The stem of the name of the new file for copied types that several files need.
const SHARED_TYPES_STEM: &str = "simple-profile-types";

/// Splices the translation of a file into the file's old text.
pub(super) fn write_translated_file(file: &File, translated: TranslatedFile) -> Result<Source, DraftError> {
    let TranslatedFile {
        path,
        mut data,
        spellings,
        profile_namespace,
        mut extra_imports,
        copied_types,
        ..
    } = translated;

    copied_types.write_into(&mut data);
    extra_imports.extend(copied_types.extra_imports.into_iter().filter(|import| *import != path));
    add_imports(
        &mut data,
        &path,
        &extra_imports,
        profile_namespace.or(copied_types.profile_namespace),
    );

    edit_file(file, |draft| {
        draft.rename_each(&spellings)?;
        draft.move_key_first(VERSION_KEYNAME)?;
        draft.revise(|old| *old = data.with_key_order(CUSTOMARY_ORDER))
    })
}

/// Returns the text of a file after `edit`. A comment on something that is removed stays in the text.
pub(super) fn edit_file(
    file: &File,
    edit: impl FnOnce(&mut Draft) -> Result<(), DraftError>,
) -> Result<Source, DraftError> {
    let mut draft = file.draft(Reach::Here)?;
    draft.keeps_comments = true;
    edit(&mut draft)?;
    Ok(file.source.with_text(draft.text()))
}

/// If several files need copied types, moves those types to a new file that they all import. Returns the new files.
///
/// A type that two files each defined would be two different types. There is more than one new file only if the copies
/// contradict each other.
pub(super) fn share_copied_types(project: &ProjectFiles, files: &mut [TranslatedFile]) -> Vec<(String, Source)> {
    let users: Vec<&mut TranslatedFile> = files.iter_mut().filter(|file| !file.copied_types.is_empty()).collect();
    if users.len() < 2 {
        return Vec::new();
    }

    let mut project = project.clone();
    let mut shared_files: Vec<(String, CopiedTypes)> = Vec::new();
    for user in users {
        let needed = std::mem::take(&mut user.copied_types);
        if let Some((path, shared)) = shared_files
            .iter_mut()
            .find(|(_, shared)| shared.is_compatible_with(&needed))
        {
            user.extra_imports.push(path.clone());
            shared.extend(needed);
        } else {
            let path = project.unused_path(&user.path, SHARED_TYPES_STEM);
            project.insert(&path, "");
            user.extra_imports.push(path.clone());
            shared_files.push((path, needed));
        }
    }

    let write = |(path, copied_types): (String, CopiedTypes)| {
        let source = write_shared_file(&path, copied_types);
        (path, source)
    };
    shared_files.into_iter().map(write).collect()
}

fn write_shared_file(path: &str, copied_types: CopiedTypes) -> Source {
    let mut data = Value::map([
        (VERSION_KEYNAME, Value::text(Version::V2_0.alias())),
        (
            "description",
            Value::text("Types from Simple Profile 1.x and its libraries, as TOSCA 2.0."),
        ),
    ]);
    copied_types.write_into(&mut data);
    let imports: Vec<String> = copied_types.extra_imports.into_iter().collect();
    add_imports(&mut data, path, &imports, copied_types.profile_namespace);
    Source::from(data.with_key_order(CUSTOMARY_ORDER).to_yaml().as_str())
}

/// Appends to `imports` the files at `paths` and, if it has a namespace, the 2.0 profile.
fn add_imports(data: &mut Value, importer_path: &str, paths: &[String], profile_namespace: Option<String>) {
    for imported in paths {
        data.push(&["imports"], Value::Text(path::relative(importer_path, imported)));
    }
    if let Some(namespace) = profile_namespace {
        let import = Value::map([
            ("profile", Value::text(SIMPLE_PROFILE_NAMES[0])),
            ("namespace", Value::Text(namespace)),
        ]);
        data.push(&["imports"], import);
    }
}
