//! The sections for what a node leaves to be decided later, each with its candidates: the implementation of an abstract
//! node, the existing node for a selectable one, and the targets of dangling requirements.

use tela_rewrite::edit::{Edit, FieldPlace};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::Rule;
use tela_tosca::project::ChoiceKind;
use tela_tosca::substitution::{self, FilterSubject, MatchLevel, RankedCandidates};
use tela_tosca::topology::{MemberPath, NodeId, Relationship};
use tela_tosca::types::{Requirement, TargetCriteria};
use tela_yaml::Path;

use super::builder::FormBuilder;
use super::field::{CandidateRow, Control, Field};
use super::places::keyname_place;

/// The most candidates that one field lists.
const MAX_CANDIDATES: usize = 50;

impl FormBuilder<'_> {
    /// The services that could implement a node. The section is empty unless the node is abstract.
    pub(super) fn implementation_section(&self, node: NodeId) -> Field {
        let name = self.model.topology.name(node);
        let mut rows = Vec::new();
        if substitution::is_abstract(self.model, node) {
            let candidates = self
                .candidates_field(
                    node,
                    ChoiceKind::Implementation,
                    &substitution::rank_all_implementations(self.model, node),
                )
                .with_placeholder("No file of this project implements it. Start one, or add yours in the Files tab.");
            rows.push(candidates);
            rows.push(Field::without_place(
                "New implementation",
                Control::Action(Edit::Implement(name.to_string())),
            ));
        }

        let problems = self
            .diagnostics_in(name.span())
            .filter(|diagnostic| diagnostic.rule == Rule::EndlessSubstitution);
        Field::group("Implementation", rows).with_problems(problems)
    }

    /// The nodes that could be selected for a node, and its filter. The section is empty unless the node is selectable.
    pub(super) fn selection_section(&self, node: NodeId) -> Field {
        let model = self.model;
        let template = &model.topology[node].template;
        if !template.is_selected() {
            return Field::group("Selection", Vec::new());
        }

        let filter = self.filter_field(
            &self.node_holder(node),
            &Path::of(&["node_filter"]),
            template.node_filter.as_ref(),
            &MemberPath::all_properties(model.type_of(node)),
            FilterSubject::Node,
        );
        if let Some(mapping) = model
            .topology
            .mapping_entries()
            .iter()
            .find(|mapping| mapping.node_and_member() == Some((node, None)))
        {
            let requirement = mapping.key.first().map_or("", |name| name);
            let note = format!("The target of the outer requirement `{requirement}` takes its place.");
            return Field::group("Selection", vec![filter]).with_description(note.as_str());
        }

        let candidates = self
            .candidates_field(node, ChoiceKind::Selection, &substitution::rank_selections(model, node))
            .with_placeholder("No other node of this project is of this type.");
        Field::group("Selection", vec![candidates, filter])
    }

    /// A group for each requirement whose target is left to be found at deployment.
    pub(super) fn dangling_requirements_section(&self, node: NodeId) -> Field {
        let topology = self.model.topology;
        let requirements = self
            .model
            .type_of(node)
            .into_iter()
            .flat_map(|node_type| node_type.requirements.values());

        let mut groups = Vec::new();
        for requirement in requirements.rev() {
            let name = &requirement.name;
            let without_target = topology
                .relationships_for(node, name)
                .find(|relationship| relationship.target.node().is_none());
            let is_dangling = without_target.is_some() || self.model.needs_target(node, name);
            if is_dangling && !topology.is_requirement_mapped(node, name) {
                groups.push(self.dangling_requirement_group(node, requirement, without_target));
            }
        }
        Field::group("Found at deployment", groups)
    }

    fn dangling_requirement_group(
        &self,
        node: NodeId,
        requirement: &Requirement,
        assigned: Option<&Relationship>,
    ) -> Field {
        let ranked = substitution::rank_targets(self.model, node, requirement);
        let candidates = self
            .candidates_field(node, ChoiceKind::Target(requirement.name.to_string()), &ranked)
            .with_placeholder("No node of this project fits.");

        let mut rows = vec![candidates, self.target_type_field(node, requirement, assigned)];
        rows.extend(self.count_and_filter_fields(node, requirement, assigned));
        Field::group(&requirement.name, rows)
    }

    /// A choice among the node types that can fulfil a requirement.
    fn target_type_field(&self, node: NodeId, requirement: &Requirement, assigned: Option<&Relationship>) -> Field {
        let criteria = TargetCriteria::unassigned(self.model.topology[node].type_id, requirement);
        let mut node_types = self.model.visible_types(TypeKind::Node);
        node_types.retain(|&id, _| self.model.types.matching_capabilities(criteria, id).is_ok());

        let current = assigned.and_then(|relationship| relationship.assignment.node.as_deref());
        let place = keyname_place(&self.requirement_holder(node, requirement, assigned), "node");
        Field::new("of type", place, Control::choice_of_names(node_types.values(), current))
            .with_placeholder("any that fits")
    }

    fn candidates_field<T>(&self, node: NodeId, decision: ChoiceKind, ranked: &RankedCandidates<T>) -> Field {
        let in_effect = match ranked.remaining()[..] {
            [only] => Some(&only.pick),
            _ => None,
        };
        let mut rows = Vec::new();
        for candidate in ranked.candidates.iter().take(MAX_CANDIDATES) {
            rows.push(CandidateRow {
                file: candidate.pick.file.clone(),
                node: candidate.pick.node.clone(),
                fit: candidate.match_result.level,
                reason: candidate.match_result.reason.clone(),
                is_chosen: ranked.choice.as_ref() == Some(&candidate.pick),
                is_in_effect: in_effect == Some(&candidate.pick),
            });
        }

        let hidden_count = ranked.candidates.len() - rows.len();
        let is_any_undecided = ranked
            .candidates
            .iter()
            .any(|candidate| candidate.match_result.level == MatchLevel::Undecided);
        let note = if hidden_count > 0 {
            format!("And {hidden_count} more.")
        } else if in_effect.is_none() && is_any_undecided {
            "Choose one, or let trial values for the service's inputs decide.".to_owned()
        } else {
            String::new()
        };

        let place = FieldPlace::Choice(self.model.topology.name(node).to_string(), decision);
        Field::new("candidates", place, Control::Candidates(rows)).with_description(note.as_str())
    }
}
