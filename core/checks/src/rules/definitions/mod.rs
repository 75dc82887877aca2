//! Checks of types and of the definitions inside them. These need no service template.
//!
//! `types`, `members`, `artifacts`, `scalar_types`, `invalid_schemas` and `incomplete_schemas` look at a definition on
//! its own. `derivation`, `property_refinements` and `function_refinements` compare it with the one that it refines.

pub(super) mod artifacts;
pub(super) mod derivation;
pub(super) mod function_refinements;
pub(super) mod incomplete_schemas;
pub(super) mod invalid_schemas;
pub(super) mod members;
pub(super) mod property_refinements;
pub(super) mod scalar_types;
pub(super) mod types;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::TypeId;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

fn invalid_definition(place: &Name, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Rule::InvalidDefinition, place.span(), message)
}

/// It is only a warning in 1.x, whose tools let a derived type replace a definition.
fn invalid_refinement(model: SemanticModel, place: &Name, message: String) -> Diagnostic {
    Diagnostic::error(Rule::InvalidRefinement, place.span(), message)
        .warning_if_lenient(model.language_at(place.span()))
}

/// The type that a refinement gives to a member, and the type that it must derive from. Either may be unknown.
struct TypeRefinement<'a> {
    /// The name of the new type, if the refinement writes one.
    written: Option<&'a Name>,
    refined: Option<TypeId>,
    inherited: Option<TypeId>,
}

impl TypeRefinement<'_> {
    /// Returns a diagnostic if the new type of `member` is known not to derive from the inherited one.
    fn unrelated_type(&self, model: SemanticModel, member: &Name) -> Option<Diagnostic> {
        let written = self.written?;
        let inherited = self.inherited?;
        if model.types.is_a(self.refined?, inherited) {
            return None;
        }
        let inherited = model.types.name(inherited);
        let message =
            format!("`{written}` does not derive from `{inherited}`, which `{member}` has in the parent type");
        Some(invalid_refinement(model, written, message))
    }
}
