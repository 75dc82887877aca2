//! Resolves the substitution mappings, which each version of TOSCA writes differently, into one [`MappingTable`].

use tela_text::Span;
use tela_yaml::{Name, Node};

use super::Builder;
use crate::ast::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings, TypeKind};
use crate::topology::{Feature, MappingDestination, MappingEntry, MappingTable};
use crate::types::{NameResolution, SymbolKind};

impl Builder<'_> {
    pub(super) fn add_mappings(&mut self, mappings: &SubstitutionMappings) {
        let sections = [
            (Feature::Property, &mappings.properties),
            (Feature::Attribute, &mappings.attributes),
            (Feature::Capability, &mappings.capabilities),
            (Feature::Requirement, &mappings.requirements),
        ];
        let mut entries = Vec::new();
        for (feature, section) in sections {
            for (position, mapping) in section.iter().enumerate() {
                entries.extend(self.resolve_mapping(feature, position, mapping));
            }
        }

        for OperationMapping { workflow, .. } in &mappings.operations {
            self.record_reference(workflow, (SymbolKind::Workflow, None), Some(workflow.span()));
        }
        let node_type = self.resolve_type_name(mappings.node_type.as_ref(), TypeKind::Node);
        self.topology.mapping_table = Some(MappingTable { node_type, entries });
    }

    /// Makes one entry for each destination of a mapping.
    fn resolve_mapping(&mut self, feature: Feature, position: usize, mapping: &Mapping) -> Vec<MappingEntry> {
        let entry = |destination: MappingDestination, yaml: &Node, removable_span: Span| MappingEntry {
            feature,
            key: mapping.feature.clone(),
            destination,
            removable_span,
            destination_yaml: yaml.clone(),
            mapping_index: position,
        };
        let targets = self.separate_targets(feature, mapping);
        if targets.is_empty() {
            return vec![entry(
                MappingDestination::Constant,
                &mapping.value,
                mapping.item_or_value.span(),
            )];
        }

        let mut entries = Vec::new();
        for target in &targets {
            let removable_span = if targets.len() > 1 {
                target.node.span()
            } else {
                mapping.item_or_value.span()
            };
            let destination = self.resolve_destination(feature, target, removable_span);
            entries.push(entry(destination, &target.node, removable_span));
        }
        entries
    }

    /// The targets of a mapping, where a 2.0 list of selectable nodes counts as one target for each node.
    fn separate_targets(&self, feature: Feature, mapping: &Mapping) -> Vec<MappingTarget> {
        let single_node = |name: &Name| MappingTarget {
            names: vec![name.clone()],
            node: name.node().clone(),
        };
        match mapping.targets.as_slice() {
            [only] if self.is_2() && feature == Feature::Requirement && self.is_list_of_nodes(only) => {
                only.names.iter().map(single_node).collect()
            }
            targets => targets.to_vec(),
        }
    }

    /// Whether a list names several selectable nodes, as opposed to a node and its requirement (2.0 section 15.5).
    fn is_list_of_nodes(&self, target: &MappingTarget) -> bool {
        let is_selectable = |name: &Name| {
            let node = self.topology.nodes.get(name);
            node.is_some_and(|node| node.template.has_directive(&["select"]))
        };
        target.names.len() > 2 || (target.names.len() == 2 && target.names.iter().all(is_selectable))
    }

    fn resolve_destination(
        &mut self,
        feature: Feature,
        target: &MappingTarget,
        removable_span: Span,
    ) -> MappingDestination {
        let is_2 = self.is_2();
        let parameter_kind = match feature {
            Feature::Property => Some(SymbolKind::Input),
            Feature::Attribute => Some(SymbolKind::Output),
            Feature::Capability | Feature::Requirement => None,
        };
        let may_map_to_selectable_node = is_2 && feature == Feature::Requirement;

        match (target.names.as_slice(), parameter_kind) {
            ([], Some(_)) if !is_2 => MappingDestination::Constant,
            ([name], Some(kind)) => {
                // In 1.x, a word that is not in a list and names no input or output is a constant.
                if !is_2 && target.node.scalar().is_some() && self.resolve_name(name, kind) == NameResolution::Undefined
                {
                    return MappingDestination::Constant;
                }
                self.record_reference(name, (kind, None), Some(removable_span));
                MappingDestination::Parameter(name.clone())
            }
            ([node, path @ ..], _) if !path.is_empty() || may_map_to_selectable_node => {
                self.record_reference(node, (SymbolKind::NodeTemplate, None), Some(removable_span));
                MappingDestination::Node(self.topology.node_id(node), path.to_vec())
            }
            _ => MappingDestination::Malformed,
        }
    }
}
