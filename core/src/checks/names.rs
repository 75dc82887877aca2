//! Names that refer to nothing.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule, closest};
use crate::model::{TypeKind, Workflow};
use crate::text::FileId;
use crate::types::{Meaning, Reference, Symbol};
use crate::yaml::Name;

/// Each suggestion compares a name with all the others, so a file full of unknown names gets only so many.
const MOST_SUGGESTIONS: usize = 200;

pub(super) fn check(facts: Facts, report: &mut Report) {
    facts.topology.service.workflows.iter().for_each(|workflow| steps(workflow, report));
    let mut names: HashMap<(FileId, Symbol), Vec<String>> = HashMap::new();
    let undefined = facts.index.references.iter().filter(|reference| reference.meaning == Meaning::Undefined);
    for (count, Reference { name, expected: (likely, other), .. }) in undefined.enumerate() {
        let rule = match likely {
            Symbol::Type(_) => Rule::UnknownType,
            Symbol::Input => Rule::UnknownInput,
            Symbol::Output => Rule::UnknownOutput,
            _ => Rule::UnknownTemplate,
        };
        let file = name.span().file;
        let symbols = || std::iter::once(*likely).chain(*other).filter(|_| count < MOST_SUGGESTIONS);
        for symbol in symbols() {
            names.entry((file, symbol)).or_insert_with(|| names_of(facts, file, symbol));
        }
        let candidates = symbols().flat_map(|symbol| &names[&(file, symbol)]).map(String::as_str);
        let diagnostic = Diagnostic::error(rule, name.span(), format!("there is no {} `{name}`", likely.noun()));
        report.push(match other_kind(facts, name, *likely) {
            Some(kind) => diagnostic.help(format!("`{name}` is {}", kind.with_article())),
            None => diagnostic.suggest(closest(name, candidates)),
        });
    }
}

/// Each step of a workflow names the steps that follow it.
fn steps(workflow: &Workflow, report: &mut Report) {
    let names: IndexSet<&str> = workflow.steps.iter().filter_map(|step| step.name.as_deref()).collect();
    for name in workflow.steps.iter().flat_map(|step| &step.next).filter(|name| !names.contains(name.as_str())) {
        let diagnostic =
            Diagnostic::error(Rule::UnknownTemplate, name.span(), format!("`{}` has no step `{name}`", workflow.name));
        report.push(diagnostic.choices(name, names.iter().copied()));
    }
}

fn names_of(facts: Facts, file: FileId, symbol: Symbol) -> Vec<String> {
    let topology = facts.topology;
    let names: Vec<&Name> = match symbol {
        Symbol::Type(kind) => return facts.types.scope.visible(file, kind).into_values().collect(),
        Symbol::NodeTemplate => topology.nodes.keys().collect(),
        Symbol::RelationshipTemplate => topology.relationship_templates.keys().collect(),
        Symbol::Group => topology.service.groups.iter().map(|group| &group.name).collect(),
        Symbol::Workflow => topology.service.workflows.iter().map(|workflow| &workflow.name).collect(),
        Symbol::Input => topology.inputs.keys().collect(),
        Symbol::Output => topology.outputs.keys().collect(),
    };
    names.into_iter().map(Name::to_string).collect()
}

fn other_kind(facts: Facts, name: &Name, wanted: Symbol) -> Option<TypeKind> {
    let is_defined = |kind: &TypeKind| facts.types.lookup(name, *kind).found().is_some();
    TypeKind::ALL.into_iter().filter(|_| matches!(wanted, Symbol::Type(_))).find(is_defined)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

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
