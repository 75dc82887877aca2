//! Decides which groups and policies move to the inner service.

use tela_text::Span;
use tela_tosca::ast::GroupOrPolicy;
use tela_yaml::{Entry, Name};

use super::extraction::Extraction;
use crate::edit::excerpts::named_entries;
use crate::edit::request::NameKind;

/// A group or a policy with its YAML in the entry file.
pub(super) struct WrittenGrouping<'a> {
    grouping: &'a GroupOrPolicy,
    pub entry: &'a Entry,
}

impl<'a> Extraction<'a> {
    /// The groups and policies whose members all move, and that nothing in the outer service refers to.
    pub fn moving_groupings(&self) -> Vec<WrittenGrouping<'a>> {
        // A grouping that must stay also keeps back the groupings that contain it, and the groups that it contains.
        let mut moving = self.written_groupings();
        while let Some(position) = moving
            .iter()
            .position(|candidate| self.must_stay(candidate.grouping, &moving))
        {
            moving.remove(position);
        }
        moving
    }

    fn written_groupings(&self) -> Vec<WrittenGrouping<'a>> {
        let mut written = Vec::new();
        for kind in [NameKind::Group, NameKind::Policy] {
            let Some(section) = self.written_section(kind.keyname()) else {
                continue;
            };
            for grouping in kind.groupings(&self.model.topology.service) {
                if let Some(entry) = named_entries(section).find(|entry| entry.key.span() == grouping.name.span()) {
                    written.push(WrittenGrouping { grouping, entry });
                }
            }
        }
        written
    }

    /// Whether a group or a policy must stay if at most the groups and policies in `moving` move.
    fn must_stay(&self, grouping: &GroupOrPolicy, moving: &[WrittenGrouping]) -> bool {
        let does_member_move = |member: &Name| match self.model.topology.node_id(member) {
            Some(node) => self.is_inner(node),
            None => moving.iter().any(|written| written.grouping.name == *member),
        };
        let does_text_move = |span: Span| moving.iter().any(|written| written.entry.span().contains(span));
        let mut references = self.model.index.references_to(&grouping.name);

        grouping.members.is_empty()
            || !grouping.members.iter().all(does_member_move)
            || references.any(|reference| !does_text_move(reference.name.span()))
    }
}
