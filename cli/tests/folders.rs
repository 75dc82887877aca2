//! The command on folders of several services, and with a `tela.yaml`.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{folder_with, tela};
use tela_core::Design;
use tempfile::TempDir;

const HEAD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const PROFILE: &str = "tosca_definitions_version: tosca_2_0\nprofile: web\nnode_types: { Web: {} }";
const WEB: &str = "\
tosca_definitions_version: tosca_2_0
imports: [profile: web]
service_template: { node_templates: { web: { type: Web, directives: [ours] } } }
";

fn service(node: &str) -> String {
    format!("{HEAD}topology_template:\n  node_templates:\n    vm: {node}\n")
}

fn check(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&tela(folder, &format!("check {arguments} --format json")).1).unwrap()
}

/// The file and the rule of each problem.
fn found(result: &Value) -> Vec<String> {
    let rows = result["diagnostics"].as_array().unwrap();
    rows.iter()
        .map(|row| format!("{} {}", row["file"].as_str().unwrap(), row["rule"].as_str().unwrap()))
        .collect()
}

#[test]
fn every_service_and_every_unused_type_of_a_folder_is_checked() {
    let folder = folder_with(&[
        ("first.yaml", &service("{ type: Compute }")),
        ("more/second.tosca", &service("{ type: Compuet }")),
        ("more/third.yaml", &service("{ type: [")),
        (
            "types.yaml",
            &format!("{HEAD}node_types: {{ A: {{ derived_from: B }} }}"),
        ),
        ("playbook.yaml", "- hosts: {{ all"),
    ]);
    fs::write(
        folder.path().join("latin.yaml"),
        [HEAD.as_bytes(), b"# caf\xE9"].concat(),
    )
    .unwrap();
    fs::write(folder.path().join("other.yaml"), b"# caf\xE9").unwrap();
    let result = check(&folder, ".");
    assert_eq!(
        found(&result),
        [
            "latin.yaml yaml-syntax",
            "more/second.tosca unknown-type",
            "more/third.yaml yaml-syntax",
            "types.yaml unknown-type"
        ]
    );
    assert_eq!(result["checked"], json!({ "services": 3, "other_files": 1 }));
    let (status, printed) = tela(&folder, "check .");
    let ending = "Checked 3 services, and 1 file that no service imports.\n4 errors, 0 warnings.\n";
    assert!(status == 1 && printed.ends_with(ending), "{printed}");
}

#[test]
fn every_service_of_an_archive_is_checked() {
    let folder = folder_with(&[
        ("shop/TOSCA.meta", "CSAR-Version: 2.0\nEntry-Definitions: main.yaml\n"),
        ("shop/main.yaml", &service("{ type: Compute }")),
        ("shop/other.yaml", &service("{ type: Compuet }")),
    ]);
    tela(&folder, "pack shop -o shop.csar");
    assert_eq!(
        found(&check(&folder, "shop.csar")),
        ["shop.csar/other.yaml unknown-type"]
    );
}

