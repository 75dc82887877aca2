//! Makes one difference of a [comparison](crate::diff) in a design.

use tela_diagram::Positions;
use tela_formats::design::Design;
use tela_tosca::ast::Document;
use tela_tosca::project::ProjectFiles;
use tela_tosca::resolved::{Section, Status};
use tela_yaml::Node;

use super::design::merge_positions;
use super::graft::{Selector, graft};
use super::is_single;
use super::names::{self, Definition, Renames};
use crate::diff::{Difference, Item, is_header_keyname};
use crate::edit::EditError;

fn refusal(reason: impl Into<String>) -> EditError {
    EditError::Invalid(reason.into())
}

/// The design with one thing as another version has it, comments included. The difference is from comparing the two,
/// with `other` as the newer version or as the older.
///
/// What is taken uses the design's names for all that the two versions name differently.
pub fn take_difference(
    our_design: &Design,
    other: &Design,
    difference: &Difference,
    is_other_newer: bool,
) -> Result<Design, EditError> {
    let Difference {
        old_file,
        new_file,
        name,
        old_name,
        ..
    } = difference;
    let (mut files, mut names) = ([old_file, new_file], [old_name.as_ref().unwrap_or(name), name]);
    if !is_other_newer {
        files.reverse();
        names.reverse();
    }
    let taken = match files {
        [Some(ours), Some(theirs)] if difference.item != Item::File => {
            let other = if ours == theirs {
                other.clone()
            } else {
                crate::edit::files::rename(other, theirs, ours)?
            };
            let projects = [our_design.project(), other.project()];
            let taking = Taking {
                file: ours,
                names: names.map(String::as_str),
                projects,
                is_other_newer,
            };
            take_part(our_design, &other, taking, &difference.item)?
        }
        [ours, theirs] => take_file(our_design, other, [ours.as_deref(), theirs.as_deref()], difference)?,
    };
    if taken == *our_design {
        return Err(refusal(
            "this follows from another difference, such as a default or a type; take that one",
        ));
    }
    Ok(taken)
}

fn take_file(
    our_design: &Design,
    other: &Design,
    paths: [Option<&str>; 2],
    difference: &Difference,
) -> Result<Design, EditError> {
    let (mut design, path) = match paths {
        [ours, None] => return crate::edit::files::remove(our_design, ours.unwrap_or_default()),
        [Some(ours), Some(theirs)] if ours != theirs => (crate::edit::files::rename(our_design, ours, theirs)?, theirs),
        [_, Some(theirs)] => (our_design.clone(), theirs),
    };
    // What differs inside a TOSCA file that has moved is listed by itself.
    if difference.status == Status::Renamed && difference.details.is_empty() {
        return Ok(design);
    }
    if let Some(source) = other.contents.texts.get(path) {
        design.contents.binaries.remove(path);
        design.contents.texts.insert(path.to_owned(), source.clone());
    } else if let Some(content) = other.contents.binaries.get(path).filter(|_| path != design.entry) {
        design.contents.texts.remove(path);
        design.contents.binaries.insert(path.to_owned(), content.clone());
    } else {
        return Err(refusal(format!(
            "the other version has only the name of `{path}`, and not its content"
        )));
    }
    design
        .contents
        .modes
        .extend(other.contents.modes.get(path).map(|&mode| (path.to_owned(), mode)));
    if let Some(positions) = other.canvas.layout.get(path) {
        design
            .canvas
            .layout
            .entry(path.to_owned())
            .or_insert_with(|| positions.clone());
    }
    Ok(design)
}

fn take_part(our_design: &Design, other: &Design, mut taking: Taking, item: &Item) -> Result<Design, EditError> {
    let (file, [our_name, their_name]) = (taking.file, taking.names);
    if !taking
        .document(OURS)?
        .version
        .is_compatible_with(taking.document(THEIRS)?.version)
    {
        return Err(refusal(format!(
            "only one version of `{file}` is TOSCA 2.0; upgrade the other first"
        )));
    }
    match item {
        Item::Definition(section) => taking.take_definition(*section)?,
        Item::Relationship {
            source,
            requirement,
            target,
        } => {
            taking.take_relationship(source, requirement, target.as_deref())?;
        }
        _ => taking.take_header()?,
    }

    let mut design = our_design.clone();
    design.contents.texts.extend(
        taking.projects[OURS]
            .files()
            .map(|file| (file.path.clone(), file.source.clone())),
    );
    if *item == Item::Definition(Section::Node) && design != *our_design {
        let open = std::mem::replace(&mut design.entry, file.to_owned());
        design.follow_rename(our_name, their_name);
        design.entry = open;
        let position = other
            .canvas
            .layout
            .get(file)
            .and_then(|positions| positions.get_key_value(their_name));
        let position = Positions::from_iter(position.map(|(name, &at)| (name.clone(), at)));
        if let Some(positions) = design.canvas.layout.get_mut(file) {
            merge_positions(&Positions::new(), positions, &position);
        }
    }
    Ok(design)
}

const OURS: usize = 0;
const THEIRS: usize = 1;

/// The two versions of a project, while a part of one file goes from theirs to ours.
struct Taking<'a> {
    file: &'a str,
    /// What each version calls the part.
    names: [&'a str; 2],
    projects: [ProjectFiles; 2],
    is_other_newer: bool,
}

