//! A service's refinement of a function that changes more than its implementations (2.0 section 10.4).

use tela_tosca::ast::{SchemaDefinition, SignatureDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for refinement in &model.topology.service.functions {
        let Some(original) = model.types.scope.refined_function(&refinement.name) else {
            continue;
        };
        for (signature, kept) in refinement.signatures.iter().zip(&original.signatures) {
            if let Some(keyname) = changed_keyname(model, signature, kept) {
                let message = format!(
                    "a refinement of `{}` cannot change `{keyname}` of a signature",
                    refinement.name
                );
                let span = signature
                    .body
                    .entry(keyname)
                    .map_or(signature.body.span(), |entry| entry.key.span());
                report.push(
                    Diagnostic::error(Rule::InvalidRefinement, span, message)
                        .related(kept.body.span(), "the signature is here")
                        .help("new signatures come after the others, and `{}` stands for one that is kept"),
                );
            }
        }
    }
}

/// A keyname that the refinement leaves out is kept.
fn changed_keyname(model: SemanticModel, new: &SignatureDefinition, old: &SignatureDefinition) -> Option<&'static str> {
    let are_same = |new: &[SchemaDefinition], old: &[SchemaDefinition]| {
        new.len() == old.len() && new.iter().zip(old).all(|(new, old)| is_same(model, new, old))
    };
    let comparisons = [
        ("arguments", are_same(&new.arguments, &old.arguments)),
        (
            "optional_arguments",
            are_same(&new.optional_arguments, &old.optional_arguments),
        ),
        ("variadic", new.is_variadic == old.is_variadic),
        ("result", is_same(model, &new.result, &old.result)),
    ];
    let mut changes = comparisons
        .into_iter()
        .filter(|(_, is_same)| !is_same)
        .map(|(keyname, _)| keyname);
    changes.find(|keyname| new.body.get(keyname).is_some())
}

/// The two files may know a type by different names. One that is unknown may be the same.
fn is_same(model: SemanticModel, new: &SchemaDefinition, old: &SchemaDefinition) -> bool {
    let data_type = |schema: &SchemaDefinition| model.types.lookup(schema.type_name.as_ref()?, TypeKind::Data).found();
    let entries = new.entry.as_ref().zip(old.entry.as_ref());
    new.type_name.is_some() == old.type_name.is_some()
        && data_type(new).zip(data_type(old)).is_none_or(|(new, old)| new == old)
        && entries.is_none_or(|(new, old)| is_same(model, new, old))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_refinement_changes_implementations_and_adds_signatures() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            functions:
              kept: { signatures: [{ arguments: [string], result: string }] }
              changed: { signatures: [{ arguments: [string], result: string }] }
              built: { signatures: [implementation: { primary: { type: Wasm, file: a.wasm } }] }  #! unknown-type: there is no artifact type `Wasm`
              a$b: { signatures: [result: string] }  #! invalid-definition: the name of a function has no `$` | only a call starts with `$`
            service_template:
              functions:
                kept: { signatures: [{}, { arguments: [integer], result: integer }] }
                changed: { signatures: [{ arguments: [string], result: integer }] }  #! invalid-refinement: a refinement of `changed` cannot change `result` of a signature | new signatures come after the others, and `{}` stands for one that is kept
              node_templates: {}
              outputs:
                a: { type: string, value: { $kept: [a] } }
                b: { type: integer, value: { $kept: [1] } }
                c: { value: { $kept: [] } }  #! function-arguments: no signature of `$kept` takes these arguments
        "});
    }
}
