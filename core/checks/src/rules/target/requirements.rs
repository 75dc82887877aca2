//! A requirement is left to the orchestrator, which the target cannot do, or its relationship is written in a way that the
//! target does not read.

use tela_text::collections::HashSet;
use tela_text::free_name;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::SuggestedFix;
use tela_tosca::orchestrator::{Limit, TypeDifference};
use tela_tosca::substitution::{is_abstract, rank_implementations};
use tela_tosca::topology::{Relationship, Target};
use tela_tosca::types::Requirement;
use tela_yaml::{Path, Value};

use super::{TargetChecker, adaptation};

impl TargetChecker<'_> {
    pub(super) fn check_requirement_counts(&mut self) {
        let topology = self.model.topology;
        for node in topology.node_ids() {
            let Some(node_type) = self.model.type_of(node) else {
                continue;
            };
            if is_abstract(self.model, node) && !rank_implementations(self.model, node).remaining().is_empty() {
                if self.target.has(Limit::NoSubstitution) {
                    let refusal = self.refusal(
                        topology.name(node).span(),
                        "does not replace a node by its implementation",
                    );
                    self.report.push(refusal.help("export the service as 1.3, which does"));
                }
                continue;
            }
            let differences = self.differences_in_ancestry(topology[node].type_id);
            for (name, requirement) in &node_type.requirements {
                let is_lacking = |difference: &TypeDifference| matches!(difference, TypeDifference::LacksRequirement(lacking) if *lacking == name.as_str());
                let count = topology.relationships_for(node, name).count() as u64;
                if count < requirement.count.min && !differences.iter().any(is_lacking) {
                    let node_name = topology.name(node);
                    let predicate = format!("does not find a target for `{name}` of `{node_name}` by itself");
                    self.report.push(
                        self.refusal(node_name.span(), predicate)
                            .help("connect the requirement to a node"),
                    );
                }
            }
        }
    }

    pub(super) fn check_relationships(&mut self) {
        let topology = self.model.topology;
        let mut template_names: HashSet<String> = topology
            .relationship_templates
            .keys()
            .chain(topology.nodes.keys())
            .map(String::from)
            .collect();
        for relationship in &topology.relationships {
            let assignment = &relationship.assignment;
            let is_unnamed = match relationship.target {
                Target::OfType(_) => true,
                Target::Unspecified => self.target.has(Limit::NamedTargets),
                Target::Node(_) | Target::Unknown => false,
            };
            if is_unnamed {
                let refusal = self.refusal(
                    assignment.key.span(),
                    "does not choose a target by its type or by a filter",
                );
                self.report.push(refusal.help("name a node template"));
            }
            if self.target.has(Limit::RelationshipTemplates) {
                self.check_relationship_template(relationship, &mut template_names);
            }
        }

        if self.target.has(Limit::TypedTargets) {
            let model = self.model;
            let node_types = topology.node_ids().filter_map(|node| model.type_of(node));
            let mut checked = HashSet::default();
            for requirement in node_types.flat_map(|node_type| node_type.requirements.values()) {
                if checked.insert(requirement.name.span()) {
                    self.check_target_type(requirement);
                }
            }
        }
    }

    fn check_relationship_template(&mut self, relationship: &Relationship, template_names: &mut HashSet<String>) {
        let assignment = &relationship.assignment;
        let Some(written) = assignment.body().entry("relationship") else {
            if relationship.requirement.is_some() && relationship.members.type_id.is_none() {
                let refusal = self.refusal(assignment.key.span(), "needs a type for each relationship");
                self.report
                    .push(refusal.help("add `relationship` to the definition of the requirement"));
            }
            return;
        };
        if relationship.template.is_some() && written.value.text().is_some() {
            return;
        }

        let source = self.model.topology.name(relationship.source);
        let name = free_name([format!("{source}_{}", assignment.name)], |name| {
            template_names.contains(name)
        });
        template_names.insert(name.clone());
        let refusal = self.refusal(
            written.key.span(),
            "only reads the name of a relationship template here",
        );
        self.report
            .push(refusal.with_fix(self.move_to_template(relationship, &name)));
    }

    fn move_to_template(&self, relationship: &Relationship, name: &str) -> Option<SuggestedFix> {
        let assignment = &relationship.assignment;
        let written = assignment
            .body()
            .get("relationship")
            .filter(|_| relationship.template.is_none())?;
        let type_name = self.model.types.name(relationship.members.type_id?);
        let mut template = Value::map([("type", Value::text(type_name))]);
        for entry in written
            .entries()
            .iter()
            .filter(|entry| entry.key.text() != Some("type"))
        {
            template.push_entry(&[], Value::of(&entry.key), Value::of(&entry.value));
        }

        let service = self.model.entry_version().service_keyname();
        let source = self.model.topology.name(relationship.source);
        let requirements = Path::of(&[service, "node_templates", source, "requirements"]);
        let place = requirements
            .join(relationship.position)
            .join(assignment.key.as_str())
            .join("relationship");
        // A template that copies its requirements has no such place. The fix of the original serves both.
        self.model.entry().document().root.as_ref()?.at(&place)?;
        let changes = vec![
            (Path::of(&[service, "relationship_templates", name]), Some(template)),
            (place, Some(Value::text(name))),
        ];
        let fix = adaptation(format!("Move it to the relationship template `{name}`"), changes);
        Some(SuggestedFix { is_safe: true, ..fix })
    }

    fn check_target_type(&mut self, requirement: &Requirement) {
        let types = self.model.types;
        let span = requirement.name.span();
        let file = self.model.file_of(span);
        let Some(root) = file.document().root.as_ref().filter(|_| !file.is_builtin()) else {
            return;
        };
        let Some(path) = root.path_to(span) else { return };
        let lacks_node = root
            .at(&path)
            .is_some_and(|body| body.get("relationship").is_some() && body.get("node").is_none());

        let capability = requirement.capability.type_id();
        let mut offered = types
            .scope
            .type_ids_of_kind(TypeKind::Node)
            .filter(|&id| types.name(id).starts_with("tosca.nodes.") && types.name(id).as_str() != "tosca.nodes.Root")
            .flat_map(|id| {
                types
                    .scope
                    .definition(id)
                    .capabilities
                    .iter()
                    .map(move |defined| &types[id].capabilities[&defined.name])
            });
        if lacks_node && !offered.any(|offered| offered.members.type_id == capability) {
            let node = requirement
                .node
                .map_or("tosca.nodes.Root", |id| types.name(id).as_str());
            let fix = adaptation(
                format!("Add `node: {node}`"),
                vec![(path.join("node"), Some(Value::text(node)))],
            );
            self.report.push(
                self.refusal(span, "needs `node` in the definition of this requirement")
                    .with_fix(fix),
            );
        }
    }
}
