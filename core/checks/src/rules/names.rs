//! Names that refer to nothing.

use std::collections::{HashMap, HashSet};

use tela_text::FileId;
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Remedy, Repair, Rule, closest};
use tela_tosca::project::Scope;
use tela_tosca::types::{Meaning, Reference, Schema, Symbol};
use tela_yaml::{Name, Node, Value};

use super::{Report, SemanticModel};

/// Each suggestion compares a name with all the others, so a file full of unknown names gets only so many.
const MOST_SUGGESTIONS: usize = 200;

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let mut names: HashMap<(FileId, Symbol), Vec<String>> = HashMap::new();
    let mut profiles: Option<Vec<(&str, Scope)>> = None;
    let mut imports = HashSet::new();
    let undefined = model
        .index
        .references
        .iter()
        .filter(|reference| reference.meaning == Meaning::Undefined);
    for (
        count,
        Reference {
            name,
            expected: (likely, other),
            ..
        },
    ) in undefined.enumerate()
    {
        let rule = match likely {
            Symbol::Type(_) => Rule::UnknownType,
            Symbol::Input => Rule::UnknownInput,
            Symbol::Output => Rule::UnknownOutput,
            _ => Rule::UnknownTemplate,
        };
        let file = name.span().file;
        let symbols = || {
            std::iter::once(*likely)
                .chain(*other)
                .filter(|_| count < MOST_SUGGESTIONS)
        };
        for symbol in symbols() {
            names
                .entry((file, symbol))
                .or_insert_with(|| names_of(model, file, symbol));
        }
        let meant = closest(
            name,
            symbols().flat_map(|symbol| &names[&(file, symbol)]).map(String::as_str),
        );
        let diagnostic = Diagnostic::error(rule, name.span(), format!("there is no {} `{name}`", likely.noun()));
        report.extend(match *likely {
            Symbol::Type(kind)
                if model.language_at(name.span()).has_profiles
                    && meant.is_none_or(|word| local(word) != local(name)) =>
            {
                let profiles = profiles.get_or_insert_with(|| model.types.scope.profiles().collect());
                match profiles.iter().find(|(_, scope)| {
                    scope
                        .lookup(scope.entry().id, kind, local(name))
                        .found()
                        .is_some_and(|id| !scope.is_language_type(id))
                }) {
                    // One import is missing, however many of its types are used.
                    Some((profile, _)) => imports
                        .insert((file, *profile, name.rsplit_once(':').map(|(prefix, _)| prefix)))
                        .then(|| import(diagnostic, name, profile)),
                    None => Some(other_kind(model, diagnostic, name, meant)),
                }
            }
            Symbol::Type(_) => Some(other_kind(model, diagnostic, name, meant)),
            Symbol::Input if meant.is_none() && file == model.entry().id => {
                Some(diagnostic.remedy(declare(model, name)))
            }
            _ => Some(diagnostic.suggest(meant)),
        });
    }
}

/// A name without its namespace.
fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

fn import(diagnostic: Diagnostic, name: &Name, profile: &str) -> Diagnostic {
    let prefix = name
        .rsplit_once(':')
        .map(|(prefix, _)| ("namespace", Value::text(prefix)));
    let import = Value::map([("profile", Value::text(profile))].into_iter().chain(prefix));
    let remedy = Remedy {
        title: format!("Import `{profile}`"),
        is_safe: false,
        repair: Repair::Import(import.to_string()),
    };
    diagnostic
        .help(format!("the profile `{profile}` has it, but is not imported"))
        .remedy(remedy)
}

/// The new input has the type of the value that reads it, where it is the whole value.
fn declare(model: SemanticModel, name: &Name) -> Remedy {
    let is_read_by = |value: &Node| matches!(value.entries(), [call] if call.value.span() == name.span() || matches!(call.value.items(), [only] if only.span() == name.span()));
    let schema = model
        .topology
        .sites
        .iter()
        .find(|site| is_read_by(&site.value))
        .map_or(Schema::unknown(), |site| &site.schema);
    let definition = model.types.input_definition(&model.visible(TypeKind::Data), schema);
    Remedy::set(
        format!("Declare the input `{name}`"),
        None,
        &[model.entry_version().service_keyname(), "inputs", name],
        definition.to_string(),
    )
}

fn names_of(model: SemanticModel, file: FileId, symbol: Symbol) -> Vec<String> {
    let topology = model.topology;
    let names: Vec<&Name> = match symbol {
        Symbol::Type(kind) => {
            let scope = &model.types.scope;
            let short = scope
                .short_names(kind)
                .filter(|_| scope.version(file).language().has_normative_types)
                .flat_map(|name| [name.clone(), format!("tosca:{name}")]);
            return scope.visible(file, kind).into_values().chain(short).collect();
        }
        Symbol::NodeTemplate => topology.nodes.keys().collect(),
        Symbol::RelationshipTemplate => topology.relationship_templates.keys().collect(),
        Symbol::Group => topology.service.groups.iter().map(|group| &group.name).collect(),
        Symbol::Workflow => topology
            .service
            .workflows
            .iter()
            .map(|workflow| &workflow.name)
            .collect(),
        Symbol::Input => topology.inputs.keys().collect(),
        Symbol::Output => topology.outputs.keys().collect(),
    };
    names.into_iter().map(Name::to_string).collect()
}

/// Says so if the name is that of another kind of type, and otherwise suggests a word.
fn other_kind(model: SemanticModel, diagnostic: Diagnostic, name: &Name, meant: Option<&str>) -> Diagnostic {
    match TypeKind::ALL
        .into_iter()
        .find(|&kind| model.types.lookup(name, kind).found().is_some())
    {
        Some(kind) => diagnostic.help(format!("`{name}` is {}", kind.with_article())),
        None => diagnostic.suggest(meant),
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
