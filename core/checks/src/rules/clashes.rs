//! Two definitions of one name in one namespace (1.3 section 3.1.3, 2.0 section 6.8.4).

use std::collections::{HashMap, HashSet};

use tela_text::{FileId, Span};
use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{File, Scope};
use tela_yaml::Name;

use super::{Report, SemanticModel};

/// A kind of definition and a name.
type Key<'a> = (&'static str, &'a str);

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    let mut counts: HashMap<Key, usize> = HashMap::new();
    for (noun, name) in scope.all_files().flat_map(|file| definitions(file)) {
        *counts.entry((noun, name)).or_default() += 1;
    }
    let rivals = |file| {
        definitions(file)
            .filter(|&(noun, name)| counts[&(noun, name.as_str())] > 1)
            .collect::<Vec<_>>()
    };
    let rivals: HashMap<FileId, Vec<(&'static str, &Name)>> =
        scope.all_files().map(|file| (file.id, rivals(file))).collect();
    for file in scope.files() {
        namespaces(scope, file, &rivals, report);
        let is_redefined = |kind: TypeKind, name: &str| {
            file.document().version.language().has_normative_types && scope.is_normative(kind, name)
        };
        let redefined: Vec<&Name> = file
            .document()
            .types
            .iter()
            .filter(|definition| is_redefined(definition.kind, &definition.name))
            .map(|definition| &definition.name)
            .collect();
        if let Some((first, others)) = redefined.split_first() {
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(", and so are {} more", others.len())
            };
            report.push(Diagnostic::warning(
                Rule::NameClash,
                first.span(),
                format!("the normative type `{first}` is redefined here{others}"),
            ));
        }
    }
    let mut policies = HashSet::new();
    for policy in model
        .topology
        .service
        .policies
        .iter()
        .filter(|policy| !policies.insert(&policy.name))
    {
        let diagnostic = Diagnostic::error(
            Rule::NameClash,
            policy.name.span(),
            format!("there is another policy named `{}`", policy.name),
        );
        report.push(diagnostic.tolerated_in(model.language()));
    }
}

fn definitions(file: &File) -> impl Iterator<Item = (&'static str, &Name)> {
    let document = file.document();
    let types = document
        .types
        .iter()
        .map(|definition| (definition.kind.noun(), &definition.name));
    let functions = document.functions.iter().map(|function| ("function", &function.name));
    types
        .chain(functions)
        .chain(document.repositories.iter().map(|(name, _)| ("repository", name)))
}

/// A clash is reported in the file that brings the two together: on its own definition, or on the later import.
fn namespaces(scope: &Scope, file: &File, rivals: &HashMap<FileId, Vec<(&'static str, &Name)>>, report: &mut Report) {
    let mut taken: HashMap<(Option<&str>, Key), Span> = rivals[&file.id]
        .iter()
        .map(|&(noun, name)| ((None, (noun, name.as_str())), name.span()))
        .collect();
    let mut seen: HashSet<(Option<&str>, FileId)> = HashSet::from([(None, file.id)]);
    for (import, resolution) in scope.imports(file.id) {
        let Some(source) = import.source.as_ref().map(ImportSource::name) else {
            continue;
        };
        let prefix = import.prefix.as_deref();
        let mut pending: Vec<FileId> = resolution.files().iter().map(|file| file.id).collect();
        let mut brought = Vec::new();
        while let Some(next) = pending.pop() {
            if seen.insert((prefix, next)) {
                brought.extend(&rivals[&next]);
                let unprefixed = scope.imports(next).filter(|(import, _)| import.prefix.is_none());
                pending.extend(
                    unprefixed
                        .flat_map(|(_, resolution)| resolution.files())
                        .map(|file| file.id),
                );
            }
        }
        for &(noun, name) in &brought {
            let Some(&first) = taken.get(&(prefix, (noun, name.as_str()))) else {
                continue;
            };
            let (span, message) = match first.file == file.id {
                true => (
                    first,
                    format!("the {noun} `{name}` is also defined by the import `{source}`"),
                ),
                false => (
                    source.span(),
                    format!("this import defines the {noun} `{name}`, which an earlier one defines too"),
                ),
            };
            // The OASIS suite lets a file's own type hide one that it imports.
            let is_tolerated =
                file.document().version.language().is_lenient || (first.file == file.id && noun.ends_with("type"));
            report.push(
                Diagnostic::error(Rule::NameClash, span, message)
                    .help("import one of them into a namespace")
                    .tolerated_if(is_tolerated),
            );
        }
        taken.extend(
            brought
                .into_iter()
                .map(|(noun, name): (&'static str, &Name)| ((prefix, (noun, name.as_str())), name.span())),
        );
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems_in;

    #[test]
    fn a_diamond_is_no_clash_but_two_definitions_are() {
        let main = indoc! {"
            tosca_definitions_version: tosca_2_0
            imports:
              - left.yaml
              - right.yaml  #! name-clash: this import defines the node type `Side`, which an earlier one defines too | import one of them into a namespace
              - { url: right.yaml, namespace: right }
            node_types:
              Base: {}  #! name-clash (warning): the node type `Base` is also defined by the import `left.yaml` | import one of them into a namespace
        "};
        let side = "tosca_definitions_version: tosca_2_0\nimports: [base.yaml]\nnode_types: { Side: {} }";
        let base = "tosca_definitions_version: tosca_2_0\nnode_types: { Base: {}, Shared: {} }";
        assert_problems_in(&[
            ("main.yaml", main),
            ("left.yaml", side),
            ("right.yaml", side),
            ("base.yaml", base),
        ]);
    }
}
