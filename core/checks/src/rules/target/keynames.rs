//! A section has a keyname that the target does not know, or lacks one that the target needs.

use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::SuggestedFix;
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::{
    ARTIFACT, ATTRIBUTE, CAPABILITY_DEFINITION, NODE_TEMPLATE, PARAMETER, PROPERTY, REQUIREMENT_DEFINITION,
};
use tela_tosca::orchestrator::Limit;
use tela_tosca::project::TypeId;
use tela_tosca::types::Property;
use tela_yaml::{Entry, Path, Step, Value};

use super::written::WrittenSection;
use super::{TargetChecker, adaptation, respelling};

/// Removing one of these changes nothing that is deployed.
const DESCRIPTIVE_KEYNAMES: [&str; 4] = ["description", "metadata", "namespace", "status"];

impl<'a> TargetChecker<'a> {
    pub(super) fn check_keynames(&mut self, written: &WrittenSection) {
        let is_short_definition = self
            .property_at(written)
            .is_some_and(|property| property.definition.is_short);
        if is_short_definition || (written.body.as_map().is_none() && !written.body.is_null()) {
            return;
        }
        for entry in written.body.entries() {
            if !self.knows_keyname(written, entry.key.text().unwrap_or_default()) {
                self.report_unknown_keyname(written, entry);
            }
        }

        for &(section, keyname) in self.target.mandatory_keynames {
            if section == written.section && written.body.get(keyname).is_none() {
                let refusal = self.refusal(written.key.span(), format!("needs `{keyname}` in {}", section.noun));
                self.report.push(refusal.with_fix(self.add_keyname(written, keyname)));
            }
        }
    }

    fn knows_keyname(&self, written: &WrittenSection, keyname: &str) -> bool {
        let listed = match parameter_section(written) {
            Some("inputs") => self.target.input_keynames,
            Some("outputs") => self.target.output_keynames,
            _ => None,
        };
        if let Some(listed) = listed {
            return listed.contains(&keyname);
        }

        let is_standard = written.section.find(keyname, Version::V1_3).is_some();
        match self
            .target
            .keynames
            .iter()
            .find(|differences| differences.section == written.section)
        {
            Some(differences) => {
                differences.extra.contains(&keyname) || (is_standard && !differences.unknown.contains(&keyname))
            }
            None => is_standard || !self.target.has(Limit::StrictKeynames),
        }
    }

    fn report_unknown_keyname(&mut self, written: &WrittenSection, Entry { key, value }: &Entry) {
        let keyname = key.text().unwrap_or_default();
        let path = written.path.join(keyname);
        let move_to = |title: String, new_path: Path| {
            adaptation(title, vec![(path.clone(), None), (new_path, Some(Value::of(value)))])
        };

        let is_operation = written.section.is_interface() && written.section.find(keyname, Version::V1_3).is_none();
        let describes_output = parameter_section(written) == Some("outputs") && keyname != "default";
        let (predicate, fix) = if is_operation {
            let fix = move_to(
                format!("Move `{keyname}` under `operations`"),
                written.path.join("operations").join(keyname),
            );
            (
                "only finds an operation under `operations`".to_owned(),
                Some(SuggestedFix { is_safe: true, ..fix }),
            )
        } else {
            let fix = if written.section == &PROPERTY && keyname == "value" {
                Some(move_to(
                    "Make the value a default".to_owned(),
                    written.path.join("default"),
                ))
            } else if DESCRIPTIVE_KEYNAMES.contains(&keyname) || describes_output {
                Some(adaptation(format!("Remove `{keyname}`"), vec![(path.clone(), None)]))
            } else {
                None
            };
            let noun = if describes_output {
                "an output"
            } else {
                written.section.noun
            };
            (format!("does not know `{keyname}` in {noun}"), fix)
        };
        self.report.push(self.refusal(key.span(), predicate).with_fix(fix));
    }

    fn add_keyname(&self, written: &WrittenSection, keyname: &str) -> Option<SuggestedFix> {
        let path = written.path.join(keyname);
        if keyname == "derived_from" {
            let root = root_type(self.model.types.scope.definition(self.type_around(written)?).kind);
            let fix = adaptation(
                format!("Derive it from `{root}`"),
                vec![(path, Some(Value::text(root)))],
            );
            return Some(fix).filter(|_| written.name() != root);
        }
        if matches!(keyname, "properties" | "condition") {
            return Some(respelling(
                format!("Add an empty `{keyname}`"),
                path,
                Value::map([]).in_flow(),
            ));
        }
        let type_name = self.inherited_type_name(written)?;
        Some(respelling(
            format!("Add `{keyname}: {type_name}`"),
            path,
            Value::text(type_name),
        ))
    }

    /// The type that a definition or a template has without naming it.
    pub(super) fn inherited_type_name(&self, written: &WrittenSection) -> Option<&'a str> {
        let types = self.model.types;
        let id = if written.section == &PROPERTY || written.section == &ATTRIBUTE {
            self.property_at(written)?.schema.data_type
        } else if written.section == &CAPABILITY_DEFINITION {
            types[self.type_around(written)?]
                .capabilities
                .get(written.name())?
                .members
                .type_id
        } else if written.section == &REQUIREMENT_DEFINITION {
            types[self.type_around(written)?]
                .requirements
                .get(written.name())?
                .capability
                .type_id()
        } else if written.section == &NODE_TEMPLATE {
            self.model.topology.nodes.get(written.name())?.type_id
        } else {
            return (written.section == &ARTIFACT).then_some("tosca.artifacts.File");
        };
        Some(types.name(id?))
    }

    fn type_around(&self, written: &WrittenSection) -> Option<TypeId> {
        self.model.types.scope.type_around(written.key.span())
    }

    /// The property, the attribute or the parameter that a section defines.
    pub(super) fn property_at(&self, written: &WrittenSection) -> Option<&'a Property> {
        self.properties_by_name.get(&written.key.span()).copied()
    }
}

/// For an input or an output of the service, the keyname that it is under.
fn parameter_section<'w>(written: &'w WrittenSection) -> Option<&'w str> {
    match written.path.0.as_slice() {
        [_, Step::Key(keyname), _] if written.section == &PARAMETER => Some(keyname),
        _ => None,
    }
}

fn root_type(kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Data => "tosca.datatypes.Root",
        TypeKind::Artifact => "tosca.artifacts.Root",
        TypeKind::Capability => "tosca.capabilities.Root",
        TypeKind::Interface => "tosca.interfaces.Root",
        TypeKind::Relationship => "tosca.relationships.Root",
        TypeKind::Node => "tosca.nodes.Root",
        TypeKind::Group => "tosca.groups.Root",
        TypeKind::Policy => "tosca.policies.Root",
    }
}
