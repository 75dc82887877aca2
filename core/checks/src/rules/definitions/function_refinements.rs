//! A service refines a function, and changes more of a signature than its implementation (2.0 section 10.4).

use tela_tosca::ast::{SchemaDefinition, SignatureDefinition, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for refinement in &model.topology.service.functions {
        let Some(original) = model.types.scope.refined_function(&refinement.name) else {
            continue;
        };
        for (new, old) in refinement.signatures.iter().zip(&original.signatures) {
            let Some(keyname) = changed_keyname(model, new, old) else {
                continue;
            };
            let message = format!(
                "a refinement of `{}` cannot change `{keyname}` of a signature",
                refinement.name
            );
            let span = new
                .body
                .entry(keyname)
                .map_or(new.body.span(), |entry| entry.key.span());
            let diagnostic = Diagnostic::error(Rule::InvalidRefinement, span, message)
                .related(old.body.span(), "the signature is here")
                .help("new signatures come after the others, and `{}` stands for one that is kept");
            report.push(diagnostic);
        }
    }
}

/// The first keyname that the new signature changes. A keyname that it leaves out keeps its old value.
fn changed_keyname(model: SemanticModel, new: &SignatureDefinition, old: &SignatureDefinition) -> Option<&'static str> {
    let comparisons = [
        ("arguments", are_same_types(model, &new.arguments, &old.arguments)),
        (
            "optional_arguments",
            are_same_types(model, &new.optional_arguments, &old.optional_arguments),
        ),
        ("variadic", new.is_variadic == old.is_variadic),
        ("result", is_same_type(model, &new.result, &old.result)),
    ];
    let (keyname, _) = comparisons
        .into_iter()
        .find(|&(keyname, is_same)| !is_same && new.body.get(keyname).is_some())?;
    Some(keyname)
}

fn are_same_types(model: SemanticModel, new: &[SchemaDefinition], old: &[SchemaDefinition]) -> bool {
    new.len() == old.len() && new.iter().zip(old).all(|(new, old)| is_same_type(model, new, old))
}

/// Types are compared by what their names resolve to, since two files may know a type by different names. A type that
/// is unknown counts as the same.
fn is_same_type(model: SemanticModel, new: &SchemaDefinition, old: &SchemaDefinition) -> bool {
    let data_type = |schema: &SchemaDefinition| model.types.lookup(schema.type_name.as_ref()?, TypeKind::Data).found();
    let data_types = data_type(new).zip(data_type(old));
    let entry_schemas = new.entry.as_ref().zip(old.entry.as_ref());
    new.type_name.is_some() == old.type_name.is_some()
        && data_types.is_none_or(|(new, old)| new == old)
        && entry_schemas.is_none_or(|(new, old)| is_same_type(model, new, old))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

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