#[test]
fn a_folder_without_tosca_is_no_success() {
    let folder = folder_with(&[("tela.yaml", "tela: 1"), ("compose.yaml", "services: {}")]);
    assert_eq!(
        tela(&folder, "check ."),
        (2, "tela: . has no TOSCA files to check\n".to_owned())
    );
    assert_eq!(tela(&folder, "fix .").0, 2);
    assert_eq!(
        tela(&folder, "graph tela.yaml"),
        (2, "tela: tela.yaml holds settings, not a service\n".to_owned())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn odd_links_and_names_stop_nothing() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let folder = folder_with(&[
        ("shop/main.yaml", &WEB.replace("[ours]", "[]")),
        ("lib/web.tosca", PROFILE),
    ]);
    for name in ["shop", "lib"] {
        let inner = folder.path().join(name);
        for (link, target) in [
            ("gone.yaml", "nowhere"),
            (".#main.yaml", "me@host.1"),
            ("loop", "."),
            ("up", ".."),
            ("self", "self"),
        ] {
            symlink(target, inner.join(link)).unwrap();
        }
        fs::write(
            inner.join(OsStr::from_bytes(b"caf\xE9.yaml")),
            service("{ type: Compute }"),
        )
        .unwrap();
    }
    let printed = "\
Checked 2 services.
Could not read lib/gone.yaml (the link leads nowhere).
Could not read shop/gone.yaml (the link leads nowhere).
No problems.
";
    assert_eq!(tela(&folder, "check shop --profiles lib"), (0, printed.to_owned()));
}

#[test]
fn the_settings_above_a_file_apply_and_travel_in_its_link() {
    let settings = "tela: 1\nprofiles: [../lib]\nexclude: [drafts/**]\nrules: { unknown-directive: off }\n";
    let folder = folder_with(&[
        ("site/tela.yaml", settings),
        ("site/eu/main.yaml", WEB),
        ("site/drafts/next.yaml", &service("{ type: Compuet }")),
        ("lib/web.yaml", PROFILE),
    ]);
    let turned_off = "Turned off in site/tela.yaml: unknown-directive.\nNo problems.\n";
    assert_eq!(tela(&folder, "check site/eu/main.yaml"), (0, turned_off.to_owned()));
    let printed = format!("Checked 1 service.\nLeft out 1 file that the settings exclude.\n{turned_off}");
    assert_eq!(tela(&folder, "check ."), (0, printed));
    assert_eq!(
        check(&folder, "site")["left_out"],
        json!([{ "file": "site/drafts/next.yaml", "reason": "excluded" }])
    );
    assert_eq!(tela(&folder, "check site/drafts/next.yaml").0, 1);
    assert_eq!(tela(&folder, "rename site/eu/main.yaml type Web Site").0, 2);

    let (_, link) = tela(&folder, "link site/eu/main.yaml --base https://example.com/");
    let design = Design::from_link(&link).unwrap().unwrap();
    assert_eq!(
        Vec::from_iter(design.contents.texts.keys()),
        ["lib/web.yaml", "site/eu/main.yaml", "site/tela.yaml"]
    );
    assert_eq!(
        tela_core::Project::from(&design)
            .analyse(&design.entry)
            .unwrap()
            .problems(),
        []
    );
}

#[test]
fn mistakes_in_the_settings_are_reported_once() {
    let good = service("{ type: Compute }");
    let folder = folder_with(&[
        ("tela.yaml", "tela: 1\nprofiles: [gone]\n"),
        ("a.yaml", &good),
        ("b.yaml", &good),
    ]);
    for arguments in [".", "a.yaml", "a.yaml b.yaml tela.yaml"] {
        assert_eq!(found(&check(&folder, arguments)), ["tela.yaml settings"], "{arguments}");
    }
}

#[test]
fn a_single_file_lacks_the_artifacts_that_are_not_on_disk() {
    let node = "{ type: Compute, interfaces: { Standard: { operations: { create: there.sh, delete: gone.sh } } } }";
    let folder = folder_with(&[("main.yaml", &service(node)), ("there.sh", "")]);
    let result = check(&folder, "main.yaml");
    assert_eq!(found(&result), ["main.yaml missing-artifact"]);
    assert_eq!(result["diagnostics"][0]["message"], "the file `gone.sh` is missing");
}

#[test]
fn fix_mends_every_service_of_a_folder() {
    let folder = folder_with(&[
        ("a.yaml", &service("{ type: Compuet }")),
        ("b.yaml", &service("{ type: Compuet }")),
    ]);
    let printed = "a.yaml:4: Change to `Compute`\nb.yaml:4: Change to `Compute`\n";
    assert_eq!(tela(&folder, "fix . --unsafe"), (0, printed.to_owned()));
    assert_eq!(
        fs::read_to_string(folder.path().join("b.yaml")).unwrap(),
        service("{ type: Compute }")
    );
}

#[test]
fn a_related_place_in_another_file_is_shown() {
    let port = "port: { type: integer, constraints: [greater_than: 1023] }";
    let types = format!("{HEAD}node_types:\n  Web:\n    properties:\n      {port}\n");
    let main = service("{ type: Web, properties: { port: 80 } }") + "imports: [types.yaml]\n";
    let (_, printed) = tela(
        &folder_with(&[("types.yaml", &types), ("main.yaml", &main)]),
        "check main.yaml",
    );
    for expected in ["--> main.yaml:4", "::: types.yaml:5", "the condition is here"] {
        assert!(printed.contains(expected), "{printed}");
    }
}
