//! What the translations of all the files of a service need to know about its names. It is worked out once.

use tela_text::collections::HashMap;
use tela_text::{FileId, Span, free_name};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::NameResolution;

pub(in crate::upgrade) struct ServiceNames {
    /// For each file, the span of each name of a type with the type that it refers to.
    pub(super) references: HashMap<FileId, Vec<(Span, TypeId)>>,
    /// Whether any import has a namespace.
    pub(super) has_namespaces: bool,
    /// An unused namespace for the 2.0 profile.
    pub(super) profile_namespace: String,
}

impl ServiceNames {
    pub fn of(model: SemanticModel) -> Self {
        let types = model.types;
        let imports = types.scope.files().flat_map(|file| &file.document().imports);
        let namespaces: Vec<&str> = imports.filter_map(|import| import.prefix.as_deref()).collect();
        let is_taken = |namespace: &str| {
            let mut qualified_names = types.scope.type_ids().filter_map(|id| types.name(id).split_once(':'));
            namespaces.contains(&namespace) || qualified_names.any(|(prefix, _)| prefix == namespace)
        };
        Self {
            references: references_by_file(model),
            has_namespaces: !namespaces.is_empty(),
            profile_namespace: free_name(["simple".to_owned()], is_taken),
        }
    }
}

fn references_by_file(model: SemanticModel) -> HashMap<FileId, Vec<(Span, TypeId)>> {
    let types = model.types;
    let types_by_definition: HashMap<Span, TypeId> =
        types.scope.type_ids().map(|id| (types.name(id).span(), id)).collect();

    let mut references: HashMap<FileId, Vec<(Span, TypeId)>> = HashMap::default();
    for reference in model.index.references() {
        if let NameResolution::Defined(definition) = reference.resolution
            && let Some(&id) = types_by_definition.get(&definition)
        {
            let span = reference.name.span();
            references.entry(span.file).or_default().push((span, id));
        }
    }
    references
}
