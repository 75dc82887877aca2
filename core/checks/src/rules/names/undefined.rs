//! A name refers to no type, template, group, workflow, input or output.
//!
//! The index of references already says which names are undefined. The work here is to find the most useful help: a
//! similar name, a profile to import, or an input to declare.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use tela_text::FileId;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, FixAction, Rule, SuggestedFix, closest};
use tela_tosca::project::Scope;
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::{NameResolution, Reference, Schema, SymbolKind};
use tela_yaml::{Name, Node, Value};

use crate::Report;

/// How many different names get a suggestion. Each is compared with all defined names, which is slow in a large file.
const MAX_SUGGESTIONS: usize = 200;

/// What has been worked out for the undefined names so far.
#[derive(Default)]
pub(crate) struct UndefinedNames<'a> {
    defined_names: DefinedNames<'a>,
    suggestions: HashMap<(FileId, ExpectedKinds, &'a str), Option<String>>,
    profiles: OnceCell<Vec<(&'a str, Scope)>>,
    /// Each profile that a file has been told to import, with the namespace.
    suggested_imports: HashSet<(FileId, &'a str, Option<&'a str>)>,
}

type ExpectedKinds = (SymbolKind, Option<SymbolKind>);

impl<'a> UndefinedNames<'a> {
    /// `owner` is the template that has the reference, or else the service.
    pub fn check_reference(
        &mut self,
        model: SemanticModel<'a>,
        owner: Owner,
        reference: &'a Reference,
        report: &mut Report,
    ) {
        if reference.resolution != NameResolution::Undefined {
            return;
        }
        model.topology.log_together(owner);

        let name = &reference.name;
        let (expected, _) = reference.expected;
        let error = undefined_name(name, expected);
        let suggestion = self.suggestion(model, reference);
        match expected {
            SymbolKind::Type(kind) => report.extend(self.with_help_for_type(model, error, name, kind, suggestion)),
            SymbolKind::Input if suggestion.is_none() && name.span().file == model.entry().id => {
                report.push(error.with_fix(declare_input(model, name)));
            }
            _ => report.push(error.suggest(suggestion.as_deref())),
        }
    }

    fn suggestion(&mut self, model: SemanticModel<'a>, reference: &'a Reference) -> Option<String> {
        let key = (reference.name.span().file, reference.expected, reference.name.as_str());
        if self.suggestions.len() < MAX_SUGGESTIONS {
            let suggest = || closest_defined_name(model, reference, &mut self.defined_names).map(str::to_owned);
            self.suggestions.entry(key).or_insert_with(suggest);
        }
        self.suggestions.get(&key)?.clone()
    }

    /// Returns `None` if the same import has been suggested before. It is one mistake, however many types it has.
    fn with_help_for_type(
        &mut self,
        model: SemanticModel<'a>,
        error: Diagnostic,
        name: &'a Name,
        kind: TypeKind,
        suggestion: Option<String>,
    ) -> Option<Diagnostic> {
        let suggestion = suggestion.as_deref();
        let differs_only_in_namespace = suggestion.is_some_and(|word| local_name(word) == local_name(name));
        if model.language_at(name.span()).has_profiles
            && !differs_only_in_namespace
            && let profiles = self.profiles.get_or_init(|| model.types.scope.profiles().collect())
            && let Some(profile) = profile_defining(profiles, kind, name)
        {
            let is_first = self
                .suggested_imports
                .insert((name.span().file, profile, namespace(name)));
            is_first.then(|| suggest_import(error, name, profile))
        } else if let Some(actual_kind) = kind_of_type(model, name) {
            Some(error.help(format!("`{name}` is {}", actual_kind.with_article())))
        } else {
            Some(error.suggest(suggestion))
        }
    }
}

fn undefined_name(name: &Name, expected: SymbolKind) -> Diagnostic {
    let rule = match expected {
        SymbolKind::Type(_) => Rule::UnknownType,
        SymbolKind::Input => Rule::UnknownInput,
        SymbolKind::Output => Rule::UnknownOutput,
        _ => Rule::UnknownTemplate,
    };
    Diagnostic::error(rule, name.span(), format!("there is no {} `{name}`", expected.noun()))
}

/// A cache of the names that a file can use for one kind of thing.
type DefinedNames<'a> = HashMap<(FileId, SymbolKind), Vec<Cow<'a, str>>>;

fn closest_defined_name<'a, 'm>(
    model: SemanticModel<'m>,
    reference: &Reference,
    cache: &'a mut DefinedNames<'m>,
) -> Option<&'a str> {
    let file = reference.name.span().file;
    let (likely, alternative) = reference.expected;
    let symbols = std::iter::once(likely).chain(alternative);
    for symbol in symbols.clone() {
        cache
            .entry((file, symbol))
            .or_insert_with(|| defined_names(model, file, symbol));
    }

    let cache: &'a DefinedNames = cache;
    let candidates = symbols.flat_map(|symbol| &cache[&(file, symbol)]);
    closest(&reference.name, candidates.map(AsRef::as_ref))
}

