//! An operation is given an input that no type declares, or is not given one that a type declares.

use tela_text::collections::HashSet;
use tela_text::{free_name, path};
use tela_tosca::ast::{Assignments, Interface, Operation};
use tela_tosca::diagnostic::SuggestedFix;
use tela_tosca::orchestrator::Limit;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{BoundOperation, Owner};
use tela_tosca::types::Property;
use tela_yaml::{Name, Path, Value};

use super::{TargetChecker, adaptation};

/// The operations that a deployment or a removal runs. The target evaluates their inputs even if nothing implements them.
const LIFECYCLE: [(&str, &[&str]); 2] = [
    ("Standard", &["create", "configure", "start", "stop", "delete"]),
    (
        "Configure",
        &[
            "pre_configure_source",
            "pre_configure_target",
            "post_configure_source",
            "post_configure_target",
        ],
    ),
];

/// A node template or a relationship template.
struct Template<'a> {
    /// `node_templates` or `relationship_templates`.
    section: &'static str,
    name: &'a Name,
    type_id: TypeId,
    assignments: &'a Assignments,
}

struct UndeclaredInput<'a> {
    interface: &'a Name,
    /// `None` for an input of the whole interface.
    operation: Option<&'a Name>,
    name: &'a Name,
}

impl<'a> TargetChecker<'a> {
    pub(super) fn check_undeclared_inputs(&mut self) {
        if !self.target.has(Limit::DeclaredInputs) {
            return;
        }
        let types = self.model.types;
        let mut type_names: HashSet<String> = types.scope.type_ids().map(|id| types.name(id).into()).collect();
        for template in self.templates() {
            let undeclared = self.undeclared_inputs(&template);
            if undeclared.is_empty() {
                continue;
            }
            let new_type = free_name([format!("{}_type", template.name)], |name| type_names.contains(name));
            let fix = self.derive_type(&template, &undeclared, &new_type);
            type_names.insert(new_type);

            let names: Vec<String> = undeclared.iter().map(|input| format!("`{}`", input.name)).collect();
            let predicate = format!(
                "only takes the inputs that a type declares, and not {}",
                names.join(", ")
            );
            self.report
                .push(self.refusal(undeclared[0].name.span(), predicate).with_fix(fix));
        }
    }

