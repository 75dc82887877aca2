//! Files as 2.0 data, and their way back into text.

use tela_text::{Source, path};
use tela_tosca::grammar::{CUSTOMARY_ORDER, VERSION, Version};
use tela_tosca::project::{File, ProjectFiles, SIMPLE_2_NAMES};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Draft, DraftError, Node, Reach, Value};

use super::Remark;
use super::upgrader::{Finding, Upgrader};
use super::written_out::{Definitions, WrittenOut};

/// The name of the file for built-in types that several files need.
const SHARED_TYPES: &str = "simple-profile-types";

/// One file as 2.0 data, as yet without the built-in types that it needs.
pub(super) struct Rewritten {
    pub path: String,
    data: Value,
    spellings: Vec<(Node, String)>,
    pub remarks: Vec<Remark>,
    pub changes: Vec<Remark>,
    /// The keynames that some of the changes are about.
    pub lost_keynames: Vec<String>,
    /// The namespace under which it names types of the 2.0 profile, if it does.
    profile: Option<String>,
    /// The paths of the files that it has to import besides those that it does.
    imports: Vec<String>,
    needs: Definitions,
}

impl Rewritten {
    pub fn new(model: SemanticModel, file: &File, root: &Node, written_out: &WrittenOut) -> Self {
        let mut upgrader = Upgrader::new(model, file, written_out);
        let data = upgrader.file(root);
        let needs = upgrader.written_out_definitions();
        let Upgrader {
            spellings,
            findings,
            names,
            ..
        } = upgrader;
        let (mut remarks, mut changes, mut lost_keynames) = (Vec::new(), Vec::new(), Vec::new());
        for Finding {
            span,
            message,
            changes_meaning,
            keyname,
        } in findings
        {
            lost_keynames.extend(keyname);
            let list = if changes_meaning { &mut changes } else { &mut remarks };
            list.push(Remark {
                region: model.region(span),
                message,
            });
        }
        Self {
            path: file.path.clone(),
            data,
            spellings: spellings.into_values().collect(),
            remarks,
            changes,
            lost_keynames,
            profile: names.profile(),
            imports: names.borrowed.into_iter().collect(),
            needs,
        }
    }

    pub fn source(mut self, file: &File) -> Result<Source, DraftError> {
        self.needs.write(&mut self.data);
        self.imports
            .extend(self.needs.borrowed.into_iter().filter(|path| *path != self.path));
        add_imports(
            &mut self.data,
            &self.path,
            &self.imports,
            self.profile.or(self.needs.profile),
        );
        revise(file, |draft| {
            draft.rename_each(&self.spellings)?;
            draft.put_first(VERSION)?;
            draft.revise(|old| *old = self.data.ordered(CUSTOMARY_ORDER))
        })
    }
}

/// A type that two files each define would be two types. So where several files need built-in types, those move to a
/// new file that they all import. Gives the new files.
pub(super) fn share_built_in_types(project: &ProjectFiles, files: &mut [Rewritten]) -> Vec<(String, Source)> {
    let mut users = Vec::from_iter(files.iter_mut().filter(|file| !file.needs.types.is_empty()));
    if users.len() < 2 {
        return Vec::new();
    }
    let (mut shared, mut taken): (Vec<(String, Definitions)>, _) = (Vec::new(), project.clone());
    for user in &mut users {
        let needs = std::mem::take(&mut user.needs);
        let position = shared
            .iter()
            .position(|(_, known)| known.agrees_with(&needs))
            .unwrap_or_else(|| {
                let path = taken.free_path(&user.path, SHARED_TYPES);
                taken.insert(&path, "");
                shared.push((path, Definitions::default()));
                shared.len() - 1
            });
        user.imports.push(shared[position].0.clone());
        shared[position].1.extend(needs);
    }
    let write = |(path, definitions): (String, Definitions)| {
        let description = "Types from Simple Profile 1.x and its libraries, as TOSCA 2.0.";
        let mut data = Value::map([(VERSION, Version::V2_0.alias()), ("description", description)].map(text_entry));
        definitions.write(&mut data);
        add_imports(
            &mut data,
            &path,
            &Vec::from_iter(definitions.borrowed),
            definitions.profile,
        );
        (path, Source::from(data.ordered(CUSTOMARY_ORDER).in_lines().as_str()))
    };
    shared.into_iter().map(write).collect()
}

fn text_entry<'k>((key, text): (&'k str, &str)) -> (&'k str, Value) {
    (key, Value::text(text))
}

fn add_imports(data: &mut Value, importer: &str, paths: &[String], profile: Option<String>) {
    for imported in paths {
        data.push(&["imports"], Value::Text(path::relative(importer, imported)));
    }
    if let Some(namespace) = profile {
        data.push(
            &["imports"],
            Value::map([("profile", SIMPLE_2_NAMES[0]), ("namespace", &namespace)].map(text_entry)),
        );
    }
}

pub(super) fn revise(
    file: &File,
    change: impl FnOnce(&mut Draft) -> Result<(), DraftError>,
) -> Result<Source, DraftError> {
    let mut draft = file.draft(Reach::Here)?;
    draft.spares_comments = true;
    change(&mut draft).map(|()| file.source.edited(draft.text()))
}