fn defined_names(model: SemanticModel<'_>, file: FileId, symbol: SymbolKind) -> Vec<Cow<'_, str>> {
    let topology = model.topology;
    let names: Vec<&Name> = match symbol {
        SymbolKind::Type(kind) => {
            let names = visible_type_names(&model.types.scope, file, kind);
            return names.into_iter().map(Cow::Owned).collect();
        }
        SymbolKind::NodeTemplate => return model.node_names().into_iter().map(Cow::Borrowed).collect(),
        SymbolKind::RelationshipTemplate => topology.relationship_templates.keys().collect(),
        SymbolKind::Group => topology.service.groups.iter().map(|group| &group.name).collect(),
        SymbolKind::Workflow => topology
            .service
            .workflows
            .iter()
            .map(|workflow| &workflow.name)
            .collect(),
        SymbolKind::Input => topology.inputs.keys().collect(),
        SymbolKind::Output => topology.outputs.keys().collect(),
    };
    names.into_iter().map(|name| Cow::Borrowed(name.as_str())).collect()
}

fn visible_type_names(scope: &Scope, file: FileId, kind: TypeKind) -> Vec<String> {
    let mut names: Vec<String> = scope.visible_types(file, kind).into_values().collect();
    if scope.version(file).language().has_normative_types {
        for short_name in scope.short_names(kind) {
            names.push(short_name.to_owned());
            names.push(format!("tosca:{short_name}"));
        }
    }
    names
}

/// The `Server` of `my:Server`.
fn local_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The `my` of `my:Server`.
fn namespace(name: &str) -> Option<&str> {
    name.rsplit_once(':').map(|(prefix, _)| prefix)
}

/// The kind of the type that a name refers to, if it is a type at all.
fn kind_of_type(model: SemanticModel, name: &Name) -> Option<TypeKind> {
    TypeKind::ALL
        .into_iter()
        .find(|&kind| model.types.lookup(name, kind).found().is_some())
}

/// The name of the first profile that defines a type.
fn profile_defining<'a>(profiles: &[(&'a str, Scope)], kind: TypeKind, name: &str) -> Option<&'a str> {
    profiles.iter().find_map(|(profile, scope)| {
        let id = scope.lookup(scope.entry().id, kind, local_name(name)).found()?;
        (!scope.is_primitive_type(id)).then_some(*profile)
    })
}

fn suggest_import(diagnostic: Diagnostic, type_name: &str, profile: &str) -> Diagnostic {
    let mut import = vec![("profile", Value::text(profile))];
    if let Some(prefix) = namespace(type_name) {
        import.push(("namespace", Value::text(prefix)));
    }
    let fix = SuggestedFix {
        title: format!("Import `{profile}`"),
        is_safe: false,
        action: FixAction::AddImport(Value::map(import).to_string()),
    };
    diagnostic
        .help(format!("the profile `{profile}` has it, but is not imported"))
        .with_fix(fix)
}

/// The fix that adds an input. If reading it is the whole value of a property, the input gets that property's type.
fn declare_input(model: SemanticModel, name: &Name) -> SuggestedFix {
    let reader = model
        .topology
        .sites
        .iter()
        .find(|site| is_call_with_only_argument(&site.value, name));
    let schema = reader.map_or(Schema::unknown(), |site| &site.schema);
    let definition = model
        .types
        .input_definition(&model.visible_types(TypeKind::Data), schema);
    let keys = [model.entry_version().service_keyname(), "inputs", name];
    SuggestedFix::set_value(
        format!("Declare the input `{name}`"),
        None,
        &keys,
        definition.to_string(),
    )
}

/// Whether a value is `{ get_input: name }` or `{ get_input: [name] }`, with this very occurrence of the name.
fn is_call_with_only_argument(value: &Node, name: &Name) -> bool {
    let [call] = value.entries() else { return false };
    call.value.span() == name.span() || matches!(call.value.items(), [argument] if argument.span() == name.span())
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn each_unknown_name_is_reported_once_with_the_likely_word() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                cpus: { type: integr }  #! unknown-type: there is no data type `integr` | did you mean `integer`?
              node_templates:
                server:
                  type: tosca.nodes.Comptue  #! unknown-type: there is no node type `tosca.nodes.Comptue` | did you mean `tosca.nodes.Compute`?
                  properties:
                    anything: { get_input: cpu }  #! unknown-input: there is no input `cpu` | did you mean `cpus`?
                web:
                  type: WebServer
                  requirements:
                    - host: sever  #! unknown-template: there is no node template `sever` | did you mean `server`?
                odd:
                  type: HostedOn  #! unknown-type: there is no node type `HostedOn` | `HostedOn` is a relationship type
              groups:
                all:
                  type: tosca.groups.Root
                  members: [web, db]  #! unknown-template: there is no node template `db`
        "});
    }
}
