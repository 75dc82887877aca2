//! Abstract nodes whose substitution never ends.

use tela_text::path::file_name;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::substitution::{MOST_DEPTH, endless_nodes};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for (node, mut files) in endless_nodes(model) {
        let name = model.topology.name(node);
        let node_outcome = match files.len() > MOST_DEPTH {
            true => format!("goes past the limit of {MOST_DEPTH} levels"),
            false => "never ends".to_owned(),
        };
        let repeat = (0..files.len()).find(|&at| files[..at].contains(&files[at]));
        files.truncate(repeat.map_or(files.len(), |at| at + 1));
        let chain: Vec<String> = files.iter().map(|path| format!("`{}`", file_name(path))).collect();
        let message = format!(
            "the substitution of `{name}` {node_outcome}: it leads to {}",
            chain.join(", which leads to ")
        );
        let help = "add an implementation that has no such node, or a filter that ends the recursion";
        report.push(Diagnostic::warning(Rule::EndlessSubstitution, name.span(), message).help(help));
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems_in;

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