impl Taking<'_> {
    fn document(&self, version: usize) -> Result<&Document, EditError> {
        let document = self.projects[version].file(self.file).map(|file| file.document());
        document
            .filter(|document| document.root.is_some())
            .ok_or(EditError::Unreadable)
    }

    fn definition(&self, section: Section, name: &str) -> Result<Definition, EditError> {
        let service = self.document(OURS)?.version.service_keyname();
        let keys = match section {
            Section::Type(kind) => vec![kind.keyname(), name],
            Section::SubstitutionMappings => vec![service, "substitution_mappings"],
            Section::Input => vec![service, "inputs", name],
            Section::Node => vec![service, "node_templates", name],
            Section::RelationshipTemplate => vec![service, "relationship_templates", name],
            Section::Group => vec![service, "groups", name],
            Section::Policy => vec![service, "policies", name],
            Section::Workflow => vec![service, "workflows", name],
            Section::Output => vec![service, "outputs", name],
        };
        Ok(Definition {
            file: self.file.to_owned(),
            keys: keys.into_iter().map(str::to_owned).collect(),
        })
    }

    /// Our names for their definitions, inferred in the same direction as the comparison did.
    fn our_names(&self) -> Renames {
        let [ours, theirs] = &self.projects;
        if self.is_other_newer {
            Renames::between(ours, theirs).inverted()
        } else {
            Renames::between(theirs, ours)
        }
    }

    /// Gives one version the other's text of an entry.
    fn copy(&mut self, to: usize, keys: &[String], item: Option<Selector>) -> Result<(), EditError> {
        let envelope = self.document(to)?.envelope.iter().copied();
        let keys = envelope.chain(keys.iter().map(String::as_str));
        let selectors = Vec::from_iter(keys.map(Selector::named).chain(item));
        let [target, source] = [to, 1 - to].map(|version| self.projects[version].source(self.file));
        let grafted = target
            .zip(source)
            .and_then(|(target, source)| graft(target, source, &selectors));
        self.projects[to].insert(self.file, grafted.ok_or(EditError::Distorted)?);
        Ok(())
    }

    fn take_definition(&mut self, section: Section) -> Result<(), EditError> {
        let (ours, theirs) = (
            self.definition(section, self.names[OURS])?,
            self.definition(section, self.names[THEIRS])?,
        );
        // Its own name and those of its members become theirs. Every other name stays ours.
        let (mut inside, outside) = self.our_names().split_at(&theirs);
        if ours != theirs {
            if names::key_at(&self.projects[OURS], &theirs).is_some() {
                return Err(refusal(format!(
                    "this project has another {} `{}`",
                    section.noun(),
                    self.names[THEIRS]
                )));
            }
            inside.insert(theirs.clone(), self.names[OURS]);
        }
        inside.inverted().apply(&mut self.projects[OURS]);
        outside.apply(&mut self.projects[THEIRS]);

        // The relationships of a node are differences of their own.
        let is_in_both = self
            .projects
            .iter()
            .all(|project| names::key_at(project, &theirs).is_some());
        if section == Section::Node && is_in_both {
            self.copy(THEIRS, &names::joined(&theirs.keys, "requirements"), None)?;
        }
        self.copy(OURS, &theirs.keys, None)
    }

    /// The names are those of the newer version.
    fn take_relationship(&mut self, source: &str, requirement: &str, target: Option<&str>) -> Result<(), EditError> {
        let our_names = self.our_names();
        our_names.apply(&mut self.projects[THEIRS]);
        let our_name = |node: &str| {
            let renamed = our_names.new_name(&self.definition(Section::Node, node).ok()?);
            renamed.filter(|_| self.is_other_newer)
        };
        let (source, target) = (
            our_name(source).unwrap_or(source),
            target.map(|node| our_name(node).unwrap_or(node)),
        );
        let node = self.definition(Section::Node, source)?;
        if names::key_at(&self.projects[OURS], &node).is_none() {
            return Err(refusal(format!("this project has no node `{source}`; take that first")));
        }
        let is_single = is_single(
            self.projects[OURS].load_service(self.file).as_ref(),
            source,
            requirement,
        );
        let item = Selector {
            name: requirement,
            target,
            replaces_namesake: is_single,
        };
        self.copy(OURS, &names::joined(&node.keys, "requirements"), Some(item))
    }

    fn take_header(&mut self) -> Result<(), EditError> {
        let mut paths = Vec::new();
        for document in [self.document(THEIRS)?, self.document(OURS)?] {
            let service = document.version.service_keyname();
            let keys = |map: Option<&Node>| {
                let entries = map.into_iter().flat_map(Node::entries);
                Vec::from_iter(entries.filter_map(|entry| entry.key.text().map(str::to_owned)))
            };
            paths.extend(keys(document.root.as_ref()).into_iter().map(|key| vec![key]));
            paths.extend(
                keys(document.service_node())
                    .into_iter()
                    .map(|key| vec![service.to_owned(), key]),
            );
        }
        for keys in paths.iter().filter(|keys| is_header_keyname(keys)) {
            self.copy(OURS, keys, None)?;
        }
        Ok(())
    }
}
