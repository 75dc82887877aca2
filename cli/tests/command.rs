//! The command as a user runs it.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{folder_with, tela};
use tela_core::Design;
use tempfile::TempDir;

const SERVICE: &str = "\
tosca_definitions_version: tosca_2_0\r
imports: [../types.yaml]\r
service_template:\r
  node_templates:\r
    vm: { type: Compute }  # é\r
    web: { type: Web, requirements: [host: vm] }\r
";

fn folder() -> TempDir {
    folder_with(&[
        ("shop/main.yaml", SERVICE),
        (
            "types.yaml",
            "tosca_definitions_version: tosca_2_0\nimports: [profile: web]",
        ),
        (
            "library/web.yaml",
            "tosca_definitions_version: tosca_2_0\nprofile: web\nimports: [profile: org.oasis-open.simple:2.0]\nnode_types: { Web: { derived_from: WebServer } }",
        ),
    ])
}

#[test]
fn check_reports_in_json_and_in_text() {
    let folder = folder();
    assert_eq!(
        tela(&folder, "check shop --profiles library"),
        (0, "Checked 1 service.\nNo problems.\n".to_owned())
    );
    let (status, printed) = tela(&folder, "check shop/main.yaml types.yaml --format json");
    let row = json!({
        "file": "types.yaml", "line": 2, "column": 20, "severity": "error", "rule": "missing-import",
        "message": "the profile `web` is missing", "help": null, "repeats": [],
    });
    assert_eq!(
        (status, serde_json::from_str::<Value>(&printed).unwrap()),
        (1, json!({ "diagnostics": [row] }))
    );
    let (_, printed) = tela(&folder, "check types.yaml");
    assert!(
        printed.contains("2 | imports: [profile: web]") && printed.contains("--profiles"),
        "{printed}"
    );
}

#[test]
fn bad_bytes_are_the_input_s_fault_and_a_missing_file_is_not() {
    let folder = folder();
    fs::write(folder.path().join("latin.yaml"), b"\n# caf\xE9").unwrap();
    let (status, printed) = tela(&folder, "check latin.yaml");
    assert_eq!(
        (status, printed.contains("line 2 has bytes that are not UTF-8")),
        (1, true)
    );
    assert_eq!(tela(&folder, "check absent.yaml").0, 2);
}

#[test]
fn graph_lists_nodes_and_edges_in_file_order() {
    let (status, printed) = tela(&folder(), "graph shop/main.yaml --format json --profiles library");
    let graph = json!({
        "nodes": [{ "name": "vm", "type": "Compute" }, { "name": "web", "type": "Web" }],
        "edges": [{ "source": "web", "requirement": "host", "target": "vm" }],
    });
    assert_eq!((status, serde_json::from_str::<Value>(&printed).unwrap()), (0, graph));
}

#[test]
fn link_carries_the_imports_under_a_common_root() {
    let (_, link) = tela(
        &folder(),
        "link shop/main.yaml --base https://example.com/tela/ --profiles library",
    );
    let design = Design::from_link(&link).unwrap().unwrap();
    assert_eq!(
        Vec::from_iter(design.contents.texts.keys()),
        ["library/web.yaml", "shop/main.yaml", "types.yaml"]
    );
    assert_eq!(design.contents.texts[&design.entry].text(), SERVICE);
}

#[test]
fn rename_rewrites_in_place_or_says_why_not() {
    let folder = folder();
    assert_eq!(
        tela(&folder, "rename shop/main.yaml node vm web"),
        (2, "tela: there is another node named `web`\n".to_owned())
    );
    assert_eq!(tela(&folder, "rename shop/main.yaml node vm machine").0, 0);
    assert_eq!(
        fs::read_to_string(folder.path().join("shop/main.yaml")).unwrap(),
        SERVICE.replace("vm", "machine")
    );
}

#[test]
fn fix_guesses_only_when_told_to() {
    let folder = folder();
    let path = folder.path().join("shop/main.yaml");
    let misspelt = SERVICE.replace("host: vm", "host: mv");
    fs::write(&path, misspelt.replace("service_template", "topology_template")).unwrap();
    assert_eq!(tela(&folder, "fix shop/main.yaml --profiles library").0, 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), misspelt);
    assert_eq!(
        tela(&folder, "fix shop/main.yaml --unsafe --profiles library"),
        (0, "shop/main.yaml:6: Change to `vm`\n".to_owned())
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), SERVICE);
}

