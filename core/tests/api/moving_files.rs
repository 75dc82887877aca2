//! Moving and removing the files of a design. Every path that names a moved file must follow it.

use indoc::indoc;
use tela_core::{Design, files};

use crate::harness::{HEADER_1_3, HEADER_2_0, analyse_design, borrowed, design_of, keys, replaced};

/// Moves a file or a folder, and asserts the text of every file afterwards. In each text, `«before|after»` marks a part
/// that the move must change.
#[track_caller]
fn assert_move(old: &str, new: &str, marked_files: &[(&str, &str)]) {
    let before: Vec<_> = marked_files
        .iter()
        .map(|(path, text)| (*path, before_and_after(text).0))
        .collect();
    let moved = files::rename(&design_of(&borrowed(&before)), old, new).unwrap();

    for (path, text) in marked_files {
        let path = match path.strip_prefix(old) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new}{rest}"),
            _ => path.to_string(),
        };
        assert_eq!(moved.contents.texts[&path].text(), before_and_after(text).1, "{path}");
    }
}

/// The two texts that a text with `«before|after»` marks describes.
fn before_and_after(marked: &str) -> (String, String) {
    let (mut before, mut after) = (String::new(), String::new());
    for (index, part) in marked.split(['«', '»']).enumerate() {
        let is_marked = index % 2 == 1;
        let (old, new) = if is_marked {
            part.split_once('|').unwrap()
        } else {
            (part, part)
        };
        before += old;
        after += new;
    }
    (before, after)
}

#[test]
fn imports_follow_in_the_notation_that_they_had() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        repositories:
          local: { url: 'file:«lib|my%20lib»/' }
        imports:
          - file:«lib|my%20lib»/a.yaml
          - url: file:///«lib|my%20lib»/b.yaml
          - ./«lib|my lib»/c.yaml  # kept
          - /«lib|my lib»/d.yaml
          - «lib|my%20lib»/e%20e.yaml
          - { url: f.yaml, repository: local }
          - https://example.com/lib/g.yaml
    "};
    let imported = [
        "lib/a.yaml",
        "lib/b.yaml",
        "lib/c.yaml",
        "lib/d.yaml",
        "lib/e e.yaml",
        "lib/f.yaml",
        "lib/g.yaml",
    ];
    assert_move(
        "lib",
        "my lib",
        &[
            &[("main.yaml", main)],
            imported.map(|path| (path, HEADER_2_0)).as_slice(),
        ]
        .concat(),
    );

    let main =
        format!("{HEADER_2_0}repositories: {{ local: lib }}\nimports: [{{ url: «a|sub/b».yaml, repository: local }}]");
    assert_move(
        "lib/a.yaml",
        "lib/sub/b.yaml",
        &[("main.yaml", &main), ("lib/a.yaml", HEADER_2_0)],
    );
}

#[test]
fn paths_follow_in_tosca_files_of_any_extension_but_not_in_other_texts() {
    let importer = format!("{HEADER_2_0}imports: [«a|b».yaml]");
    let readme = "Start with\ntosca_definitions_version: x\nand import a.yaml: it has: types";
    let json = r#"{"tosca_definitions_version": "tosca_2_0", "imports": ["«a|b».yaml"]}"#;
    let marked_files = [
        ("x.tosca", importer.as_str()),
        ("x.tpl", &importer),
        ("x.json", json),
        ("README.md", readme),
        ("a.yaml", HEADER_2_0),
    ];
    assert_move("a.yaml", "b.yaml", &marked_files);
}

