//! Resolves the interfaces of a template: what implements each operation, and the values of its inputs and outputs.
//!
//! In this file, `defined` is what the type says, and `assigned` is what the template says. Either may be absent.

use tela_text::FileId;
use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::values::schema_of;
use super::{ExpressionContext, ServiceResolver};
use crate::ast::{self, Assignments, PropertyDefinition, TypeKind};
use crate::grammar::sections;
use crate::project::TypeId;
use crate::resolved::{Expression, Interface, MemberNamespace, Named, Operation, ReadKind};
use crate::types::{InterfaceOperation, Members, Properties, Property, Schema, ValueShape};

/// The keynames of an operation that have a field of their own. Any others are extensions.
pub(super) const OPERATION_KEYNAMES: &[&str] = &["implementation", "inputs", "outputs"];

impl<'a> ServiceResolver<'a> {
    /// The interfaces in which the type or the template implements something or gives it a value.
    pub(super) fn interfaces(
        &self,
        members: Option<&'a Members>,
        assignments: &Assignments,
        context: &ExpressionContext<'a>,
    ) -> Named<Interface<Expression>> {
        // Each assignment goes by the name that the type has for its interface.
        let mut assignments_by_name: Vec<(&Name, &ast::Interface)> = Vec::new();
        for assigned in &assignments.interfaces {
            let defined = self.find_interface(members, &assigned.name, assigned.name.span().file);
            assignments_by_name.push((defined.map_or(&assigned.name, |(name, _)| name), assigned));
        }
        let defined_names = members.into_iter().flat_map(|members| members.interfaces.keys());
        let assigned_names = assignments_by_name.iter().map(|&(name, _)| name);
        let names: IndexSet<&Name> = defined_names.chain(assigned_names).collect();

        let owner = members.and_then(|members| members.type_id);
        let mut interfaces = Named::new();
        for name in names {
            let defined = members
                .and_then(|members| members.interfaces.get(name))
                .map(|interface| &**interface);
            let assigned = assignments_by_name
                .iter()
                .find(|&&(assigned_name, _)| assigned_name == name)
                .map(|&(_, interface)| interface);
            let interface = self.interface(owner, defined, assigned, context);
            if !interface.is_empty() {
                interfaces.insert(self.interface_name(owner, defined, name), interface);
            }
        }
        interfaces
    }

    /// The name and the members of the interface that `written` refers to in a file. In 1.x, `written` may be the name
    /// of the interface's type.
    fn find_interface(
        &self,
        members: Option<&'a Members>,
        written: &str,
        file: FileId,
    ) -> Option<(&'a Name, &'a Members)> {
        let interfaces = &members?.interfaces;
        let by_type = || {
            let id = self
                .model
                .types
                .scope
                .lookup(file, TypeKind::Interface, written)
                .found()?;
            interfaces.iter().find(|(_, interface)| interface.type_id == Some(id))
        };
        let (name, interface) = interfaces.get_key_value(written).or_else(by_type)?;
        Some((name, interface))
    }

    /// The name of an operation in the form `Interface.operation`.
    pub(super) fn qualified_operation(
        &self,
        members: Option<&'a Members>,
        interface: &Name,
        operation: &Name,
    ) -> String {
        if let Some(name) = self.defined_qualified_operation(members, interface, operation, operation.span().file) {
            return name;
        }
        let owner = members.and_then(|members| members.type_id);
        let interface = match self.find_interface(members, interface, interface.span().file) {
            Some((name, defined)) => self.interface_name(owner, Some(defined), name),
            None => self.interface_name(owner, None, interface),
        };
        format!("{interface}.{}", self.unresolved_name(operation.node()))
    }

    /// Like [`Self::qualified_operation`], but returns `None` unless an interface of a known type defines the
    /// operation.
    pub(super) fn defined_qualified_operation(
        &self,
        members: Option<&'a Members>,
        interface: &str,
        operation: &str,
        file: FileId,
    ) -> Option<String> {
        let owner = members?.type_id;
        let (name, defined) = self.find_interface(members, interface, file)?;
        let operation = self.defined_operation_name(owner, defined, operation)?;
        let interface = self.member_name(MemberNamespace::Interface, owner, name);
        Some(format!("{interface}.{operation}"))
    }

    fn interface(
        &self,
        owner: Option<TypeId>,
        defined: Option<&'a Members>,
        assigned: Option<&ast::Interface>,
        context: &ExpressionContext<'a>,
    ) -> Interface<Expression> {
        let defined_names = defined.into_iter().flat_map(|interface| interface.operations.keys());
        let assigned_operations = assigned
            .into_iter()
            .flat_map(|interface| interface.operations_and_notifications());
        let assigned_names = assigned_operations.map(|operation| &operation.name);
        let names: IndexSet<&Name> = defined_names.chain(assigned_names).collect();

        let interface_inputs = defined.map(|interface| &interface.properties);
        let mut operations = Named::new();
        for name in names {
            let operation = self.operation(
                defined.and_then(|interface| interface.operations.get(name)),
                assigned.and_then(|interface| interface.operation_or_notification(name)),
                interface_inputs,
                context,
            );
            if operation.affects_deployment() || !operation.annotations.is_empty() {
                operations.insert(self.operation_name(owner, defined, name), operation);
            }
        }

        let assigned_inputs = assigned.map_or(&[][..], |interface| &interface.inputs);
        Interface {
            type_name: None,
            inputs: self.inputs(interface_inputs, None, assigned_inputs, context),
            operations,
        }
    }