#[test]
fn values_for_inputs_are_checked_and_used() {
    let folder = folder();
    let service = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: { cpus: { type: integer }, name: { type: string } }
  node_templates:
    vm: { type: Compute, capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } } }";
    fs::write(folder.path().join("vm.yaml"), service).unwrap();
    fs::write(folder.path().join("values.yaml"), "cpus: 0\nnaem: x").unwrap();
    assert_eq!(tela(&folder, "check vm.yaml").0, 0);
    let (status, printed) = tela(&folder, "check vm.yaml --inputs values.yaml --format json");
    let printed: Value = serde_json::from_str(&printed).unwrap();
    let found: Vec<String> = printed["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| format!("{} {}", row["file"], row["rule"]))
        .collect();
    assert_eq!(
        (status, found.join(", ")),
        (
            1,
            r#""vm.yaml" "missing-input", "vm.yaml" "value-constraint", "values.yaml" "unknown-input""#.to_owned()
        )
    );
}

#[test]
fn flatten_names_the_candidates_until_one_is_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let head = "tosca_definitions_version: tosca_2_0\nimports: [../types.yaml]\nservice_template:\n";
    let implementation = |node| {
        format!("{head}  substitution_mappings: {{ node_type: Shop }}\n  node_templates: {{ {node}: {{ type: App }} }}")
    };
    let files = [
        (
            "types.yaml",
            "tosca_definitions_version: tosca_2_0\nnode_types: { Shop: {}, App: {} }".to_owned(),
        ),
        (
            "site/main.yaml",
            format!("{head}  node_templates:\n    shop: {{ type: Shop, directives: [substitute] }}\n"),
        ),
        ("shops/a.yaml", implementation("small")),
        ("shops/b.yaml", implementation("large")),
    ];
    for (path, text) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let none = "tela: no service implements the type of `shop`. Say where implementations are with `--with PATH`.\n";
    assert_eq!(tela(&folder, "flatten site/main.yaml"), (1, none.to_owned()));
    let several = "tela: `shop` could be implemented by `../shops/a.yaml` or `../shops/b.yaml`, and none is chosen. Choose with `--choose NODE=FILE`.\n";
    assert_eq!(
        tela(&folder, "flatten site/main.yaml --with shops"),
        (1, several.to_owned())
    );
    let flat = format!("{head}  node_templates:\n    shop_large:\n      type: App\n");
    assert_eq!(
        tela(
            &folder,
            "flatten site/main.yaml --with shops --choose shop=shops/b.yaml"
        ),
        (0, flat)
    );
    let astray = "tela: shops/b.yaml implements no abstract node `shpo` of this service\n";
    assert_eq!(
        tela(&folder, "flatten site/main.yaml --choose shpo=shops/b.yaml"),
        (2, astray.to_owned())
    );
}

#[test]
fn rehearse_and_diff_tell_what_an_edit_does() {
    let folder = folder();
    let nodes = |flags: &str| {
        let (status, printed) = tela(
            &folder,
            &format!("rehearse shop --profiles library --format json {flags}"),
        );
        assert_eq!(status, 0, "{printed}");
        serde_json::from_str::<Value>(&printed).unwrap()["nodes"].take()
    };
    let failed =
        json!({ "vm": { "outcome": "failed", "because": [] }, "web": { "outcome": "skipped", "because": ["vm"] } });
    assert_eq!(nodes("--fail vm"), failed);
    assert_eq!(
        tela(&folder, "rehearse shop --profiles library --fail wm"),
        (2, "tela: there is no node `wm`\n".to_owned())
    );

    fs::write(
        folder.path().join("shop/old.yaml"),
        SERVICE
            .replace("web: {", "site: {")
            .replace("type: Compute", "type: Compute, description: Old"),
    )
    .unwrap();
    fs::rename(
        folder.path().join("shop/old.yaml"),
        folder.path().join("library/old.yaml"),
    )
    .unwrap();
    let since = nodes("--since library/old.yaml");
    assert_eq!(
        [
            &since["vm"]["outcome"],
            &since["web"]["change"],
            &since["site"]["outcome"]
        ],
        ["unchanged", "added", "removed"]
    );
    let (status, printed) = tela(&folder, "diff library/old.yaml shop --profiles library");
    assert_eq!(status, 0);
    assert!(
        printed.starts_with("~ changed node vm\n    description: Old → (none)\n~ renamed node site → web\n"),
        "{printed}"
    );
}

