//! Writes out what only a likeness of names said, once a rename has ended that likeness.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::topology::{Feature, Flow, Relationship, SemanticModel};
use tela_yaml::{Name, Path, Value};

use crate::edit::editor::Done;
use crate::edit::proof::refusal;
use crate::edit::{NameKind, mapped_parameter};

/// Something to add to the entry file of a service.
pub(super) struct Addition {
    pub path: Path,
    pub value: Value,
    /// What it is, to follow "wrote out".
    pub description: String,
}

/// One service before and after its names were respelt, which has moved nothing.
pub(super) struct Respelt<'a> {
    pub before: SemanticModel<'a>,
    pub after: SemanticModel<'a>,
    /// The places that have the new name, as they were before.
    pub places: &'a HashSet<Span>,
    pub new: &'a str,
}

impl Respelt<'_> {
    pub fn additions(&self) -> Done<Vec<Addition>> {
        let mut additions = self.mappings(Feature::Property, NameKind::Input)?;
        additions.extend(self.mappings(Feature::Attribute, NameKind::Output)?);
        let pairs = self
            .before
            .topology
            .relationships
            .iter()
            .zip(&self.after.topology.relationships);
        additions.extend(pairs.filter_map(|(old, new)| self.capability(old, new)));
        Ok(additions)
    }

    fn renamed<'n>(&'n self, name: &'n Name) -> &'n str {
        if self.places.contains(&name.span()) {
            self.new
        } else {
            name
        }
    }

    /// In 1.x a property feeds the input of its name, and an output gives the attribute of its name.
    fn mappings(&self, feature: Feature, kind: NameKind) -> Done<Vec<Addition>> {
        let Some(outer) = self.before.substituted() else {
            return Ok(Vec::new());
        };
        let renamed = |flow: &Flow| {
            let member = flow.member.definition(outer, feature)?.name();
            Some((
                self.renamed(member).to_owned(),
                self.renamed(flow.parameter.name()).to_owned(),
            ))
        };
        let is_implied = |flow: &&Flow| flow.route.is_none();
        let (then, now) = (self.before.flows(feature), self.after.flows(feature));
        let intended = Vec::from_iter(then.iter().filter(is_implied).filter_map(renamed));
        let (member_noun, parameter_noun) = (feature.noun(), kind.noun());

        let is_intended = |flow: &&Flow| {
            intended
                .iter()
                .any(|(member, name)| member == name && *name == flow.member.name)
        };
        if let Some(flow) = now.iter().filter(is_implied).find(|flow| !is_intended(flow)) {
            let name = flow.parameter.name();
            let reason = format!(
                "the {parameter_noun} `{name}` would be mapped to the {member_noun} `{name}` of the substituted type, \
                 since they would have one name"
            );
            return Err(refusal(self.after, name.span(), reason));
        }

        let version = self.after.entry_version();
        let section = Path::of(&[version.service_keyname(), "substitution_mappings", feature.keyname()]);
        let mut additions = Vec::new();
        for (member, parameter) in intended.iter().filter(|(member, parameter)| member != parameter) {
            if let Some(route) = self
                .after
                .topology
                .routes()
                .iter()
                .find(|route| route.is_of(feature, member))
            {
                let reason = format!(
                    "the {member_noun} `{member}` also goes to the {parameter_noun} `{parameter}` by their common name, \
                     and cannot have a second mapping"
                );
                return Err(refusal(self.after, route.span(), reason));
            }
            additions.push(Addition {
                path: section.join(member.as_str()),
                value: mapped_parameter(parameter, version),
                description: format!(
                    "the mapping of the {member_noun} `{member}` to the {parameter_noun} `{parameter}`"
                ),
            });
        }
        Ok(additions)
    }

    /// Of several capabilities that fit, a relationship ends at the one that is named like its requirement.
    fn capability(&self, old: &Relationship, new: &Relationship) -> Option<Addition> {
        let fitting = self.before.capabilities_for(old);
        let wanted = self.renamed(fitting.first().filter(|_| fitting.len() > 1)?);
        if self.after.capabilities_for(new).first()?.as_str() == wanted {
            return None;
        }
        let (source, assignment) = (&self.after.topology[new.source].template, &new.assignment);
        // A copy takes its requirements from the template that it copies, and so the addition too.
        let items = source.body.get("requirements")?.items();
        let position = items.iter().position(|item| item.span() == assignment.item.span())?;
        let mut value = Value::of(assignment.body());
        if assignment.body().as_map().is_none() {
            value = Value::map([("node", value)]).in_flow();
        }
        value.put(&["capability"], Value::text(wanted));
        let section = self.after.entry_version().service_keyname();
        Some(Addition {
            path: Path::of(&[section, "node_templates", &source.name, "requirements"])
                .join(position)
                .join(&*assignment.key),
            value,
            description: format!(
                "that `{}` of `{}` ends at the capability `{wanted}`",
                assignment.key, source.name
            ),
        })
    }
}
