//! Resolves the interfaces of a template: what implements each operation, and the values of its inputs and outputs.

use tela_text::FileId;
use tela_text::collections::IndexSet;
use tela_yaml::{Name, Node};

use super::{Context, Resolver};
use crate::ast;
use crate::ast::{Assignments, Function, PropertyDefinition, TypeKind};
use crate::grammar::sections;
use crate::project::TypeId;
use crate::resolved::{Expression, Interface, MemberKind, Named, Operation};
use crate::types::{Form, Handler, Members, Properties, Property, Schema};

pub(super) const OPERATION: &[&str] = &["implementation", "inputs", "outputs"];

impl<'a> Resolver<'a> {
    pub(super) fn interfaces(
        &self,
        members: Option<&'a Members>,
        assignments: &Assignments,
        context: &Context<'a>,
    ) -> Named<Interface<Expression>> {
        let holder = members.and_then(|members| members.of);
        let assigned: Vec<(&Name, &ast::Interface)> = assignments
            .interfaces
            .iter()
            .map(|interface| {
                let found = self.interface_named(members, &interface.name, interface.name.span().file);
                (found.map_or(&interface.name, |(name, _)| name), interface)
            })
            .collect();
        let defined = members.into_iter().flat_map(|members| members.interfaces.keys());
        let names: IndexSet<&Name> = defined.chain(assigned.iter().map(|(name, _)| *name)).collect();

        let mut interfaces = Named::new();
        for name in names {
            let defined = members
                .and_then(|members| members.interfaces.get(name))
                .map(|interface| &**interface);
            let assigned = assigned
                .iter()
                .find(|(other, _)| *other == name)
                .map(|(_, interface)| *interface);
            let interface = self.interface(holder, defined, assigned, context);
            if !interface.inputs.is_empty() || !interface.operations.is_empty() {
                interfaces.insert(self.interface_name(holder, defined, name), interface);
            }
        }
        interfaces
    }

    /// The interface that a word means among some members. In 1.x it may be the name of its type.
    fn interface_named(
        &self,
        members: Option<&'a Members>,
        word: &str,
        file: FileId,
    ) -> Option<(&'a Name, &'a Members)> {
        let interfaces = &members?.interfaces;
        let of_type = || {
            let id = self.model.types.scope.lookup(file, TypeKind::Interface, word).found()?;
            interfaces.iter().find(|(_, interface)| interface.of == Some(id))
        };
        interfaces
            .get_key_value(word)
            .or_else(of_type)
            .map(|(name, interface)| (name, &**interface))
    }

    /// `Interface.operation`
    pub(super) fn qualified_operation(
        &self,
        members: Option<&'a Members>,
        interface: &Name,
        operation: &Name,
    ) -> String {
        self.defined_operation(members, interface, operation, operation.span().file)
            .unwrap_or_else(|| {
                let (holder, found) = (
                    members.and_then(|members| members.of),
                    self.interface_named(members, interface, interface.span().file),
                );
                let interface = self.interface_name(
                    holder,
                    found.map(|(_, found)| found),
                    found.map_or(interface, |(name, _)| name),
                );
                format!("{interface}.{}", self.undecided(operation.node()))
            })
    }

    /// The same, if the members define the operation in an interface of a known type.
    pub(super) fn defined_operation(
        &self,
        members: Option<&'a Members>,
        interface: &str,
        operation: &str,
        file: FileId,
    ) -> Option<String> {
        let (holder, (name, found)) = (members?.of, self.interface_named(members, interface, file)?);
        let (first, _) = found.operations.get_key_value(operation)?;
        let operation = self.defined_operation_name([Some(found.of?), holder], first);
        Some(format!(
            "{}.{operation}",
            self.member_name(MemberKind::Interface, holder, name)
        ))
    }

    fn interface(
        &self,
        holder: Option<TypeId>,
        defined: Option<&'a Members>,
        assigned: Option<&ast::Interface>,
        context: &Context<'a>,
    ) -> Interface<Expression> {
        let shared_inputs = defined.map(|interface| &interface.properties);
        let assigned_names = assigned
            .into_iter()
            .flat_map(|interface| interface.handlers())
            .map(|operation| &operation.name);
        let names: IndexSet<&Name> = defined
            .into_iter()
            .flat_map(|interface| interface.operations.keys())
            .chain(assigned_names)
            .collect();
        let mut operations = Named::new();
        for name in names {
            let handler = defined.and_then(|interface| interface.operations.get(name));
            let assignment = assigned.and_then(|interface| interface.handler(name));
            let operation = self.operation(handler, assignment, shared_inputs, context);
            let Operation {
                implementation,
                inputs,
                outputs,
                extensions,
                annotations,
            } = &operation;
            if implementation.is_some()
                || [inputs, outputs, extensions, annotations]
                    .iter()
                    .any(|all| !all.is_empty())
            {
                operations.insert(
                    self.operation_name([defined.and_then(|interface| interface.of), holder], defined, name),
                    operation,
                );
            }
        }
        let inputs = self.inputs(
            shared_inputs,
            None,
            assigned.map_or(&[], |interface| &interface.inputs),
            context,
        );
        Interface {
            type_name: None,
            inputs,
            operations,
        }
    }

