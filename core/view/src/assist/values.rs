//! What may stand at the mark inside a value: a choice, a property of a data type, a function, or a step of a path.

use tela_tosca::ast::{Call, FUNCTIONS_1, Function};
use tela_tosca::topology;
use tela_tosca::topology::{Feature, Hop, Owner, Site, ValueOwner};
use tela_tosca::types::{Form, Kinds, NAMES_2, Primitive, built_in};
use tela_yaml::{Node, Value};

use super::completion::{Completion, Offer, Role, is_mark};

impl<'a> Offer<'a> {
    fn site(&self) -> Option<&'a Site> {
        let sites = self.model.topology.sites.iter();
        sites
            .filter(|site| site.value.span().contains(self.context.word.span()))
            .max_by_key(|site| site.value.span().start())
    }

    /// The mark as an argument of a function that takes a path.
    pub fn step(&self) -> Option<Vec<Completion>> {
        let (model, site, span) = (self.model, self.site()?, self.context.word.span());
        let call = site
            .calls(model.types)
            .into_iter()
            .find(|call| call.arguments.iter().any(|argument| argument.span() == span))?;
        let keywords =
            |words: &[&str]| Vec::from_iter(words.iter().map(|word| Completion::new(word, Role::Keyword, "")));
        let language = self.version.language();
        match (call.function(), call.head().filter(is_mark)) {
            (Function::Other, _) => return None,
            (Function::GetInput, Some(_)) => return self.name(),
            (_, Some(_)) => {
                let starts: &[&str] = match site.owner {
                    Owner::Node(_) if !language.has_traversal_paths => &["SELF", "HOST"],
                    Owner::Relationship(_) | Owner::RelationshipTemplate(_) | Owner::Type
                        if !language.has_traversal_paths =>
                    {
                        &["SELF", "SOURCE", "TARGET"]
                    }
                    _ => &["SELF"],
                };
                return Some([keywords(starts), self.name().unwrap_or_default()].concat());
            }
            _ => {}
        }
        if call.function() == Function::GetArtifact {
            let node = call
                .head()
                .and_then(|head| model.topology.node_id(&head))
                .or(model.node_of(site.owner))?;
            return Some(
                model
                    .artifact_names(node)
                    .map(|name| Completion::new(name, Role::Member, "artifact"))
                    .collect(),
            );
        }
        model.trail(&call, site.owner).into_iter().find_map(|hop| match hop {
            Hop::Capability(name, of) if is_mark(&name) => Some(self.features(Feature::Capability, &model.types[of])),
            Hop::Requirement(name, of) if is_mark(&name) => Some(self.features(Feature::Requirement, &model.types[of])),
            Hop::Value(name, value_owner) if is_mark(&name) => {
                let members = model.members_at(value_owner);
                let attributes = Some(&members.attributes).filter(|_| call.function() == Function::GetAttribute);
                let values = attributes
                    .into_iter()
                    .chain([&members.properties])
                    .flat_map(|all| self.properties(all));
                let onwards = match value_owner {
                    ValueOwner::Node(_) if language.has_traversal_paths => keywords(&["CAPABILITY", "RELATIONSHIP"]),
                    ValueOwner::Node(of) => [Feature::Capability, Feature::Requirement]
                        .map(|feature| self.features(feature, &model.types[of]))
                        .concat(),
                    ValueOwner::Relationship(_) if language.has_traversal_paths => {
                        keywords(&["TARGET", "SOURCE", "CAPABILITY"])
                    }
                    _ => Vec::new(),
                };
                Some(values.chain(onwards).collect())
            }
            _ => None,
        })
    }

    pub fn value(&self) -> Option<Vec<Completion>> {
        let (types, site) = (self.model.types, self.site()?);
        let (mut node, mut schema) = (&site.value, &*site.schema);
        let goal = if self.context.is_key {
            self.context.parent
        } else {
            self.context.word
        }
        .span();
        while node.span() != goal {
            let form = if Call::of(node, self.version).is_some() {
                Form::Unknown
            } else {
                types.form(schema)
            };
            let items = node.items().iter().map(|item| (None, item));
            let (key, inner): (_, &Node) = items
                .chain(node.entries().iter().map(|entry| (entry.key.text(), &entry.value)))
                .find(|(_, child)| child.span().contains(goal))?;
            (node, schema) = (inner, form.entry(key));
        }
        let literal = |text: &str| Completion::new(text, Role::Value, types.describe(schema));
        let own = match (types.form(schema), types.choices(schema)) {
            (Form::Record(members), _) if self.context.is_key => self.properties(&members.properties),
            _ if self.context.is_key => Vec::new(),
            (_, Some(choices)) => choices
                .iter()
                .map(|choice| literal(&Value::of(choice).to_string()))
                .collect(),
            (Form::Primitive(Primitive::Boolean), _) => ["true", "false"].map(literal).into(),
            _ => Vec::new(),
        };
        let is_crowded = self.context.is_key && node.entries().len() > 1;
        let is_test =
            !matches!(site.role, topology::Role::Value | topology::Role::Count) && node.span() == site.value.span();
        let wanted = if is_test { Kinds::BOOLEAN } else { types.kinds(schema) };
        Some(
            [
                own,
                if is_crowded {
                    Vec::new()
                } else {
                    self.functions(wanted, site)
                },
            ]
            .concat(),
        )
    }

    fn functions(&self, wanted: Kinds, site: &Site) -> Vec<Completion> {
        let names: Vec<&str> = if self.version.language().has_dollar_functions {
            NAMES_2.split_whitespace().collect()
        } else {
            FUNCTIONS_1.to_vec()
        };
        let is_usable = |name: &&str| *name != "value" || matches!(site.role, topology::Role::Validation(_));
        let built = names
            .into_iter()
            .filter(is_usable)
            .filter_map(|name| Some((name, built_in(name, self.version)?.result)));
        let defined = self
            .model
            .entry()
            .document()
            .all_functions()
            .map(|function| (function.name.as_str(), Kinds::ANY));
        let offer = |(name, result): (&str, Kinds)| {
            let label = format!("{}{name}", self.version.language().function_prefix);
            let (before, after) = match name {
                "value" | "node_index" | "relationship_index" => (label.clone(), ""),
                "get_input" => (format!("{{ {label}: "), " }"),
                _ => (format!("{{ {label}: ["), "] }"),
            };
            let detail = if result == Kinds::ANY {
                String::new()
            } else {
                result.describe()
            };
            let plain = Completion::new(&label, Role::Function, detail);
            if self.context.is_key {
                plain
            } else {
                Completion {
                    before,
                    after: after.to_owned(),
                    ..plain
                }
            }
        };
        built
            .chain(defined)
            .filter(|(_, result)| result.may_be(wanted))
            .map(offer)
            .collect()
    }
}
