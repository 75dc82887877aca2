//! Two definitions in one namespace have the same name (1.3 section 3.1.3, 2.0 section 6.8.4).

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexMap;
use tela_text::{FileId, Span};
use tela_tosca::ast::TypeKind;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{File, Scope, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Types;
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    let candidates = clash_candidates(model.types);
    for file in scope.files() {
        check_imports(scope, file, &candidates, report);
    }
    check_policy_names(model, report);
}

pub(crate) fn check_normative_names(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    report.extend(scope.files().filter_map(|file| redefined_normative_types(scope, file)));
}

/// Something that a file exports to its importers. Two are equal if they have the same kind and the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Export<'a> {
    kind: ExportedKind,
    name: &'a Name,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ExportedKind {
    Type(TypeKind),
    Function,
    Repository,
}

impl ExportedKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Type(kind) => kind.noun(),
            Self::Function => "function",
            Self::Repository => "repository",
        }
    }
}

/// The prefix that an import gives to its names, or `None` for the importer's own namespace.
type Namespace<'a> = Option<&'a str>;

/// For each file, its exports whose names are defined more than once in all the files. Only these can clash.
type ClashCandidates<'a> = HashMap<FileId, Vec<Export<'a>>>;

/// The types that have the kind and the name of another.
struct RepeatedTypes(Vec<TypeId>);

fn type_export(scope: &Scope, id: TypeId) -> Export<'_> {
    let definition = scope.definition(id);
    Export {
        kind: ExportedKind::Type(definition.kind),
        name: &definition.name,
    }
}

fn exports_besides_types(file: &File) -> impl Iterator<Item = Export<'_>> {
    let document = file.document();
    let functions = document
        .functions
        .iter()
        .map(|function| (ExportedKind::Function, &function.name));
    let repositories = document
        .repositories
        .iter()
        .map(|(name, _)| (ExportedKind::Repository, name));
    functions.chain(repositories).map(|(kind, name)| Export { kind, name })
}

fn clash_candidates(types: &Types) -> ClashCandidates<'_> {
    let scope = &types.scope;
    let repeated_types =
        types.shared_fact(|| RepeatedTypes(repeated(scope.type_ids().collect(), |id| type_export(scope, id))));
    let others = scope.all_files().flat_map(|file| exports_besides_types(file));
    let repeated_others = repeated(others.collect(), |export| export);

    let mut candidates: ClashCandidates = scope.all_files().map(|file| (file.id, Vec::new())).collect();
    for export in repeated_types
        .0
        .iter()
        .map(|&id| type_export(scope, id))
        .chain(repeated_others)
    {
        candidates.entry(export.name.span().file).or_default().push(export);
    }
    candidates
}

/// The items whose export equals that of another.
fn repeated<'a, T: Copy>(mut items: Vec<T>, export_of: impl Fn(T) -> Export<'a>) -> Vec<T> {
    let mut counts: IndexMap<Export, usize> = IndexMap::default();
    for &item in &items {
        *counts.entry(export_of(item)).or_default() += 1;
    }
    items.retain(|&item| counts[&export_of(item)] > 1);
    items
}

/// Reports the clashes that arise because `file` imports other files.
fn check_imports(scope: &Scope, file: &File, candidates: &ClashCandidates, report: &mut Report) {
    let mut defined: HashMap<(Namespace, Export), Span> = HashMap::new();
    for &export in &candidates[&file.id] {
        defined.insert((None, export), export.name.span());
    }

    // A file that is imported twice into one namespace does not clash with itself.
    let mut visited: HashSet<(Namespace, FileId)> = HashSet::from([(None, file.id)]);
    for (import, resolution) in scope.imports(file.id) {
        let Some(source) = &import.source else { continue };
        let namespace = import.prefix.as_deref();

        // An import also brings in whatever the imported files import without a prefix.
        let mut imported: Vec<Export> = Vec::new();
        let mut pending: Vec<FileId> = resolution.files().iter().map(|file| file.id).collect();
        while let Some(next) = pending.pop() {
            if visited.insert((namespace, next)) {
                imported.extend(&candidates[&next]);
                pending.extend(unprefixed_imports(scope, next));
            }
        }

        for &export in &imported {
            if let Some(&earlier) = defined.get(&(namespace, export)) {
                report.push(clash(file, source.name(), export, earlier));
            }
        }
        for export in imported {
            defined.insert((namespace, export), export.name.span());
        }
    }
}

fn unprefixed_imports(scope: &Scope, importer: FileId) -> impl Iterator<Item = FileId> {
    scope
        .imports(importer)
        .filter(|(import, _)| import.prefix.is_none())
        .flat_map(|(_, resolution)| resolution.files())
        .map(|file| file.id)
}

/// A clash is reported in the importer: at its own definition if that is one of the two, or else at the later import.
fn clash(importer: &File, import: &Name, export: Export, earlier: Span) -> Diagnostic {
    let name = export.name;
    let noun = export.kind.noun();
    let diagnostic = if earlier.file == importer.id {
        let message = format!("the {noun} `{name}` is also defined by the import `{import}`");
        // The OASIS test suite lets a file's own type hide one that it imports.
        let is_type = matches!(export.kind, ExportedKind::Type(_));
        Diagnostic::error(Rule::NameClash, earlier, message).warning_if(is_type)
    } else {
        let message = format!("this import defines the {noun} `{name}`, which an earlier one defines too");
        Diagnostic::error(Rule::NameClash, import.span(), message)
    };
    diagnostic
        .help("import one of them into a namespace")
        .warning_if_lenient(importer.document().version.language())
}

/// One warning for all the normative types that a file defines again.
fn redefined_normative_types(scope: &Scope, file: &File) -> Option<Diagnostic> {
    let document = file.document();
    if !document.version.language().has_normative_types {
        return None;
    }

    let mut redefined = document
        .types
        .iter()
        .filter(|definition| scope.is_normative_name(definition.kind, &definition.name));
    let first = &redefined.next()?.name;
    let message = match redefined.count() {
        0 => format!("the normative type `{first}` is redefined here"),
        more => format!("the normative type `{first}` is redefined here, and so are {more} more"),
    };
    Some(Diagnostic::warning(Rule::NameClash, first.span(), message))
}

/// Policies are written as a list, so YAML does not keep their names apart as it does the keys of a map.
fn check_policy_names(model: SemanticModel, report: &mut Report) {
    let mut seen = HashSet::new();
    for policy in &model.topology.service.policies {
        if !seen.insert(&policy.name) {
            let message = format!("there is another policy named `{}`", policy.name);
            report.push(
                Diagnostic::error(Rule::NameClash, policy.name.span(), message).warning_if_lenient(model.language()),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems_in;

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
