//! Removes named definitions, with the requirement assignments, memberships and mappings that refer to them.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::ast::GroupOrPolicy;
use tela_tosca::topology::{Memberships, SemanticModel, Topology};
use tela_tosca::types::{NameResolution, Reference};
use tela_yaml::{Name, Path, Reach, Removal};

use crate::edit::editor::Editor;
use crate::edit::error::EditResult;
use crate::edit::request::NameKind;
use crate::edit::wording::{counted, join_counts, join_phrases};

/// A node, an input, an output, a group or a policy that is to be deleted.
pub(super) struct Definition<'a> {
    pub kind: NameKind,
    /// The name at the place of the definition.
    pub name: &'a Name,
}

impl<'a> Definition<'a> {
    pub fn find(editor: &Editor<'a>, kind: NameKind, name: &str) -> EditResult<Self> {
        let name = editor.editable_definition(kind, name)?;
        Ok(Self { kind, name })
    }
}

/// How many references of each kind a deletion removes.
#[derive(Default)]
struct ReferenceCounts {
    requirements: usize,
    memberships: usize,
    mappings: usize,
    /// The references that stay because they cannot be removed safely, such as those in the arguments of a function.
    kept: usize,
}

/// Removes definitions and the references to them, in one step with `removals`, and says in the notice what went.
pub(super) fn delete_definitions(
    editor: &mut Editor,
    definitions: &[Definition],
    mut removals: Vec<Removal>,
) -> EditResult {
    if definitions.is_empty() {
        return Ok(editor.draft.remove(removals)?);
    }

    let aliased_lists = aliased_requirement_lists(editor.model);
    let mut counts = ReferenceCounts::default();
    for reference in references_from_elsewhere(editor, definitions) {
        let Some(mut removal) = reference
            .removable_span
            .and_then(|span| editor.removal_of_reference(span))
        else {
            counts.kept += 1;
            continue;
        };
        keep_list_if_aliased(editor.model, &mut removal, &aliased_lists);
        counts.count_removal(editor, &removal);
        removals.push(removal);
    }

    for definition in definitions {
        // `node_templates` is required, so it stays even when it is empty. The other sections do not.
        let keep_depth = if definition.kind == NameKind::Node {
            Editor::SECTION_DEPTH
        } else {
            1
        };
        let path = editor.definition_path(definition.kind, definition.name);
        removals.push(Removal { path, keep_depth });
    }
    // A reference to a deleted definition is wrong for all that share its text, so there is nothing to ask the user.
    editor.draft.reach = Reach::All;
    editor.draft.remove(removals)?;

    editor.set_notice(notice(editor.model, definitions, &counts));
    Ok(())
}

/// The references to the definitions, each once, without those that are inside one of the definitions.
fn references_from_elsewhere<'a>(editor: &Editor<'a>, definitions: &[Definition]) -> Vec<&'a Reference> {
    let name_spans: HashSet<Span> = definitions.iter().map(|definition| definition.name.span()).collect();
    let paths: HashSet<Path> = definitions
        .iter()
        .map(|definition| editor.definition_path(definition.kind, definition.name))
        .collect();
    // The path of a policy in a list has one step more than that of any other definition.
    let depths = [Editor::SECTION_DEPTH + 1, Editor::SECTION_DEPTH + 2];
    let is_inside_definition = |span: Span| {
        let path = editor.original_path_to(span);
        path.is_some_and(|path| depths.iter().any(|&depth| paths.contains(&path.prefix(depth))))
    };

    let mut seen = HashSet::new();
    let references = editor.model.index.references();
    references
        .filter(|reference| matches!(reference.resolution, NameResolution::Defined(span) if name_spans.contains(&span)))
        .filter(|reference| seen.insert(reference.name.span()) && !is_inside_definition(reference.name.span()))
        .collect()
}

/// The spans of the lists of requirements that another node uses through an alias.
fn aliased_requirement_lists(model: SemanticModel) -> HashSet<Span> {
    let nodes = model.topology.nodes.values();
    nodes
        .filter_map(|node| node.template.body.get("requirements"))
        .filter(|list| list.resolve_alias().span() != list.span())
        .map(|alias| alias.resolve_alias().span())
        .collect()
}