    fn operation(
        &self,
        defined: Option<&'a InterfaceOperation>,
        assigned: Option<&ast::Operation>,
        interface_inputs: Option<&Properties>,
        context: &ExpressionContext<'a>,
    ) -> Operation<Expression> {
        let assigned_implementation = assigned.and_then(|operation| operation.implementation.as_ref());
        let defined_implementation = defined.and_then(|operation| operation.implementation.as_ref());
        let implementation = assigned_implementation.or(defined_implementation);

        let defined_inputs = defined.map(|operation| &operation.inputs);
        let assigned_inputs = assigned.map_or(&[][..], |operation| &operation.inputs);
        let mut operation = Operation {
            implementation: implementation.and_then(|written| self.implementation(written, context)),
            inputs: self.inputs(defined_inputs, interface_inputs, assigned_inputs, context),
            outputs: Named::new(),
            extensions: Named::new(),
            annotations: Named::new(),
        };

        for output in defined.into_iter().flat_map(|operation| operation.outputs.values()) {
            if let Some(attribute) = self.defined_output_attribute(output, context) {
                operation.outputs.insert(self.name(output.original_name()), attribute);
            }
        }
        if let Some(assigned) = assigned {
            operation.outputs.extend(self.outputs(&assigned.outputs, context));
            operation.extensions = self.extensions(&assigned.body, OPERATION_KEYNAMES, context);
            operation.annotations = self.annotations(&assigned.body);
        }
        operation
    }

    /// The values of the inputs of an operation or an interface.
    ///
    /// For an operation, `interface_inputs` give a schema to the assigned inputs that it does not define itself.
    fn inputs(
        &self,
        defined: Option<&Properties>,
        interface_inputs: Option<&Properties>,
        assigned: &[PropertyDefinition],
        context: &ExpressionContext<'a>,
    ) -> Named<Expression> {
        let mut inputs = Named::new();
        for input in assigned {
            let mut definitions = defined.into_iter().chain(interface_inputs);
            let definition = definitions.find_map(|inputs| inputs.get(&input.name));
            let schema = schema_of(definition);
            if let Some(written) = input
                .value
                .as_ref()
                .and_then(|written| self.input_value(written, schema))
            {
                let name = self.parameter_name(definition, &input.name);
                inputs.insert(name, self.value(written, schema, context));
            }
        }
        for input in defined.into_iter().flat_map(Properties::values) {
            if let Some(default) = self.fixed_or_default(input) {
                inputs
                    .entry(self.name(input.original_name()))
                    .or_insert_with(|| self.value(default, &input.schema, context));
            }
        }
        inputs
    }

    /// The YAML of the value in an input assignment.
    ///
    /// In 1.x, people often repeat the definition there: `port: { type: integer, default: 80 }`. The specification
    /// allows only values (1.3 section 3.6.17), so a map counts as a definition only if it names a data type and has
    /// nothing but keynames.
    fn input_value<'n>(&self, written: &'n Node, schema: &Schema) -> Option<&'n Node> {
        let types = self.model.types;
        let is_keyname = |key: &Node| key.text().is_some_and(|key| sections::PARAMETER.has_keyname(key));
        let is_data_type = |name: Name| types.lookup(&name, TypeKind::Data).found().is_some();
        let is_definition = !self.is_2(written)
            && !matches!(types.shape(schema), ValueShape::Map { .. } | ValueShape::Record(_))
            && written.entries().iter().all(|entry| is_keyname(&entry.key))
            && written.get("type").and_then(Node::name).is_some_and(is_data_type);

        if is_definition {
            written.get("value").or(written.get("default"))
        } else {
            Some(written)
        }
    }

    /// The attribute in which each output is stored.
    pub(super) fn outputs(&self, outputs: &[PropertyDefinition], context: &ExpressionContext<'a>) -> Named<Expression> {
        let mut attributes = Named::new();
        for output in outputs {
            if let Some(attribute) = self.output_attribute(output, context) {
                attributes.insert(self.parameter_name(None, &output.name), attribute);
            }
        }
        attributes
    }

    fn output_attribute(&self, output: &PropertyDefinition, context: &ExpressionContext<'a>) -> Option<Expression> {
        let written = output.mapping.as_ref().or(output.value.as_ref())?;
        let path = written.get("mapping").unwrap_or(written);
        Some(match self.read(ReadKind::Attribute, path.items(), context) {
            Some(attribute) => attribute.expression,
            None => self.untyped_value(written, context),
        })
    }

    /// The attribute in which a type stores an output, according to the last refinement that names one.
    pub(super) fn defined_output_attribute(
        &self,
        output: &Property,
        context: &ExpressionContext<'a>,
    ) -> Option<Expression> {
        output
            .refinements()
            .find_map(|refinement| self.output_attribute(&refinement.definition, context))
    }
}
