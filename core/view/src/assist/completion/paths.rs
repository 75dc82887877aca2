//! Completes a step in the path of a function, such as `[SELF, host, num_cpus]`.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::topology::{Feature, Owner, PropertyHolder, TracedStep};

use super::Completer;
use super::item::{Completion, CompletionKind};
use super::marker::is_marker;

impl<'a> Completer<'a> {
    pub(super) fn complete_path_step(&self) -> Option<Vec<Completion>> {
        let site = self.enclosing_site()?;
        let calls = site.calls(self.model.types);
        let call = calls.iter().find(|call| {
            call.arguments
                .iter()
                .any(|argument| argument.span() == self.marker_span())
        })?;

        let is_first_step = call.head().is_some_and(|head| is_marker(&head));
        match call.function() {
            FunctionKind::Other => None,
            FunctionKind::GetInput if is_first_step => self.complete_name(),
            _ if is_first_step => Some(self.first_steps(site.owner)),
            FunctionKind::GetArtifact => self.artifact_names(call, site.owner),
            _ => self.later_steps(call, site.owner),
        }
    }

    /// The keywords and the templates that a path can start from.
    fn first_steps(&self, owner: Owner) -> Vec<Completion> {
        let mut completions = match owner {
            _ if self.model.language().has_traversal_paths => keywords(&["SELF"]),
            Owner::Node(_) => keywords(&["SELF", "HOST"]),
            Owner::Relationship(_) | Owner::RelationshipTemplate(_) | Owner::Type => {
                keywords(&["SELF", "SOURCE", "TARGET"])
            }
            _ => keywords(&["SELF"]),
        };
        completions.extend(self.complete_name().unwrap_or_default());
        completions
    }

    fn artifact_names(&self, call: &Call, owner: Owner) -> Option<Vec<Completion>> {
        let named_node = call.head().and_then(|head| self.model.topology.node_id(&head));
        let node = named_node.or(self.model.topology.owning_node(owner))?;
        let names = self.model.artifact_names(node);
        Some(
            names
                .map(|name| Completion::new(name, CompletionKind::Member, "artifact"))
                .collect(),
        )
    }

    /// Follows the path up to the marker, and offers what it could name there.
    fn later_steps(&self, call: &Call<'a>, owner: Owner) -> Option<Vec<Completion>> {
        let types = self.model.types;
        self.model
            .trace_call(call, owner)
            .into_iter()
            .find_map(|step| match step {
                TracedStep::Capability(name, node_type) if is_marker(&name) => {
                    Some(self.members_of_type(Feature::Capability, &types[node_type]))
                }
                TracedStep::Requirement(name, node_type) if is_marker(&name) => {
                    Some(self.members_of_type(Feature::Requirement, &types[node_type]))
                }
                TracedStep::Value(name, value_owner) if is_marker(&name) => {
                    Some(self.steps_from(value_owner, call.function()))
                }
                _ => None,
            })
    }

    /// The properties and attributes at which a path could end, and then the steps by which it could go on.
    fn steps_from(&self, value_owner: PropertyHolder<'a>, function: FunctionKind) -> Vec<Completion> {
        let members = self.model.members_of_holder(value_owner);
        let mut completions = Vec::new();
        if function == FunctionKind::GetAttribute {
            completions.extend(self.property_names(&members.attributes));
        }
        completions.extend(self.property_names(&members.properties));

        let has_traversal_paths = self.model.language().has_traversal_paths;
        match value_owner {
            PropertyHolder::Node(_) if has_traversal_paths => {
                completions.extend(keywords(&["CAPABILITY", "RELATIONSHIP"]))
            }
            PropertyHolder::Node(id) => {
                completions.extend(self.members_of_type(Feature::Capability, &self.model.types[id]));
                completions.extend(self.members_of_type(Feature::Requirement, &self.model.types[id]));
            }
            PropertyHolder::Relationship(_) if has_traversal_paths => {
                completions.extend(keywords(&["TARGET", "SOURCE", "CAPABILITY"]));
            }
            _ => {}
        }
        completions
    }
}

fn keywords(words: &[&str]) -> Vec<Completion> {
    words
        .iter()
        .map(|word| Completion::new(word, CompletionKind::Keyword, ""))
        .collect()
}
