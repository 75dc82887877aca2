//! `tela check`, on files, folders and archives, and with a `tela.yaml`.

use serde_json::{Value, json};
use tela_core::{Design, Project};

use crate::examples::{HEADER_1_3, service_with_node, shop_with_library};
use crate::scratch_folder::Status::{CannotRun, InputHasErrors, Success};
use crate::scratch_folder::{ScratchFolder, assert_contains, assert_starts_with};

const WEB_PROFILE: &str = "tosca_definitions_version: tosca_2_0\nprofile: web\nnode_types: { Web: {} }";
/// A service that imports [`WEB_PROFILE`], and has an unknown directive, which is a warning.
const WEB_SERVICE: &str = "\
tosca_definitions_version: tosca_2_0
imports: [profile: web]
service_template: { node_templates: { web: { type: Web, directives: [ours] } } }
";

/// Each problem in a JSON report as `FILE RULE`.
fn files_and_rules(report: &Value) -> Vec<String> {
    let rows = report["diagnostics"].as_array().unwrap();
    rows.iter()
        .map(|row| format!("{} {}", row["file"].as_str().unwrap(), row["rule"].as_str().unwrap()))
        .collect()
}

#[test]
fn problems_are_reported_as_text_or_as_json() {
    let folder = shop_with_library();
    assert_eq!(
        folder.tela("check shop --profiles library").succeeds(),
        "Checked 1 service.\nNo problems.\n"
    );

    let report = folder
        .tela("check shop/main.yaml types.yaml --format json")
        .json(InputHasErrors);
    let row = json!({
        "file": "types.yaml", "line": 2, "column": 20, "severity": "error", "rule": "missing-import",
        "message": "the profile `web` is missing", "help": null, "repeats": [],
    });
    assert_eq!(report, json!({ "diagnostics": [row] }));

    let printed = folder.tela("check types.yaml").exits_with(InputHasErrors);
    assert_contains(&printed, &["2 | imports: [profile: web]", "--profiles"]);
}

#[test]
fn a_file_that_is_not_utf_8_is_an_error_of_the_input_but_a_missing_file_stops_the_command() {
    let folder = ScratchFolder::new(&[]);
    folder.write("latin.yaml", b"\n# caf\xE9");
    let printed = folder.tela("check latin.yaml").exits_with(InputHasErrors);
    assert_contains(&printed, &["line 2 has bytes that are not UTF-8"]);

    let printed = folder.tela("check absent.yaml").exits_with(CannotRun);
    assert_starts_with(&printed, "tela: cannot read absent.yaml: ");
}

#[test]
fn values_for_the_inputs_are_checked_and_used() {
    let service = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs: { cpus: { type: integer }, name: { type: string } }
  node_templates:
    vm: { type: Compute, capabilities: { host: { properties: { num_cpus: { get_input: cpus } } } } }";
    let folder = ScratchFolder::new(&[("vm.yaml", service), ("values.yaml", "cpus: 0\nnaem: x")]);
    folder.tela("check vm.yaml").succeeds();

    let report = folder
        .tela("check vm.yaml --inputs values.yaml --format json")
        .json(InputHasErrors);
    assert_eq!(
        files_and_rules(&report),
        [
            "vm.yaml missing-input",
            "vm.yaml value-constraint",
            "values.yaml unknown-input"
        ]
    );
}

#[test]
fn every_service_and_every_unused_type_of_a_folder_is_checked() {
    let folder = ScratchFolder::new(&[
        ("first.yaml", &service_with_node("{ type: Compute }")),
        ("more/second.tosca", &service_with_node("{ type: Compuet }")),
        ("more/third.yaml", &service_with_node("{ type: [")),
        (
            "types.yaml",
            &format!("{HEADER_1_3}node_types: {{ A: {{ derived_from: B }} }}"),
        ),
        ("playbook.yaml", "- hosts: {{ all"),
    ]);
    // Neither of these is UTF-8, and only the first is TOSCA.
    folder.write("latin.yaml", [HEADER_1_3.as_bytes(), b"# caf\xE9"].concat());
    folder.write("other.yaml", b"# caf\xE9");

    let report = folder.tela("check . --format json").json(InputHasErrors);
    assert_eq!(
        files_and_rules(&report),
        [
            "latin.yaml yaml-syntax",
            "more/second.tosca unknown-type",
            "more/third.yaml yaml-syntax",
            "types.yaml unknown-type"
        ]
    );
    assert_eq!(report["checked"], json!({ "services": 3, "other_files": 1 }));

    let printed = folder.tela("check .").exits_with(InputHasErrors);
    let ending = "Checked 3 services, and 1 file that no service imports.\n4 errors, 0 warnings.\n";
    assert!(printed.ends_with(ending), "{printed}");
}

#[test]
fn every_service_of_an_archive_is_checked() {
    let folder = ScratchFolder::new(&[
        ("shop/TOSCA.meta", "CSAR-Version: 2.0\nEntry-Definitions: main.yaml\n"),
        ("shop/main.yaml", &service_with_node("{ type: Compute }")),
        ("shop/other.yaml", &service_with_node("{ type: Compuet }")),
    ]);
    folder.tela("pack shop -o shop.csar").succeeds();
    let report = folder.tela("check shop.csar --format json").json(InputHasErrors);
    assert_eq!(files_and_rules(&report), ["shop.csar/other.yaml unknown-type"]);
}

