//! Applies one difference of a [comparison](crate::diff) to a design. This is the designer's **Take this** button.
//!
//! A difference in a whole file adds, removes, moves or replaces that file. For a difference inside a TOSCA file:
//!
//! 1. Their version gets our names for all other things that the two versions name differently.
//! 2. Our version gets their name for the thing itself, if they have renamed it.
//! 3. [`copy_entry()`] copies the entry from their text to ours.

use tela_diagram::Positions;
use tela_formats::design::Design;
use tela_tosca::ast::Document;
use tela_tosca::project::ProjectFiles;
use tela_tosca::resolved::{ChangeStatus, DefinitionKind};
use tela_yaml::Node;

use super::copy_entry::{ChildSelector, copy_entry};
use super::names::{KeyLocation, RenameSet, append_key};
use super::positions::merge_positions;
use super::project::allows_only_one_assignment;
use super::versions::{Side, Sides};
use crate::diff::{DiffItem, Difference, is_header_keyname};
use crate::edit::{EditError, files};

/// Returns `ours` with one thing as `theirs` has it, comments included.
///
/// `difference` comes from comparing the two designs. `is_theirs_newer` says whether `theirs` was the newer version in
/// that comparison. The text that is taken uses our names for everything else that the two versions name differently.
pub fn take_difference(
    ours: &Design,
    theirs: &Design,
    difference: &Difference,
    is_theirs_newer: bool,
) -> Result<Design, EditError> {
    let newer_side = if is_theirs_newer { Side::Theirs } else { Side::Ours };
    let paths = Sides::from_fn(|side| {
        let path = if side == newer_side {
            &difference.new_file
        } else {
            &difference.old_file
        };
        path.as_deref()
    });

    let taken = match (paths.ours, paths.theirs) {
        (Some(our_path), Some(their_path)) if difference.item != DiffItem::File => {
            let theirs = if our_path == their_path {
                theirs.clone()
            } else {
                files::rename(theirs, their_path, our_path)?
            };
            take_from_file(Sides { ours, theirs: &theirs }, our_path, difference, newer_side)?
        }
        _ => take_whole_file(Sides { ours, theirs }, paths, difference)?,
    };
    if taken == *ours {
        return Err(invalid(
            "this follows from another difference, such as a default or a type; take that one",
        ));
    }
    Ok(taken)
}

fn invalid(reason: impl Into<String>) -> EditError {
    EditError::Invalid(reason.into())
}

/// Adds, removes, moves or replaces a file. `paths` has its path in each design that has it.
fn take_whole_file(
    designs: Sides<&Design>,
    paths: Sides<Option<&str>>,
    difference: &Difference,
) -> Result<Design, EditError> {
    let Sides { ours, theirs } = designs;
    let Some(path) = paths.theirs else {
        return files::remove(ours, paths.ours.unwrap_or_default());
    };
    let mut design = match paths.ours {
        Some(our_path) if our_path != path => files::rename(ours, our_path, path)?,
        _ => ours.clone(),
    };
    // What differs inside a TOSCA file that has moved is listed as differences of its own.
    if difference.status == ChangeStatus::Renamed && difference.details.is_empty() {
        return Ok(design);
    }

    if let Some(source) = theirs.contents.texts.get(path) {
        design.contents.binaries.remove(path);
        design.contents.texts.insert(path.to_owned(), source.clone());
    } else if let Some(binary) = theirs.contents.binaries.get(path)
        && path != design.entry
    {
        design.contents.texts.remove(path);
        design.contents.binaries.insert(path.to_owned(), binary.clone());
    } else {
        return Err(invalid(format!(
            "the other version has only the name of `{path}`, and not its content"
        )));
    }

    if let Some(&mode) = theirs.contents.modes.get(path) {
        design.contents.modes.insert(path.to_owned(), mode);
    }
    if let Some(positions) = theirs.canvas.layout.get(path) {
        design
            .canvas
            .layout
            .entry(path.to_owned())
            .or_insert_with(|| positions.clone());
    }
    Ok(design)
}

