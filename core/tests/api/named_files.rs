//! Finding the files that the TOSCA files of a project name: imports, artifacts, scripts and icons.

use indoc::indoc;

use crate::harness::project_of;

/// The paths in the folder `x` that the files name, without `x/`.
fn named_files_in_x(files: &[(&str, &str)]) -> Vec<String> {
    let paths = project_of(files).named_paths();
    paths
        .iter()
        .filter_map(|path| path.strip_prefix("x/"))
        .map(str::to_owned)
        .collect()
}

#[test]
fn artifacts_and_implementations_are_found_in_every_notation_but_property_values_are_not() {
    let service = indoc! {"
        tosca_definitions_version: tosca_2_0
        imports: [x/import.yaml]
        repositories: { here: 'file:x/repository', there: 'https://example.com/x' }
        functions: { f: { signatures: [implementation: x/function.py] } }
        node_types:
          A:
            metadata: { icon: /x/icon.png }
            properties: { implementation: { type: string, default: x/value } }
            requirements:
              - r: { relationship: { interfaces: { I: { operations: { o: x/relationship.sh } } } } }
        service_template:
          node_templates:
            properties:
              type: A
              properties: { file: x/value, artifacts: { a: x/value } }
              artifacts:
                short: x/short.zip
                url: { file: 'file:x/my%20url.zip' }
                near: { file: near.zip, repository: here }
                far: { file: x/far.zip, repository: there }
                everything: { file: . }
              interfaces:
                I:
                  operations:
                    o: { implementation: { primary: { file: x/primary.sh }, dependencies: [x/dependency.sh] } }
          workflows: { w: { implementation: x/workflow.bpmn } }
    "};
    let expected = [
        "dependency.sh",
        "function.py",
        "icon.png",
        "import.yaml",
        "my url.zip",
        "my%20url.zip",
        "primary.sh",
        "relationship.sh",
        "repository/near.zip",
        "short.zip",
        "workflow.bpmn",
    ];
    assert_eq!(named_files_in_x(&[("main.yaml", service)]), expected);

    // The artifact `everything` is the root folder, which must not count as named.
    assert!(!project_of(&[("main.yaml", service)]).named_paths().contains(""));
}

#[test]
fn dialects_have_more_ways_to_name_a_file() {
    let alien = indoc! {"
        tosca_definitions_version: alien_dsl_2_0_0
        node_types:
          A:
            tags: { icon: /x/icon.png }
            artifacts:
              - scripts: x/scripts
                type: tosca.artifacts.File
            interfaces:
              Standard:
                create: x/create.sh
                start: { implementation: x/start.sh, dependencies: [tools: x/tools.sh] }
    "};
    assert_eq!(
        named_files_in_x(&[("a.yml", alien)]),
        ["create.sh", "icon.png", "scripts", "start.sh", "tools.sh"]
    );
    let puccini =
        "tosca_definitions_version: tosca_simple_yaml_1_3\nmetadata: { 'puccini.scriptlet.import:a': x/a.js }";
    assert_eq!(named_files_in_x(&[("a.yaml", puccini)]), ["a.js"]);
    let unfurl = "tosca_definitions_version: tosca_simple_unfurl_1_0_0\nnode_types: { +?include: x/more.yaml }";
    assert_eq!(named_files_in_x(&[("a.yaml", unfurl)]), ["more.yaml"]);
}

#[test]
fn a_file_that_the_meta_file_or_an_import_names_is_searched_whatever_its_extension() {
    let files = [
        (
            "TOSCA-Metadata/TOSCA.meta",
            "Entry-Definitions: d/a.tpl\nETSI-Entry-Manifest: x/a.mf\n\nName: x/.env\n",
        ),
        ("d/a.tpl", "tosca_definitions_version: tosca_2_0\nimports: [b.inc]"),
        (
            "d/b.inc",
            "tosca_definitions_version: tosca_2_0\nnode_types: { B: { artifacts: { b: x/b.zip } } }",
        ),
    ];
    assert_eq!(named_files_in_x(&files), ["a.mf", "b.zip"]);
}