#[test]
fn pack_gives_the_same_bytes_each_time_and_commands_read_the_archive() {
    let folder = folder();
    fs::write(
        folder.path().join("TOSCA.meta"),
        "CSAR-Version: 2.0\nEntry-Definitions: shop/main.yaml\n",
    )
    .unwrap();
    let pack = || {
        assert_eq!(tela(&folder, "pack . -o shop.csar"), (0, String::new()));
        fs::read(folder.path().join("shop.csar")).unwrap()
    };
    let first = pack();
    fs::write(folder.path().join("shop/main.yaml"), SERVICE).unwrap();
    assert_eq!(pack(), first);
    let files = tela_core::Package::unpack(&first).unwrap().into_files();
    assert_eq!(
        Vec::from_iter(files.keys()),
        ["TOSCA.meta", "library/web.yaml", "shop/main.yaml", "types.yaml"]
    );
    assert_eq!(files["shop/main.yaml"], SERVICE.as_bytes());

    assert_eq!(
        tela(&folder, "check shop.csar"),
        (0, "Checked 1 service.\nNo problems.\n".to_owned())
    );
    fs::write(
        folder.path().join("shop/main.yaml"),
        SERVICE.replace(", requirements: [host: vm]", ""),
    )
    .unwrap();
    let (status, printed) = tela(&folder, "diff shop.csar .");
    assert!(status == 0 && printed.contains("web › host → vm"), "{printed}");
    assert_eq!(tela(&folder, "rename shop.csar node vm host").0, 2);

    fs::write(folder.path().join("cut.zip"), &first[..100]).unwrap();
    let (status, printed) = tela(&folder, "check cut.zip");
    assert!(
        status == 1 && printed.starts_with("error[package]: it cannot be read as an archive"),
        "{printed}"
    );
}

#[test]
fn rehearse_prints_outcomes_with_their_causes() {
    let (status, printed) = tela(&folder(), "rehearse shop --profiles library --fail vm --format json");
    let nodes =
        json!({ "vm": { "outcome": "failed", "because": [] }, "web": { "outcome": "skipped", "because": ["vm"] } });
    assert_eq!(
        (status, &serde_json::from_str::<Value>(&printed).unwrap()["nodes"]),
        (0, &nodes)
    );
}

#[test]
fn a_type_is_renamed_in_every_file_but_never_in_a_library() {
    let folder = folder();
    let (status, printed) = tela(&folder, "rename shop/main.yaml type Web Site --profiles library");
    assert!(
        status == 2 && printed.contains("library/web.yaml, which is among the `--profiles`"),
        "{printed}"
    );
    assert_eq!(tela(&folder, "rename . type Web Site"), (0, String::new()));
    assert_eq!(
        fs::read_to_string(folder.path().join("shop/main.yaml")).unwrap(),
        SERVICE.replace("Web", "Site")
    );
    assert_eq!(tela(&folder, "check shop --profiles library").0, 0);
}

#[test]
fn upgrade_prints_one_file_or_writes_all() {
    let folder = tempfile::tempdir().unwrap();
    let old = "tosca_definitions_version: tosca_simple_yaml_1_3  # the version\n";
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(
        folder.path().join("main.yaml"),
        format!("{old}namespace: urn:shop\nimports: [types.yaml]\n"),
    )
    .unwrap();
    fs::write(folder.path().join("types.yaml"), old).unwrap();

    let new = old.replace("simple_yaml_1_3", "2_0");
    let notes = "\
note: main.yaml:2: this `namespace` of a TOSCA file has no form in 2.0, and is kept under `metadata`
note: types.yaml is still 1.x; `--write` upgrades imports too
";
    let main = format!("{new}metadata:\n  namespace: urn:shop\nimports: [types.yaml]\n");
    assert_eq!(tela(&folder, "upgrade main.yaml"), (0, format!("{main}{notes}")));
    assert_eq!(read("types.yaml"), old);
    assert_eq!(tela(&folder, "upgrade main.yaml --write").0, 0);
    assert_eq!([read("main.yaml"), read("types.yaml")], [main, new]);
}

#[test]
fn upgrade_writes_a_change_of_meaning_only_when_it_is_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let old = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: Compute
      interfaces: { Standard: { operations: { create: { implementation: { primary: a.sh, timeout: 9 } } } } }
";
    let meta = "CSAR-Version: 1.1\nCreated-By: me\nEntry-Definitions: main.yaml\n";
    fs::write(folder.path().join("main.yaml"), old).unwrap();
    fs::write(folder.path().join("TOSCA.meta"), meta).unwrap();

    for arguments in ["upgrade main.yaml", "upgrade main.yaml --write"] {
        let (status, printed) = tela(&folder, arguments);
        assert!(
            status == 1 && printed.contains("tela: main.yaml:6: this `timeout`"),
            "{printed}"
        );
        assert_eq!([read("main.yaml"), read("TOSCA.meta")], [old, meta]);
    }
    assert_eq!(tela(&folder, "upgrade main.yaml --write --accept-changes").0, 0);
    assert!(read("main.yaml").contains("tosca_2_0"));
    assert_eq!(read("TOSCA.meta"), meta.replace("1.1", "2.0"));
}