/// A list with an anchor must stay even when it loses its last item, since its aliases need it.
fn keep_list_if_aliased(model: SemanticModel, removal: &mut Removal, aliased_lists: &HashSet<Span>) {
    if aliased_lists.is_empty() {
        return;
    }
    let list_path = removal.path.prefix(removal.path.len().saturating_sub(1));
    let list = model
        .entry()
        .document()
        .root
        .as_ref()
        .and_then(|root| root.at(&list_path));
    if list.is_some_and(|list| aliased_lists.contains(&list.span())) {
        removal.keep_depth = list_path.len();
    }
}

impl ReferenceCounts {
    fn count_removal(&mut self, editor: &Editor, removal: &Removal) {
        let section = removal.path.prefix(Editor::SECTION_DEPTH);
        let is_in = |keyname: &str| section == editor.section_path(keyname);
        if is_in("substitution_mappings") {
            self.mappings += 1;
        } else if is_in("groups") || is_in("policies") {
            self.memberships += 1;
        } else {
            self.requirements += 1;
        }
    }
}

/// A notice such as "Deleted `db`, with 2 requirements and 1 membership. No node is left in the group `data`."
fn notice(model: SemanticModel, definitions: &[Definition], counts: &ReferenceCounts) -> String {
    let deleted = match definitions {
        [only] => format!("`{}`", only.name),
        [first, rest @ ..] if rest.iter().all(|definition| definition.kind == first.kind) => {
            counted(definitions.len(), first.kind.noun())
        }
        _ => counted(definitions.len(), "thing"),
    };
    let references = join_counts([
        (counts.requirements, "requirement"),
        (counts.memberships, "membership"),
        (counts.mappings, "mapping"),
    ]);
    let mut notice = match references {
        Some(references) => format!("Deleted {deleted}, with {references}."),
        None => format!("Deleted {deleted}."),
    };

    let emptied = emptied_groupings(model.topology, definitions);
    if !emptied.is_empty() {
        notice += &format!(" No node is left in {}.", join_phrases(emptied));
    }
    if counts.kept > 0 {
        let kept = counted(counts.kept, "reference");
        notice += &format!(" {kept} could not be removed safely: see the problems.");
    }
    notice
}

/// A phrase for each group and policy that stays, and that loses its last node through the deletion.
fn emptied_groupings(topology: &Topology, definitions: &[Definition]) -> Vec<String> {
    let deleted_members: HashSet<&str> = definitions
        .iter()
        .filter(|definition| matches!(definition.kind, NameKind::Node | NameKind::Group))
        .map(|definition| definition.name.as_str())
        .collect();
    let memberships = Memberships::new(topology);

    let mut emptied = Vec::new();
    for kind in [NameKind::Group, NameKind::Policy] {
        for grouping in kind.groupings(&topology.service) {
            let stays = definitions
                .iter()
                .all(|definition| definition.name.span() != grouping.name.span());
            let has_node_without = |ignored: &HashSet<&str>| contains_node(topology, &memberships, grouping, ignored);
            if stays && has_node_without(&HashSet::new()) && !has_node_without(&deleted_members) {
                emptied.push(format!("the {} `{}`", kind.noun(), grouping.name));
            }
        }
    }
    emptied
}

/// Whether a group or a policy has a node, directly or through groups, if the `ignored` members do not count.
fn contains_node(
    topology: &Topology,
    memberships: &Memberships,
    grouping: &GroupOrPolicy,
    ignored: &HashSet<&str>,
) -> bool {
    let mut pending: Vec<&Name> = grouping.members.iter().collect();
    let mut seen = HashSet::new();
    while let Some(member) = pending.pop() {
        if ignored.contains(member.as_str()) || !seen.insert(member) {
            continue;
        }
        if topology.node_id(member).is_some() {
            return true;
        }
        if let Some(group) = memberships.group(member) {
            pending.extend(&group.members);
        }
    }
    false
}