#[test]
fn a_folder_without_tosca_files_is_not_a_success() {
    let folder = ScratchFolder::new(&[("tela.yaml", "tela: 1"), ("compose.yaml", "services: {}")]);
    for (arguments, message) in [
        ("check .", "tela: . has no TOSCA files to check\n"),
        ("fix .", "tela: there is no TOSCA file to fix\n"),
        ("graph tela.yaml", "tela: tela.yaml holds settings, not a service\n"),
    ] {
        assert_eq!(folder.tela(arguments).exits_with(CannotRun), message);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn broken_and_circular_symlinks_and_file_names_that_are_not_unicode_do_not_stop_a_check() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;

    let folder = ScratchFolder::new(&[
        ("shop/main.yaml", &WEB_SERVICE.replace("[ours]", "[]")),
        ("lib/web.tosca", WEB_PROFILE),
    ]);
    let links = [
        ("gone.yaml", "nowhere"),
        (".#main.yaml", "me@host.1"),
        ("loop", "."),
        ("up", ".."),
        ("self", "self"),
    ];
    for subfolder in [folder.path("shop"), folder.path("lib")] {
        for (link, target) in links {
            symlink(target, subfolder.join(link)).unwrap();
        }
        let latin_name = std::ffi::OsStr::from_bytes(b"caf\xE9.yaml");
        std::fs::write(subfolder.join(latin_name), service_with_node("{ type: Compute }")).unwrap();
    }
    let expected = "\
Checked 2 services.
Could not read lib/gone.yaml (the link leads nowhere).
Could not read shop/gone.yaml (the link leads nowhere).
No problems.
";
    assert_eq!(folder.tela("check shop --profiles lib").succeeds(), expected);
}

#[test]
fn the_settings_above_a_file_apply_to_every_command_and_are_part_of_its_link() {
    let settings = "tela: 1\nprofiles: [../lib]\nexclude: [drafts/**]\nrules: { unknown-directive: off }\n";
    let folder = ScratchFolder::new(&[
        ("site/tela.yaml", settings),
        ("site/eu/main.yaml", WEB_SERVICE),
        ("site/drafts/next.yaml", &service_with_node("{ type: Compuet }")),
        ("lib/web.yaml", WEB_PROFILE),
    ]);
    let turned_off = "Turned off in site/tela.yaml: unknown-directive.\nNo problems.\n";
    assert_eq!(folder.tela("check site/eu/main.yaml").succeeds(), turned_off);
    assert_eq!(
        folder.tela("check .").succeeds(),
        format!("Checked 1 service.\nLeft out 1 file that the settings exclude.\n{turned_off}")
    );
    assert_eq!(
        folder.tela("check site --format json").json(Success)["left_out"],
        json!([{ "file": "site/drafts/next.yaml", "reason": "excluded" }])
    );

    // An excluded file is still checked when it is named.
    let printed = folder.tela("check site/drafts/next.yaml").exits_with(InputHasErrors);
    assert_contains(&printed, &["there is no node type `Compuet`"]);

    let printed = folder
        .tela("rename site/eu/main.yaml type Web Site")
        .exits_with(CannotRun);
    assert_contains(&printed, &["that would change lib/web.yaml"]);

    let link = folder
        .tela("link site/eu/main.yaml --base https://example.com/")
        .succeeds();
    let design = Design::from_link(&link).unwrap().unwrap();
    assert_eq!(
        design.contents.texts.keys().collect::<Vec<_>>(),
        ["lib/web.yaml", "site/eu/main.yaml", "site/tela.yaml"]
    );
    assert_eq!(Project::from(&design).analyse(&design.entry).unwrap().problems(), []);
}

#[test]
fn a_mistake_in_the_settings_is_reported_once() {
    let valid = service_with_node("{ type: Compute }");
    let folder = ScratchFolder::new(&[
        ("tela.yaml", "tela: 1\nprofiles: [gone]\n"),
        ("a.yaml", &valid),
        ("b.yaml", &valid),
    ]);
    for paths in [".", "a.yaml", "a.yaml b.yaml tela.yaml"] {
        let report = folder.tela(&format!("check {paths} --format json")).json(Success);
        assert_eq!(files_and_rules(&report), ["tela.yaml settings"], "{paths}");
    }
}

#[test]
fn the_artifacts_of_a_single_file_are_looked_for_on_disk() {
    let node = "{ type: Compute, interfaces: { Standard: { operations: { create: there.sh, delete: gone.sh } } } }";
    let folder = ScratchFolder::new(&[("main.yaml", &service_with_node(node)), ("there.sh", "")]);
    let report = folder.tela("check main.yaml --format json").json(Success);
    assert_eq!(files_and_rules(&report), ["main.yaml missing-artifact"]);
    assert_eq!(report["diagnostics"][0]["message"], "the file `gone.sh` is missing");
}

#[test]
fn a_related_place_in_another_file_is_shown() {
    let port = "port: { type: integer, constraints: [greater_than: 1023] }";
    let types = format!("{HEADER_1_3}node_types:\n  Web:\n    properties:\n      {port}\n");
    let main = service_with_node("{ type: Web, properties: { port: 80 } }") + "imports: [types.yaml]\n";
    let folder = ScratchFolder::new(&[("types.yaml", &types), ("main.yaml", &main)]);
    let printed = folder.tela("check main.yaml").exits_with(InputHasErrors);
    assert_contains(
        &printed,
        &["--> main.yaml:4", "::: types.yaml:5", "the condition is here"],
    );
}

#[test]
fn a_problem_far_into_a_long_line_has_its_true_column() {
    let start = format!(
        "{{ tosca_definitions_version: tosca_2_0, description: {}, node_types: {{ A: {{ derived_from: ",
        "é".repeat(2000)
    );
    let folder = ScratchFolder::new(&[("main.yaml", &format!("{start}Missing }} }} }}"))]);
    let printed = folder.tela("check main.yaml").exits_with(InputHasErrors);
    let place = format!("main.yaml:1:{}", start.chars().count() + 1);
    assert_contains(&printed, &[&place, "derived_from: Missing", "^^^^^^^"]);
}