#[test]
fn diff_covers_every_file_of_two_folders() {
    let service = |port: u32| {
        format!(
            "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template: {{ inputs: {{ port: {{ default: {port} }} }} }}"
        )
    };
    let folder = folder_with(&[
        ("old/main.yaml", &service(80)),
        ("old/second.yaml", &service(80)),
        ("old/run.sh", "set -e\nstart\n"),
        ("new/main.yaml", &service(80).replace('\n', "  # reviewed\r\n")),
        ("new/second.yaml", &service(81)),
        ("new/run.sh", "set -e\nstop\n"),
    ]);
    let expected = "~ changed file run.sh\n    line 2: start → stop\nIn new/second.yaml:\n~ changed input port\n    default: 80 → 81\n";
    assert_eq!(tela(&folder, "diff old new"), (0, expected.to_owned()));
    assert_eq!(
        tela(&folder, "diff old/main.yaml new/main.yaml"),
        (0, "No differences.\n".to_owned())
    );
}

#[test]
fn export_prints_the_resolved_service_and_nothing_for_a_broken_file() {
    let folder = folder();
    let (status, printed) = tela(&folder, "export shop --to json --profiles library");
    let host = &serde_json::from_str::<Value>(&printed).unwrap()["nodes"]["web"]["requirements"]["host"][0];
    assert_eq!(
        (status, &host["node"], &host["capability"]),
        (0, &json!("vm"), &json!("host"))
    );
    fs::write(folder.path().join("broken.yaml"), "a: [").unwrap();
    let (status, printed) = tela(&folder, "export broken.yaml --to json");
    assert!(status == 1 && printed.starts_with("error["), "{printed}");
}

#[test]
fn flatten_fails_with_the_place_of_what_it_cannot_keep() {
    let head = "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n";
    let main = "  node_templates: { vm: { type: Compute }, db: { type: DBMS, directives: [substitute] } }
  groups: { all: { type: tosca.groups.Root, members: [vm, db] } }
  workflows: { go: { steps: { one: { target: all, activities: [call_operation: Standard.start] } } } }\n";
    let inner = "  substitution_mappings: { node_type: DBMS, interfaces: { Standard: { start: up } } }
  node_templates: { vm: { type: Compute, artifacts: { notes: { type: tosca.artifacts.File, file: plain.txt } } } }
  workflows: { up: { steps: { one: { target: vm, activities: [set_state: started] } } } }\n";
    let (main, inner) = (format!("{head}{main}"), format!("{head}{inner}"));
    let folder = folder_with(&[("main.yaml", &main), ("db/db.yaml", &inner), ("db/plain.txt", "x")]);
    let (status, printed) = tela(&folder, "flatten main.yaml --with .");
    assert_eq!(status, 1, "{printed}");
    assert!(
        printed.contains("file: db/plain.txt") && printed.contains("main.yaml:5:"),
        "{printed}"
    );
    assert!(printed.contains("the workflow `go` would lose"), "{printed}");
    assert!(!tela(&folder, "check .").1.contains("is missing"));
}

#[test]
fn a_member_is_renamed_by_its_type_and_a_change_of_meaning_is_refused_with_its_place() {
    let text = "\
tosca_definitions_version: tosca_2_0
node_types:
  Base: { properties: { size: { type: integer, default: 1 } } }
  Web: { derived_from: Base, properties: { port: { type: integer } } }
service_template:
  node_templates:
    web: { type: Web, properties: { port: 80 } }
";
    let folder = folder_with(&[("main.yaml", text)]);
    let refusal = "tela: main.yaml:4: nothing is renamed, since `size` would refine the `size` in line 3\n";
    assert_eq!(
        tela(&folder, "rename main.yaml property Web/port size"),
        (1, refusal.to_owned())
    );
    assert_eq!(tela(&folder, "rename main.yaml property port listen").0, 2);
    assert_eq!(
        tela(&folder, "rename main.yaml property Web/port listen"),
        (0, String::new())
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("main.yaml")).unwrap(),
        text.replace("port", "listen")
    );
}

#[test]
fn the_layout_file_follows_a_rename() {
    let service = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: { cpus: { type: integer } }
  node_templates: { vm: { type: Compute } }
";
    let layout = "tela_layout: 1\npositions: { vm: [10, 20] }\ninputs: 'cpus: 2'\n";
    let folder = folder_with(&[("main.yaml", service), ("main.layout.yaml", layout)]);
    assert_eq!(tela(&folder, "rename main.yaml node vm machine"), (0, String::new()));
    assert_eq!(tela(&folder, "rename main.yaml input cpus cores"), (0, String::new()));
    let layout = fs::read_to_string(folder.path().join("main.layout.yaml")).unwrap();
    assert!(layout.contains("machine:") && layout.contains("cores: 2"), "{layout}");
}