/// Takes a definition, a relationship or the header from the TOSCA file that is at `path` in both designs.
fn take_from_file(
    designs: Sides<&Design>,
    path: &str,
    difference: &Difference,
    newer_side: Side,
) -> Result<Design, EditError> {
    let names = Sides::from_fn(|side| match &difference.old_name {
        Some(old_name) if side != newer_side => old_name.as_str(),
        _ => difference.name.as_str(),
    });
    let mut copier = EntryCopier {
        path,
        projects: designs.map(|design| design.project()),
        newer_side,
    };
    let our_version = copier.document(Side::Ours)?.version;
    if !our_version.is_compatible_with(copier.document(Side::Theirs)?.version) {
        return Err(invalid(format!(
            "only one version of `{path}` is TOSCA 2.0; upgrade the other first"
        )));
    }

    match &difference.item {
        DiffItem::Definition(section) => copier.take_definition(*section, names)?,
        DiffItem::Relationship {
            source,
            requirement,
            target,
        } => {
            copier.take_relationship(source, requirement, target.as_deref())?;
        }
        DiffItem::Header | DiffItem::File => copier.take_header()?,
    }

    let mut design = designs.ours.clone();
    for file in copier.projects.ours.files() {
        design.contents.texts.insert(file.path.clone(), file.source.clone());
    }
    if difference.item == DiffItem::Definition(DefinitionKind::Node) && design != *designs.ours {
        update_canvas(&mut design, designs.theirs, path, names);
    }
    Ok(design)
}

/// Updates the canvas for a node that has been taken. It follows a rename, and gives a new node their position.
fn update_canvas(design: &mut Design, theirs: &Design, path: &str, node_names: Sides<&str>) {
    // `follow_rename` works on the open file.
    let open_path = std::mem::replace(&mut design.entry, path.to_owned());
    design.follow_rename(node_names.ours, node_names.theirs);
    design.entry = open_path;

    if let Some(&position) = theirs
        .canvas
        .layout
        .get(path)
        .and_then(|positions| positions.get(node_names.theirs))
        && let Some(our_positions) = design.canvas.layout.get_mut(path)
    {
        let their_positions = [(node_names.theirs.to_owned(), position)].into_iter().collect();
        merge_positions(&Positions::new(), our_positions, &their_positions);
    }
}

/// Copies entries of one file between two versions of a project. Both versions are edited on the way.
struct EntryCopier<'a> {
    /// The path of the file in both versions.
    path: &'a str,
    projects: Sides<ProjectFiles>,
    /// The side that was the newer version in the comparison.
    newer_side: Side,
}