#[test]
fn artifacts_follow_in_every_form() {
    let main = indoc! {"
        tosca_definitions_version: tosca_2_0
        dsl_definitions: { script: &script «x|bin»/run.sh }
        functions: { f: { signatures: [implementation: «x|bin»/run.sh] } }
        interface_types: { I: { operations: { o: { implementation: «x|bin»/run.sh } } } }
        node_types:
          A:
            metadata: { icon: /«x|bin»/run.sh }
            description: x/run.sh
            requirements:
              - r: { relationship: { interfaces: { I: { operations: { o: «x|bin»/run.sh } } } } }
        service_template:
          node_templates:
            a:
              type: A
              artifacts:
                url: { file: 'file:«x|bin»/run.sh' }
                folder: { file: «x|bin»/ }
                remote: { file: x/run.sh, repository: far }
              interfaces: { I: { operations: { o: { implementation: { primary: *script, dependencies: [«x|bin»/run.sh] } } } } }
          workflows: { w: { implementation: «x|bin»/run.sh } }
    "};
    let alien = indoc! {"
        tosca_definitions_version: alien_dsl_2_0_0
        relationship_types:
          R:
            artifacts:
              - scripts: «x|bin»
                type: tosca.artifacts.File
            interfaces: { Configure: { add_target: «x|bin»/run.sh } }
    "};
    let deep =
        format!("{HEADER_2_0}node_types: {{ B: {{ artifacts: {{ a: «x|bin»/run.sh, b: ../«x|bin»/run.sh }} }} }}");
    assert_move(
        "x",
        "bin",
        &[
            ("main.yaml", main),
            ("alien.yml", alien),
            ("Definitions/b.yaml", &deep),
            ("x/run.sh", ""),
        ],
    );
}

#[test]
fn the_name_of_an_artifact_is_not_taken_for_its_file() {
    let main = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            a:
              type: Compute
              artifacts: { run.sh: «run|go».sh }
              interfaces: { Standard: { operations: { create: run.sh } } }
            b:
              type: Compute
              interfaces: { Standard: { operations: { create: «run|go».sh } } }
    "};
    assert_move("run.sh", "go.sh", &[("main.yaml", main), ("run.sh", "")]);
}

#[test]
fn the_relative_paths_in_a_moved_file_are_adjusted() {
    let main = format!(
        "{HEADER_2_0}imports: ['file:«|../»a.yaml', /a.yaml]\nnode_types: {{ A: {{ artifacts: {{ a: «|../»run.sh }} }} }}"
    );
    assert_move(
        "main.yaml",
        "app/main.yaml",
        &[("main.yaml", &main), ("a.yaml", HEADER_2_0), ("run.sh", "")],
    );
    let settings = "tela: 1\nprofiles: [«|../»lib]\n";
    assert_move(
        "tela.yaml",
        "app/tela.yaml",
        &[
            ("main.yaml", HEADER_2_0),
            ("tela.yaml", settings),
            ("lib/a.yaml", HEADER_2_0),
        ],
    );
}

#[test]
fn manifests_settings_and_layout_files_follow() {
    let meta = "Created-By: x\r\nEntry-Definitions: main.yaml\r\nOther-Definitions: «x/a.yaml|\"y z/a.yaml\"»\r\n\
                ETSI-Entry-Licenses: «x|y z»/\r\n\r\nName: «x|y z»/a.yaml\r\n";
    let manifest = "metadata:\n  vnf_product_name: x\n\nSource: «x|y z»/a.yaml\nSignature: «x|y z»/a.cms\n\n\
                    Source: xx/a.yaml\n\nnon_mano_artifact_sets:\n  set:\n    Source: «x|y z»/a.yaml\n";
    let settings = "tela: 1\nprofiles: [«x|y z»]  # ours\nexclude: ['«x|y z»/**/old.yaml', '**/x', «x|y z»/a.yaml]\n";
    let layout = "tela_layout: 1\npositions: {}\nchoices:\n- file: main.yaml\n  node: a\n  need: implementation\n  \
                  chosen:\n    file: «x|y z»/a.yaml\n    node: null\n";
    let marked_files = [
        ("main.yaml", HEADER_2_0),
        ("main.layout.yaml", layout),
        ("TOSCA-Metadata/TOSCA.meta", meta),
        ("main.mf", manifest),
        ("tela.yaml", settings),
        ("x/a.yaml", HEADER_2_0),
        ("x/a.cms", ""),
    ];
    assert_move("x", "y z", &marked_files);

    let inner = [
        ("x/main.yaml", HEADER_2_0),
        ("x/TOSCA.meta", "Entry-Definitions: «main|shop».yaml\n"),
    ];
    assert_move("x/main.yaml", "x/shop.yaml", &inner);
    assert_move(
        "x",
        "y",
        &[
            ("x/main.yaml", HEADER_2_0),
            ("x/TOSCA.meta", "Entry-Definitions: main.yaml\n"),
        ],
    );
}

#[test]
fn a_move_is_refused_while_a_file_that_may_name_the_old_path_cannot_be_read() {
    let main = format!("{HEADER_2_0}imports: [broken.inc]");
    let design = design_of(&[
        ("main.yaml", &main),
        ("broken.inc", "imports: [a.yaml"),
        ("a.yaml", HEADER_2_0),
        ("b.yaml", HEADER_2_0),
    ]);
    assert_eq!(
        files::rename(&design, "a.yaml", "c.yaml").unwrap_err().to_string(),
        "`broken.inc` cannot be read, so its paths could not follow; fix it first"
    );

    // The broken file does not mention `b.yaml`.
    let moved = files::rename(&design, "b.yaml", "c.yaml").unwrap();
    assert_eq!(
        keys(&moved.contents.texts),
        ["a.yaml", "broken.inc", "c.yaml", "main.yaml"]
    );
}

/// A service in `main.yaml` that imports `lib/types.yaml` and runs `run.sh`, with a `TOSCA.meta` that names it.
fn small_package() -> Design {
    let main = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports:
          - 'lib/types.yaml'  # shared
        topology_template:
          node_templates:
            a:
              type: A
              interfaces: { Standard: { operations: { start: run.sh } } }
    "};
    let types = format!("{HEADER_1_3}node_types: {{ A: {{ derived_from: tosca.nodes.Root }} }}");
    design_of(&[
        ("main.yaml", main),
        ("TOSCA.meta", "Entry-Definitions: main.yaml\r\n"),
        ("lib/types.yaml", &types),
        ("run.sh", ""),
    ])
}

#[test]
fn a_package_has_no_problem_after_its_entry_file_and_its_library_have_moved() {
    let before = small_package();
    let halfway = files::rename(&before, "main.yaml", "app/shop.yaml").unwrap();
    let after = files::rename(&halfway, "lib", "app/types").unwrap();

    assert_eq!(
        after.contents.texts["app/shop.yaml"].text(),
        replaced(
            before.contents.texts["main.yaml"].text(),
            &[("lib/", "types/"), ("run.sh", "../run.sh")]
        )
    );
    assert_eq!(
        after.contents.texts["TOSCA.meta"].text(),
        "Entry-Definitions: app/shop.yaml\r\n"
    );
    assert_eq!(analyse_design(&after).problems(), []);
}

#[test]
fn a_file_cannot_move_to_a_path_that_is_taken_or_outside_the_project() {
    let malformed = "a path is made of names with `/` between them, and stays inside the project";
    for (new_path, reason) in [
        ("lib", "`lib` is a folder; end the path with the name of the file"),
        ("run.sh/x", "there is a file `run.sh` already"),
        ("../x", malformed),
        ("", malformed),
    ] {
        let refusal = files::rename(&small_package(), "TOSCA.meta", new_path).unwrap_err();
        assert_eq!(refusal.to_string(), reason);
    }
}

#[test]
fn removing_the_entry_file_opens_another_but_the_last_yaml_file_stays() {
    let design = files::remove(&small_package(), "main.yaml").unwrap();
    assert_eq!(design.entry, "lib/types.yaml");
    assert_eq!(
        files::remove(&design, "lib").unwrap_err().to_string(),
        "a project keeps at least one YAML file"
    );
}
