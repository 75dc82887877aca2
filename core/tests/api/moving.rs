//! Paths follow a file that moves, and an added file finds the one that it is a newer version of.

use indoc::indoc;

use crate::files::design;

const HEAD: &str = "tosca_definitions_version: tosca_2_0\n";

/// In each text, `«before|after»` stands for a path before and after the move.
#[track_caller]
fn assert_move(old: &str, new: &str, files: &[(&str, &str)]) {
    let version = |text: &str, which: usize| {
        let parts = text.split(['«', '»']).enumerate();
        String::from_iter(parts.map(|(index, part)| {
            if index % 2 == 0 {
                part
            } else {
                part.split('|').nth(which).unwrap()
            }
        }))
    };
    let before = Vec::from_iter(files.iter().map(|(path, text)| (*path, version(text, 0))));
    let moved = tela_core::files::rename(
        &design(&Vec::from_iter(
            before.iter().map(|(path, text)| (*path, text.as_str())),
        )),
        old,
        new,
    )
    .unwrap();
    for (path, text) in files {
        let rest = path
            .strip_prefix(old)
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let path = rest.map_or(path.to_string(), |rest| format!("{new}{rest}"));
        assert_eq!(moved.contents.texts[&path].text(), version(text, 1), "{path}");
    }
}

#[test]
fn imports_keep_their_way_of_writing_a_path() {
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
    let others = [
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
        &[&[("main.yaml", main)], others.map(|path| (path, HEAD)).as_slice()].concat(),
    );

    let main = format!("{HEAD}repositories: {{ local: lib }}\nimports: [{{ url: «a|sub/b».yaml, repository: local }}]");
    assert_move(
        "lib/a.yaml",
        "lib/sub/b.yaml",
        &[("main.yaml", &main), ("lib/a.yaml", HEAD)],
    );
}

#[test]
fn tosca_files_of_any_ending_follow_and_other_texts_do_not() {
    let importer = format!("{HEAD}imports: [«a|b».yaml]");
    let readme = "Start with\ntosca_definitions_version: x\nand import a.yaml: it has: types";
    let json = r#"{"tosca_definitions_version": "tosca_2_0", "imports": ["«a|b».yaml"]}"#;
    let files = [
        ("x.tosca", importer.as_str()),
        ("x.tpl", &importer),
        ("x.json", json),
        ("README.md", readme),
        ("a.yaml", HEAD),
    ];
    assert_move("a.yaml", "b.yaml", &files);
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
    let deep = format!("{HEAD}node_types: {{ B: {{ artifacts: {{ a: «x|bin»/run.sh, b: ../«x|bin»/run.sh }} }} }}");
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
fn a_file_that_moves_takes_its_own_paths_along() {
    let main = format!(
        "{HEAD}imports: ['file:«|../»a.yaml', /a.yaml]\nnode_types: {{ A: {{ artifacts: {{ a: «|../»run.sh }} }} }}"
    );
    assert_move(
        "main.yaml",
        "app/main.yaml",
        &[("main.yaml", &main), ("a.yaml", HEAD), ("run.sh", "")],
    );
    let settings = "tela: 1\nprofiles: [«|../»lib]\n";
    assert_move(
        "tela.yaml",
        "app/tela.yaml",
        &[("main.yaml", HEAD), ("tela.yaml", settings), ("lib/a.yaml", HEAD)],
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
    let files = [
        ("main.yaml", HEAD),
        ("main.layout.yaml", layout),
        ("TOSCA-Metadata/TOSCA.meta", meta),
        ("main.mf", manifest),
        ("tela.yaml", settings),
        ("x/a.yaml", HEAD),
        ("x/a.cms", ""),
    ];
    assert_move("x", "y z", &files);

    let inner = [
        ("x/main.yaml", HEAD),
        ("x/TOSCA.meta", "Entry-Definitions: «main|shop».yaml\n"),
    ];
    assert_move("x/main.yaml", "x/shop.yaml", &inner);
    assert_move(
        "x",
        "y",
        &[
            ("x/main.yaml", HEAD),
            ("x/TOSCA.meta", "Entry-Definitions: main.yaml\n"),
        ],
    );
}

#[test]
fn a_move_is_refused_while_a_file_that_may_name_the_old_path_cannot_be_read() {
    let main = format!("{HEAD}imports: [broken.inc]");
    let design = design(&[
        ("main.yaml", &main),
        ("broken.inc", "imports: [a.yaml"),
        ("a.yaml", HEAD),
        ("b.yaml", HEAD),
    ]);
    assert!(
        tela_core::files::rename(&design, "a.yaml", "c.yaml")
            .unwrap_err()
            .to_string()
            .starts_with("`broken.inc` cannot be read")
    );
    assert!(tela_core::files::rename(&design, "b.yaml", "c.yaml").is_ok());
}

#[test]
fn an_added_file_or_folder_finds_its_namesakes() {
    let design = design(&[
        ("main.yaml", HEAD),
        ("d/types/base.yaml", HEAD),
        ("a/run.sh", ""),
        ("b/run.sh", ""),
    ]);
    let places = |added: &[&str]| {
        let all = design.namesakes(added, &["lib/lost.yaml"]);
        Vec::from_iter(all.into_iter().map(|namesakes| namesakes.places.join(" or ")))
    };
    assert_eq!(
        places(&["base.yaml", "lost.yaml", "new.yaml", "run.sh"]),
        ["d/types/base.yaml", "lib/lost.yaml", "a/run.sh or b/run.sh"]
    );
    assert_eq!(places(&["types/base.yaml", "types/more.yaml"]), ["d/types/"]);
    assert_eq!(places(&["shop/a/run.sh"]), [""]);
    assert_eq!(places(&["a/run.sh", "types/unrelated.yaml"]), [""; 0]);
}