impl EntryCopier<'_> {
    /// Takes a type, a template or another definition. `names` has the name that each version gives it.
    fn take_definition(&mut self, section: DefinitionKind, names: Sides<&str>) -> Result<(), EditError> {
        let our_location = self.locate(section, names.ours)?;
        let location = self.locate(section, names.theirs)?;

        // The name of the definition and those of its members become theirs. Every other name stays ours.
        let (mut inside, outside) = self.renames_from_theirs_to_ours().split_at(&location);
        if our_location != location {
            if location.exists_in(&self.projects.ours) {
                return Err(invalid(format!(
                    "this project has another {} `{}`",
                    section.noun(),
                    names.theirs
                )));
            }
            inside.insert(location.clone(), names.ours);
        }
        inside.inverted().apply(&mut self.projects.ours);
        outside.apply(&mut self.projects.theirs);

        // The relationships of a node are differences of their own. To keep ours, copy them to their version first.
        let is_in_both = location.exists_in(&self.projects.ours) && location.exists_in(&self.projects.theirs);
        if section == DefinitionKind::Node && is_in_both {
            self.copy_to(Side::Theirs, &append_key(&location.keys, "requirements"), None)?;
        }
        self.copy_to(Side::Ours, &location.keys, None)
    }

    /// Takes a requirement assignment. `source` and `target` are the names of nodes in the newer version.
    fn take_relationship(&mut self, source: &str, requirement: &str, target: Option<&str>) -> Result<(), EditError> {
        let renames = self.renames_from_theirs_to_ours();
        renames.apply(&mut self.projects.theirs);
        let our_new_name = |node: &str| match self.newer_side {
            Side::Theirs => renames.new_name(&self.locate(DefinitionKind::Node, node).ok()?),
            Side::Ours => None,
        };
        let source = our_new_name(source).unwrap_or(source);
        let target = target.map(|node| our_new_name(node).unwrap_or(node));

        let source_location = self.locate(DefinitionKind::Node, source)?;
        if !source_location.exists_in(&self.projects.ours) {
            return Err(invalid(format!("this project has no node `{source}`; take that first")));
        }
        let our_service = self.projects.ours.load_service(self.path);
        let assignment = ChildSelector {
            name: requirement,
            target,
            replaces_any_target: allows_only_one_assignment(our_service.as_ref(), source, requirement),
        };
        self.copy_to(
            Side::Ours,
            &append_key(&source_location.keys, "requirements"),
            Some(assignment),
        )
    }

    /// Takes all that is neither a type nor a template, such as the imports and the metadata.
    fn take_header(&mut self) -> Result<(), EditError> {
        let mut entries: Vec<Vec<String>> = Vec::new();
        for document in [self.document(Side::Theirs)?, self.document(Side::Ours)?] {
            let service = document.version.service_keyname();
            entries.extend(keys_of(document.root.as_ref()).map(|key| vec![key]));
            entries.extend(keys_of(document.service_node()).map(|key| vec![service.to_owned(), key]));
        }
        for keys in entries.iter().filter(|keys| is_header_keyname(keys)) {
            self.copy_to(Side::Ours, keys, None)?;
        }
        Ok(())
    }

    /// Gives one side the other side's text of the entry at `keys`, or of just one `item` in that entry.
    fn copy_to(&mut self, side: Side, keys: &[String], item: Option<ChildSelector>) -> Result<(), EditError> {
        let envelope = self.document(side)?.envelope.iter().copied();
        let all_keys = envelope.chain(keys.iter().map(String::as_str));
        let selectors: Vec<ChildSelector> = all_keys.map(ChildSelector::named).chain(item).collect();

        let receiver = self.projects[side].source(self.path).ok_or(EditError::Distorted)?;
        let giver = self.projects[side.opposite()]
            .source(self.path)
            .ok_or(EditError::Distorted)?;
        let new_source = copy_entry(receiver, giver, &selectors).ok_or(EditError::Distorted)?;
        self.projects[side].insert(self.path, new_source);
        Ok(())
    }

    /// Our names for their definitions. They are inferred from the older version to the newer, as the comparison did.
    fn renames_from_theirs_to_ours(&self) -> RenameSet {
        let Sides { ours, theirs } = &self.projects;
        match self.newer_side {
            Side::Theirs => RenameSet::between(ours, theirs).inverted(),
            Side::Ours => RenameSet::between(theirs, ours),
        }
    }

    /// Where the definition `name` of a section is in the file, or would be.
    fn locate(&self, section: DefinitionKind, name: &str) -> Result<KeyLocation, EditError> {
        let service = self.document(Side::Ours)?.version.service_keyname();
        let keys = match section {
            DefinitionKind::Type(kind) => vec![kind.keyname(), name],
            DefinitionKind::SubstitutionMappings => vec![service, "substitution_mappings"],
            DefinitionKind::Input => vec![service, "inputs", name],
            DefinitionKind::Node => vec![service, "node_templates", name],
            DefinitionKind::RelationshipTemplate => vec![service, "relationship_templates", name],
            DefinitionKind::Group => vec![service, "groups", name],
            DefinitionKind::Policy => vec![service, "policies", name],
            DefinitionKind::Workflow => vec![service, "workflows", name],
            DefinitionKind::Output => vec![service, "outputs", name],
        };
        Ok(KeyLocation {
            file: self.path.to_owned(),
            keys: keys.into_iter().map(str::to_owned).collect(),
        })
    }

    /// One side's version of the file, if that is readable TOSCA.
    fn document(&self, side: Side) -> Result<&Document, EditError> {
        let document = self.projects[side].file(self.path).map(|file| file.document());
        document
            .filter(|document| document.root.is_some())
            .ok_or(EditError::Unreadable)
    }
}

fn keys_of(map: Option<&Node>) -> impl Iterator<Item = String> {
    let entries = map.map(Node::entries).unwrap_or_default();
    entries.iter().filter_map(|entry| entry.key.text()).map(str::to_owned)
}
