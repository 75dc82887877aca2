//! Opening the files that a user picks or drops: where they go in the project, and how they are decoded.

use indoc::indoc;
use tela_core::{PickedFiles, Project, Source};

use crate::harness::{HEADER_1_3, HEADER_2_0, NONE, design_of, keys, node_names, problem_messages};

/// Files as the user has picked them. Each text gets the first line of a 2.0 file.
fn picked_files(files: &[(&str, &str)]) -> PickedFiles {
    files
        .iter()
        .map(|(path, text)| (path.to_string(), Source::from(format!("{HEADER_2_0}{text}").as_str())))
        .collect()
}

#[test]
fn files_picked_without_their_folders_go_where_imports_look_for_them() {
    let files = [
        ("base.yaml", ""),
        (
            "shop.yaml",
            "imports: [types/nodes.yaml]\nservice_template: { node_templates: { a: { type: A } } }",
        ),
        ("nodes.yaml", "imports: [../../base.yaml]\nnode_types: { A: {} }"),
    ];
    let design = picked_files(&files).into_design().unwrap();
    assert_eq!(design.entry, "shop.yaml");
    assert_eq!(
        keys(&design.contents.texts),
        ["../base.yaml", "shop.yaml", "types/nodes.yaml"]
    );
}

#[test]
fn supplying_a_library_takes_what_is_needed_and_overwrites_nothing() {
    let mut project = Project::new();
    project.insert(
        "profile.yaml",
        format!("{HEADER_2_0}imports: [profile: wanted]").as_str(),
    );
    let added = picked_files(&[("profile.yaml", "profile: wanted"), ("other.yaml", "profile: other")])
        .place_needed(&project, "profile.yaml");
    assert_eq!(keys(&added), ["added-2/profile.yaml"]);
}

#[test]
fn line_breaks_directives_indentation_and_encoding_do_not_change_the_result() {
    let clean = indoc! {"
        tosca_definitions_version: tosca_2_0
        node_types:
          Größe: {}
        service_template:
          node_templates:
            节点:
              type: Größe
            b:
              type: Typo
    "};
    let nodes_and_problems = |bytes: &[u8]| {
        let mut project = Project::new();
        project.insert("My File.YAML", Source::decode(bytes).unwrap());
        let analysis = project.analyse("My File.YAML").unwrap();
        (node_names(&analysis), problem_messages(&analysis))
    };

    let saved = [
        clean.as_bytes().to_vec(),
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}# A header\n\n{clean}").into_bytes(),
        format!("%YAML 1.2\n---\n{clean}...\n").into_bytes(),
        clean.replace("  ", "     ").into_bytes(),
        format!("\u{FEFF}{clean}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect(),
    ];
    for bytes in saved {
        let (nodes, problems) = nodes_and_problems(&bytes);
        assert_eq!(nodes, ["节点", "b"]);
        assert_eq!(problems, ["there is no node type `Typo`"]);
    }
}

#[test]
fn an_implementation_without_imports_is_checked_with_the_types_of_the_file_that_imports_it() {
    let mut project = Project::new();
    project.insert(
        "top.yaml",
        format!("{HEADER_1_3}imports: [flavour.yaml]\nnode_types: {{ Vnf: {{}}, Vdu: {{}} }}").as_str(),
    );
    let service =
        "topology_template: { substitution_mappings: { node_type: Vnf }, node_templates: { a: { type: Vdu } } }";
    project.insert("flavour.yaml", format!("{HEADER_1_3}{service}").as_str());
    assert_eq!(
        project
            .analyse("top.yaml")
            .unwrap()
            .related_services()
            .iter()
            .collect::<Vec<_>>(),
        ["flavour.yaml"]
    );
    assert_eq!(project.analyse("flavour.yaml").unwrap().problems(), []);
}

#[test]
fn an_added_file_or_folder_is_matched_with_the_existing_and_missing_ones_of_its_name() {
    let design = design_of(&[
        ("main.yaml", HEADER_2_0),
        ("d/types/base.yaml", HEADER_2_0),
        ("a/run.sh", ""),
        ("b/run.sh", ""),
    ]);
    // For each added file or folder that has a match, the paths that it may be meant for.
    let places = |added: &[&str]| {
        let matches = design.possible_destinations(added, &["lib/lost.yaml"]);
        matches
            .into_iter()
            .map(|matched| matched.places.join(" or "))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        places(&["base.yaml", "lost.yaml", "new.yaml", "run.sh"]),
        ["d/types/base.yaml", "lib/lost.yaml", "a/run.sh or b/run.sh"]
    );
    assert_eq!(places(&["types/base.yaml", "types/more.yaml"]), ["d/types/"]);
    assert_eq!(places(&["shop/a/run.sh"]), [""]);
    assert_eq!(places(&["a/run.sh", "types/unrelated.yaml"]), NONE);
}
