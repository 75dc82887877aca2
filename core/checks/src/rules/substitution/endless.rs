//! Every implementation of an abstract node leads to abstract nodes again, without end.
//!
//! It is a warning, since a processor may know of other implementations.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::substitution::{MAX_SUBSTITUTION_DEPTH, endless_substitutions};
use tela_tosca::topology::SemanticModel;

use crate::Report;
use crate::messages::join_quoted;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    for (node, files) in endless_substitutions(model) {
        let name = model.topology.name(node);
        let outcome = if files.len() > MAX_SUBSTITUTION_DEPTH {
            format!("goes past the limit of {MAX_SUBSTITUTION_DEPTH} levels")
        } else {
            "never ends".to_owned()
        };
        let file_names = up_to_first_repeat(&files).iter().map(|file| path::file_name(file));
        let chain = join_quoted(file_names, ", which leads to ");

        let message = format!("the substitution of `{name}` {outcome}: it leads to {chain}");
        let help = "add an implementation that has no such node, or a filter that ends the recursion";
        report.push(Diagnostic::warning(Rule::EndlessSubstitution, name.span(), message).help(help));
    }
}

/// Shortens `[a, b, a, b, …]` to `[a, b, a]`.
fn up_to_first_repeat(files: &[String]) -> &[String] {
    match (0..files.len()).find(|&index| files[..index].contains(&files[index])) {
        Some(repeat) => &files[..=repeat],
        None => files,
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems_in;

    const TYPES: &str =
        "tosca_definitions_version: tosca_2_0\nnode_types: { Tree: { properties: { depth: { type: integer } } } }";
    const BRANCH: &str = indoc! {"
        tosca_definitions_version: tosca_2_0
        imports: [types.yaml]
        service_template:
          substitution_mappings:
            node_type: Tree
            substitution_filter: { $greater_than: [{ $get_property: [SELF, depth] }, 0] }
            properties: { depth: depth }
          inputs: { depth: { type: integer } }
          node_templates:
            child:
              type: Tree
              directives: [substitute]
              properties: { depth: { $difference: [{ $get_input: depth }, STEP] } }
    "};

    fn assert_tree(step: &str, expected: &str) {
        let main = format!(
            "tosca_definitions_version: tosca_2_0\nimports: [types.yaml]\nservice_template:\n  node_templates:\n    \
             oak: {{ type: Tree, directives: [substitute], properties: {{ depth: 3 }} }} {expected}"
        );
        assert_problems_in(&[
            ("main.yaml", &main),
            ("types.yaml", TYPES),
            ("branch.yaml", &BRANCH.replace("STEP", step)),
        ]);
    }

    #[test]
    fn a_recursion_is_reported_unless_a_filter_ends_it() {
        let rest = "it leads to `branch.yaml`, which leads to `branch.yaml` | add an implementation that has no such node, or a filter that ends the recursion";
        assert_tree("1", "");
        assert_tree(
            "0",
            &format!("#! endless-substitution (warning): the substitution of `oak` never ends: {rest}"),
        );
        assert_tree(
            "-1",
            &format!(
                "#! endless-substitution (warning): the substitution of `oak` goes past the limit of 32 levels: {rest}"
            ),
        );
    }
}