    fn templates(&self) -> Vec<Template<'a>> {
        let topology = self.model.topology;
        let nodes = topology
            .nodes
            .iter()
            .map(|(name, node)| ("node_templates", name, node.type_id, &*node.template.assignments));
        let relationships = topology
            .relationship_templates
            .iter()
            .map(|(name, typed)| ("relationship_templates", name, typed.type_id, &*typed.template));
        let mut templates = Vec::new();
        for (section, name, type_id, assignments) in nodes.chain(relationships) {
            templates.extend(type_id.map(|type_id| Template {
                section,
                name,
                type_id,
                assignments,
            }));
        }
        templates
    }

    fn undeclared_inputs(&self, template: &Template<'a>) -> Vec<UndeclaredInput<'a>> {
        let mut undeclared = Vec::new();
        for interface in &template.assignments.interfaces {
            let Some(defined) = self.model.types[template.type_id]
                .members
                .interfaces
                .get(&interface.name)
            else {
                continue;
            };
            let of_operations = interface
                .operations
                .iter()
                .map(|operation| (Some(&operation.name), &operation.inputs));
            for (operation, inputs) in std::iter::once((None, &interface.inputs)).chain(of_operations) {
                for input in inputs
                    .iter()
                    .filter(|input| defined.input(operation, &input.name).is_none())
                {
                    undeclared.push(UndeclaredInput {
                        interface: &interface.name,
                        operation,
                        name: &input.name,
                    });
                }
            }
        }
        undeclared
    }

    /// Gives a template a type of its own that declares some inputs. In the present type they would have no value for the
    /// other templates.
    fn derive_type(&self, template: &Template, inputs: &[UndeclaredInput], new_type: &str) -> Option<SuggestedFix> {
        let types = self.model.types;
        let mut definition = Value::map([("derived_from", Value::text(types.name(template.type_id)))]);
        for input in inputs {
            let mut place = Path::of(&["interfaces", input.interface]);
            if let Some(operation) = input.operation {
                place = place.join("operations").join(operation.as_str());
                if definition.at_mut(&place).is_none() {
                    definition.set(
                        &place.0,
                        self.copy_of_operation(template.type_id, input.interface, operation)?,
                    );
                }
            }
            let declaration = Value::map([("required", Value::literal(true))]).in_flow();
            definition.set(&place.join("inputs").join(input.name.as_str()).0, declaration);
        }

        let service = self.model.entry_version().service_keyname();
        let section = types.scope.definition(template.type_id).kind.keyname();
        let changes = vec![
            (Path::of(&[section, new_type]), Some(definition)),
            (
                Path::of(&[service, template.section, template.name, "type"]),
                Some(Value::text(new_type)),
            ),
        ];
        Some(adaptation(
            format!("Derive the type `{new_type}`, which declares the inputs"),
            changes,
        ))
    }

    /// The nearest definition of an operation. The target does not merge the definitions of an operation, so a derived type
    /// has to repeat it. Returns `None` if its implementation is a path from another folder.
    fn copy_of_operation(&self, id: TypeId, interface: &str, name: &str) -> Option<Value> {
        let types = self.model.types;
        let operation_in = |defined: &'a Interface| defined.operation_or_notification(name);
        let of_ancestors = types
            .ancestry(id)
            .flat_map(|ancestor| &types.scope.definition(ancestor).members.interfaces);
        let of_interface_type = types[id]
            .members
            .interfaces
            .get(interface)
            .and_then(|members| members.type_id);
        let nearest: Option<&Operation> = of_ancestors
            .filter(|defined| defined.name.as_str() == interface)
            .chain(of_interface_type.and_then(|id| types.scope.definition(id).interface.as_ref()))
            .find_map(operation_in);

        let Some(operation) = nearest.filter(|operation| !self.model.file_of(operation.name.span()).is_builtin())
        else {
            return Some(Value::map([]));
        };
        let folder = path::folder(&self.model.file_of(operation.name.span()).path);
        if operation.implementation.is_some() && folder != path::folder(&self.model.entry().path) {
            return None;
        }
        Some(match operation.body.text() {
            Some(file) => Value::map([("implementation", Value::text(file))]),
            None if operation.body.is_null() => Value::map([]),
            None => Value::of(&operation.body).in_block(),
        })
    }

    pub(super) fn check_unset_inputs(&mut self) {
        if !self.target.has(Limit::DeclaredInputs) {
            return;
        }
        for owner in self.model.topology.nodes_and_relationships() {
            let mut reported = HashSet::default();
            for operation in self.model.bound_operations(owner).into_iter().filter(is_in_lifecycle) {
                for input in self.unset_inputs(owner, operation) {
                    if reported.insert(input.name()) {
                        self.report_unset_input(owner, operation, input);
                    }
                }
            }
        }
    }

    fn unset_inputs(&self, owner: Owner, operation: BoundOperation) -> Vec<&'a Property> {
        let interface = self
            .model
            .members_of_owner(owner)
            .and_then(|members| members.interfaces.get(operation.interface));
        let declared = interface
            .into_iter()
            .flat_map(|interface| interface.inputs_of(operation.name).into_values());
        let is_assigned = |input: &Property| {
            let assignments = self.model.assignments_of_owner(owner);
            assignments.is_some_and(|assignments| {
                assignments
                    .inputs_of(operation.interface, operation.name)
                    .any(|assigned| assigned.name == *input.name())
            })
        };
        declared
            .filter(|input| input.fixed_or_default().is_none() && !is_assigned(input))
            .collect()
    }

    fn report_unset_input(&mut self, owner: Owner, operation: BoundOperation, input: &Property) {
        let topology = self.model.topology;
        let name = match owner {
            Owner::Relationship(id) => &topology.relationship(id).assignment.key,
            Owner::Node(node) => topology.name(node),
            _ => return,
        };
        let predicate = format!(
            "would stop at `{}` of `{name}`, since the input `{}` has no value there",
            operation.full_name(),
            input.name()
        );
        let keys = ["interfaces", operation.interface, "inputs", input.name()];
        let yaml = self.model.types.placeholder_yaml(&input.schema);
        let title = format!("Give `{}` to all operations of `{}`", input.name(), operation.interface);
        let fix =
            matches!(owner, Owner::Node(_)).then(|| SuggestedFix::set_value(title, Some(name.span()), &keys, yaml));
        let refusal = self
            .refusal(name.span(), predicate)
            .related(input.name().span(), "the input is declared here");
        self.report.push(
            refusal
                .help("give it a value or a default, or declare it only in the operations that get it")
                .with_fix(fix),
        );
    }
}

fn is_in_lifecycle(operation: &BoundOperation) -> bool {
    LIFECYCLE.iter().any(|(interface, operations)| {
        *interface == operation.interface.as_str() && operations.contains(&operation.name.as_str())
    })
}
