//! A service relies on a built-in type that the target lacks, knows by another name, or defines differently.

use tela_tosca::ast::{NodeTemplate, TypeDefinition};
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, Topic};
use tela_tosca::orchestrator::{Limit, TypeDifference};
use tela_tosca::project::Scope;
use tela_tosca::project::TypeId;
use tela_tosca::topology::TypedTemplate;
use tela_tosca::types::NameResolution;
use tela_yaml::{Name, Value};
use tela_yaml::{Path, Step};

use super::adaptation;
use super::{TargetChecker, respelling};

impl TargetChecker<'_> {
    pub(super) fn check_type_names(&mut self) {
        let scope = &self.model.types.scope;
        for reference in self.model.index.references() {
            let written = &reference.name;
            if let NameResolution::Defined(definition) = reference.resolution
                && let Some(id) = scope.type_around(definition)
                && self.model.types.name(id).span() == definition
                && !scope.file(written.span().file).is_builtin()
            {
                self.check_type_name(written, id);
            }
        }
    }

    pub(super) fn check_input_types(&mut self) {
        let Some(allowed) = self.target.input_types else { return };
        let types = self.model.types;
        for input in self.model.topology.inputs.values() {
            let Some((written, id)) = input.definition.schema.type_name.as_ref().zip(input.schema.data_type) else {
                continue;
            };
            if types.scope.is_primitive_type(id) || allowed.contains(&written.as_str()) {
                continue;
            }
            let short_name = types
                .name(id)
                .rsplit('.')
                .next()
                .filter(|name| types.scope.is_normative_type(id) && allowed.contains(name));
            let path = Path::of(&[
                self.model.entry_version().service_keyname(),
                "inputs",
                input.name(),
                "type",
            ]);
            let fix = short_name.map(|name| respelling(format!("Change to `{name}`"), path, Value::text(name)));
            let refusal = self.refusal(
                written.span(),
                format!("does not take `{written}` as the type of an input"),
            );
            self.report.push(refusal.with_fix(fix));
        }
    }

    pub(super) fn check_redefinitions(&mut self) {
        if !self.target.has(Limit::NoRedefinitions) {
            return;
        }
        for definition in self.model.types.scope.files().flat_map(|file| &file.document().types) {
            if Scope::is_normative_in_1_3(definition.kind, &definition.name) {
                let predicate = format!("has `{}` built in, and refuses a second definition", definition.name);
                self.report.push(self.refusal(definition.name.span(), predicate));
            }
        }
    }

    /// The target looks a type up only where something is derived from it or has it as its type.
    fn check_type_exists(&mut self, written: &Name, id: TypeId, path: Option<&Path>) {
        let is_looked_up = matches!(path.and_then(|path| path.0.last()), Some(Step::Key(key)) if key == "type" || key == "derived_from");
        if is_looked_up
            && self
                .differences_in(id)
                .any(|difference| difference == TypeDifference::Missing)
        {
            let TypeDefinition { kind, name, body, .. } = &**self.model.types.scope.definition(id);
            let copy = (Path::of(&[kind.keyname(), name]), Some(Value::of(body).in_block()));
            let fix = adaptation(format!("Define `{name}` in this file"), vec![copy]);
            self.report.push(
                self.refusal(written.span(), format!("does not have the type `{name}`"))
                    .with_fix(fix),
            );
        }
    }

    fn check_type_name(&mut self, written: &Name, id: TypeId) {
        let full_name = self.model.types.name(id).as_str();
        let needs_full_name = self.target.has(Limit::FullTypeNames);
        if needs_full_name && self.model.types.scope.is_non_normative_type(id) {
            let refusal = self.refusal(written.span(), format!("does not have the type `{full_name}`"));
            return self.report.push(refusal.help("define it in the project"));
        }

        let root = self.model.file_of(written.span()).document().root.as_ref();
        let find_path = || root.and_then(|root| root.path_to(written.span()));
        if self.differences_in(id).next().is_some() {
            self.check_type_exists(written, id, find_path().as_ref());
        }

        let prefix = written
            .strip_suffix(full_name)
            .and_then(|start| start.strip_suffix(':'));
        let dotted = prefix.filter(|&prefix| prefix != "tosca" && self.target.has(Limit::DottedPrefixes));
        let dotted = dotted.map(|prefix| format!("{prefix}.{full_name}"));
        let own_name = self.differences_in(id).find_map(|difference| match difference {
            TypeDifference::Named(name) => Some(name),
            _ => None,
        });
        let expected = match own_name {
            Some(name) if written.as_str() == full_name => name,
            None if needs_full_name && written.as_str() != full_name => full_name,
            None if let Some(dotted) = &dotted => dotted,
            _ => return,
        };
        let fix = find_path().map(|path| respelling(format!("Change to `{expected}`"), path, Value::text(expected)));
        let refusal = self.refusal(written.span(), format!("only knows this type as `{expected}`"));
        self.report.push(refusal.with_fix(fix));
    }

    pub(super) fn check_properties(&mut self) {
        for node in self.model.topology.nodes.values() {
            for difference in self.differences_in_ancestry(node.type_id) {
                if let TypeDifference::LacksProperty(name) = difference {
                    self.check_lacking_property(node, name);
                }
                if let TypeDifference::RequiresProperty(name) = difference
                    && let Some(property) = self.model.types.members(node.type_id).properties.get(name)
                    && property.refines.is_none()
                    && node.template.assignments.property(name).is_none()
                {
                    let span = node.template.name.span();
                    let yaml = self.model.types.placeholder_yaml(&property.schema);
                    let fix = SuggestedFix::set_value(format!("Add `{name}`"), Some(span), &["properties", name], yaml);
                    let predicate = format!("needs the property `{name}` in `{}`", node.template.name);
                    self.report.push(self.refusal(span, predicate).with_fix(fix));
                }
            }
        }
    }

    fn check_lacking_property(&mut self, node: &TypedTemplate<NodeTemplate>, name: &str) {
        let members = self.model.types.members(node.type_id);
        let is_only_built_in = members
            .properties
            .get(name)
            .is_some_and(|property| self.model.file_of(property.name().span()).is_builtin());
        let properties = node.template.body.get("properties");
        if let Some(assignment) = properties
            .and_then(|properties| properties.entry(name))
            .filter(|_| is_only_built_in)
        {
            let service = self.model.entry_version().service_keyname();
            let mut path = Path::of(&[service, "node_templates", &node.template.name, "properties"]);
            if properties.is_some_and(|properties| properties.entries().len() > 1) {
                path = path.join(name);
            }
            let fix = adaptation(format!("Remove `{name}`"), vec![(path, None)]);
            let refusal = self.refusal(assignment.key.span(), format!("has no property `{name}` in this type"));
            self.report.push(refusal.with_fix(fix));
        }
    }

    /// Whether a diagnostic says that a node lacks a property which the target does not ask for.
    pub(super) fn is_about_optional_property(&self, diagnostic: &Diagnostic) -> bool {
        let Some(Topic::Property { capability: None, name }) = &diagnostic.topic else {
            return false;
        };
        let topology = self.model.topology;
        let node = topology
            .node_at(diagnostic.span)
            .filter(|_| diagnostic.rule == Rule::MissingProperty);
        let mut differences = self
            .differences_in_ancestry(node.and_then(|node| topology[node].type_id))
            .into_iter();
        differences
            .any(|difference| matches!(difference, TypeDifference::OptionalProperty(optional) | TypeDifference::LacksProperty(optional) if optional == name))
    }

    pub(super) fn differences_in_ancestry(&self, id: Option<TypeId>) -> Vec<TypeDifference> {
        let ancestry = id.into_iter().flat_map(|id| self.model.types.ancestry(id));
        ancestry.flat_map(|ancestor| self.differences_in(ancestor)).collect()
    }

    /// A type of the 2.0 profile has the differences of the type that it is exported as.
    fn differences_in(&self, id: TypeId) -> impl Iterator<Item = TypeDifference> {
        let types = self.model.types;
        let normative = types.scope.is_normative_type(id).then(|| types.name(id));
        let name = normative.or_else(|| types.scope.predecessor(id));
        name.into_iter().flat_map(|name| self.target.differences_in(name))
    }
}