    fn operation(
        &self,
        defined: Option<&'a Handler>,
        assigned: Option<&ast::Operation>,
        shared_inputs: Option<&Properties>,
        context: &Context<'a>,
    ) -> Operation<Expression> {
        let implementation = assigned.and_then(|operation| operation.implementation.as_ref());
        let implementation = implementation.or(defined.and_then(|handler| handler.implementation.as_ref()));
        let mut outputs = Named::new();
        for output in defined.into_iter().flat_map(|handler| handler.outputs.values()) {
            outputs.extend(
                self.inherited_output(output, context)
                    .map(|attribute| (self.name(output.origin()), attribute)),
            );
        }
        outputs.extend(self.outputs(assigned.map_or(&[], |operation| &operation.outputs), context));
        let given = assigned.map_or(&[][..], |operation| &operation.inputs);
        Operation {
            implementation: implementation.and_then(|written| self.implementation(written, context)),
            inputs: self.inputs(defined.map(|handler| &handler.inputs), shared_inputs, given, context),
            outputs,
            extensions: assigned.map_or(Named::new(), |operation| {
                self.extensions(&operation.body, OPERATION, context)
            }),
            annotations: assigned.map_or(Named::new(), |operation| self.annotations(&operation.body)),
        }
    }

    /// `shared` are the inputs of the interface, which give a schema to an operation's inputs of the same names.
    fn inputs(
        &self,
        defined: Option<&Properties>,
        shared: Option<&Properties>,
        given: &[PropertyDefinition],
        context: &Context<'a>,
    ) -> Named<Expression> {
        let mut inputs = Named::new();
        for input in given {
            let definition = defined
                .into_iter()
                .chain(shared)
                .find_map(|inputs| inputs.get(&input.name));
            let schema = definition.map_or(Schema::unknown(), |definition| &definition.schema);
            let value = input
                .value
                .as_ref()
                .and_then(|written| self.given_input(written, schema, context));
            inputs.extend(value.map(|value| (self.parameter_name(definition, &input.name), value)));
        }
        for input in defined.into_iter().flat_map(Properties::values) {
            if let Some(value) = input.fixed.as_ref().or(self.default_of(input)) {
                inputs
                    .entry(self.name(input.origin()))
                    .or_insert_with(|| self.value(value, &input.schema, context));
            }
        }
        inputs
    }

    /// In 1.x, people define an input again where they give it a value. The specification has only values there
    /// (section 3.6.17), so a map counts as a definition only if it names a data type and has nothing but keynames.
    fn given_input(&self, written: &Node, schema: &Schema, context: &Context<'a>) -> Option<Expression> {
        let types = self.model.types;
        let is_keyname = |key: &str| sections::PARAMETER.all().any(|keyname| keyname.name == key);
        let may_define = !self.is_2(written)
            && !matches!(types.form(schema), Form::Map { .. } | Form::Record(_))
            && written
                .entries()
                .iter()
                .all(|entry| entry.key.text().is_some_and(is_keyname));
        let named_type = written.get("type").and_then(Node::name).filter(|_| may_define);
        match named_type.and_then(|name| types.lookup(&name, TypeKind::Data).found()) {
            Some(_) => written
                .get("value")
                .or(written.get("default"))
                .map(|value| self.value(value, schema, context)),
            None => Some(self.value(written, schema, context)),
        }
    }

    pub(super) fn outputs(&self, outputs: &[PropertyDefinition], context: &Context<'a>) -> Named<Expression> {
        outputs
            .iter()
            .filter_map(|output| Some((self.parameter_name(None, &output.name), self.output(output, context)?)))
            .collect()
    }

    /// The attribute that an output goes to.
    fn output(&self, output: &PropertyDefinition, context: &Context<'a>) -> Option<Expression> {
        let written = output.mapping.as_ref().or(output.value.as_ref())?;
        let path = written.get("mapping").unwrap_or(written);
        let attribute = self.read(Function::GetAttribute, path.items(), context);
        Some(attribute.map_or_else(|| self.untyped(written, context), |(attribute, _)| attribute))
    }

    /// The attribute that the output of a type goes to, by its last refinement that names one.
    pub(super) fn inherited_output(&self, output: &Property, context: &Context<'a>) -> Option<Expression> {
        let mut refinements = std::iter::successors(Some(output), |output| output.refines.as_deref());
        refinements.find_map(|output| self.output(&output.definition, context))
    }
}
