//! Sharing a design as a link or an archive: which files go along, and what the recipient learns of the others.

use std::collections::BTreeMap;

use indoc::indoc;
use tela_core::{Design, ExportKind, SecretKind, SharingExtras};

use crate::harness::{
    HEADER_1_3, NONE, analyse_design, assert_contains, assert_lacks, design_of, keys, problem_messages, strings,
    unpacked,
};

const SERVICE: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    imports: [types.inc]
    topology_template:
      inputs:
        password: { type: string }
      node_templates:
        vm:
          type: Compute
          artifacts:
            image: { type: tosca.artifacts.File, file: disk.img }
            roles: { type: tosca.artifacts.File, file: roles }
            lost: { type: tosca.artifacts.File, file: lost.zip }
          interfaces: { Standard: { operations: { create: scripts/create.sh } } }
"};

/// A service among many files that it does not need. All that must not be shared contains the word `FAKE`.
fn design_with_secrets() -> Design {
    let mut design = design_of(&[
        ("main.yaml", SERVICE),
        (
            "main.layout.yaml",
            "# FAKE\ntela_layout: 1\npositions: { vm: [1, 2] }\ninputs: 'password: FAKE-trial'",
        ),
        ("types.inc", HEADER_1_3),
        ("other.yaml", HEADER_1_3),
        ("tela.yaml", "tela: 1"),
        ("disk.img", "\0"),
        ("scripts/create.sh", "true"),
        ("scripts/unused.sh", "FAKE"),
        ("roles/web.yml", "- hosts: all"),
        ("roles/.env", "FAKE"),
        ("roles/deploy", "-----BEGIN PRIVATE KEY-----\nFAKE\n"),
        (".env", "FAKE"),
        ("id_rsa", "FAKE"),
        ("inputs.yaml", "password: FAKE-inputs"),
        ("main.yaml.bak", &format!("{SERVICE}# FAKE")),
        ("gone.layout.yaml", "tela_layout: 1\ninputs: 'password: FAKE-orphan'"),
        ("other.layout.yaml", "tela_layout: 99\ninputs: FAKE"),
        (".opera/inputs", "FAKE"),
        (".opera/csar/main.yaml", &format!("{HEADER_1_3}description: FAKE")),
    ]);
    design.contents.modes.insert("scripts/create.sh".into(), 0o755);
    design
        .options
        .trial_values
        .insert("removed.yaml".into(), "password: FAKE-leftover".into());
    design
        .canvas
        .layout
        .insert("removed.yaml".into(), BTreeMap::from([("FAKE".into(), (0, 0))]));
    design
        .options
        .choices
        .set_implementation("removed.yaml", "FAKE", "other.yaml");
    design
}

fn open_link(link: &str) -> Design {
    Design::from_link(link).unwrap().unwrap()
}

/// Asks for some files to be shared besides those that the service needs.
fn extra_files(paths: &[&str]) -> SharingExtras {
    SharingExtras {
        files: strings(paths).into_iter().collect(),
        trial_values: false,
    }
}

/// The paths of [`design_with_secrets`] that a link names but does not hold.
const LEFT_OUT: [&str; 11] = [
    ".env",
    ".opera/",
    "disk.img",
    "gone.layout.yaml",
    "id_rsa",
    "inputs.yaml",
    "main.yaml.bak",
    "other.layout.yaml",
    "roles/.env",
    "roles/deploy",
    "scripts/unused.sh",
];

#[test]
fn a_link_holds_the_service_and_only_the_names_of_the_rest() {
    let received = open_link(&design_with_secrets().link("https://example.com/"));
    assert_eq!(
        keys(&received.contents.texts),
        [
            "main.layout.yaml",
            "main.yaml",
            "other.yaml",
            "roles/web.yml",
            "scripts/create.sh",
            "tela.yaml",
            "types.inc"
        ]
    );
    assert_eq!(received.contents.still_left_out().collect::<Vec<_>>(), LEFT_OUT);
    assert_contains(&design_with_secrets().store(), &["FAKE"]);
    assert_lacks(&received.store(), &["FAKE"]);
    assert_eq!(
        (
            received.canvas.layout["main.yaml"]["vm"],
            received.contents.modes["scripts/create.sh"]
        ),
        ((1, 2), 0o755)
    );

    // The checksum of a short secret would give it away, so only the binary artifact has one.
    let with_checksum = received
        .contents
        .left_out
        .iter()
        .filter(|(_, checksum)| checksum.is_some());
    assert_eq!(with_checksum.map(|(path, _)| path).collect::<Vec<_>>(), ["disk.img"]);

    // A recipient who shares the design again passes the names on.
    assert_eq!(
        open_link(&received.link(""))
            .contents
            .still_left_out()
            .collect::<Vec<_>>(),
        LEFT_OUT
    );
}

#[test]
fn a_layout_file_that_was_never_read_keeps_its_positions_and_loses_its_trial_values() {
    let received = open_link(&Design::new("main.yaml", design_with_secrets().contents.texts).link(""));
    assert_eq!(
        received.contents.texts["main.layout.yaml"].text(),
        "tela_layout: 1\npositions:\n  vm:\n  - 1\n  - 2\n"
    );
    assert_lacks(&received.store(), &["FAKE"]);
}

#[test]
fn the_recipient_has_the_problems_of_the_sender() {
    let messages = |design: &Design| problem_messages(&analyse_design(design));
    let mut received = open_link(&design_with_secrets().link(""));
    assert_eq!(messages(&received), ["the file `lost.zip` is missing"]);
    assert_eq!(messages(&received), messages(&design_with_secrets()));
    let faults = received.export(ExportKind::Csar, |_| None).problems;
    assert_eq!(
        faults,
        ["it lacks `disk.img`, `roles/deploy`, which did not come with the project"]
    );

    received.contents.texts.insert(".env".into(), "".into());
    assert_eq!(received.contents.still_left_out().collect::<Vec<_>>(), LEFT_OUT[1..]);
}

#[test]
fn files_and_trial_values_are_shared_on_request_and_their_secrets_are_pointed_out() {
    let plain = design_with_secrets().share("", &SharingExtras::default());
    assert_eq!((plain.secrets.len(), plain.has_trial_values), (0, true));
    assert_eq!(plain.binaries, ["disk.img"]);
    assert_eq!(
        plain.optional,
        LEFT_OUT
            .into_iter()
            .filter(|path| *path != "disk.img")
            .collect::<Vec<_>>()
    );

    let with_files = design_with_secrets().share(
        "",
        &extra_files(&["inputs.yaml", "id_rsa", ".opera/", "gone.layout.yaml"]),
    );
    let received = open_link(&with_files.link);
    assert!(received.contents.texts.contains_key(".opera/inputs") && received.store().contains("FAKE-inputs"));
    assert_lacks(&received.store(), &["FAKE-trial", "FAKE-orphan"]);
    assert_eq!(
        with_files
            .secrets
            .into_iter()
            .map(|secret| (secret.file, secret.kind))
            .collect::<Vec<_>>(),
        [
            ("id_rsa".into(), SecretKind::PrivateKey),
            ("inputs.yaml".into(), SecretKind::Named("password".into()))
        ]
    );

    let with_values = design_with_secrets().share(
        "",
        &SharingExtras {
            trial_values: true,
            ..SharingExtras::default()
        },
    );
    assert_eq!(
        open_link(&with_values.link).options.trial_values,
        BTreeMap::from([("main.yaml".into(), "password: FAKE-trial".into())])
    );
    assert!(matches!(with_values.secrets.as_slice(), [secret] if secret.is_trial_value));
}

#[test]
fn the_archive_to_share_holds_what_the_link_does_and_its_binaries() {
    let exported = design_with_secrets()
        .shared_part(&SharingExtras::default())
        .export(ExportKind::CsarWithTrialValues, |_| Some(vec![0].into()));
    let package = unpacked(exported);
    let mut received = package.to_design("", &package.entry().unwrap());
    received.read_layouts();
    assert_lacks(&received.store(), &["FAKE"]);
    assert_eq!(keys(&received.contents.binaries), ["disk.img"]);
    assert_eq!(
        received.contents.still_left_out().collect::<Vec<_>>(),
        LEFT_OUT
            .into_iter()
            .filter(|path| *path != "disk.img")
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_shared_manifest_loses_the_checksums_of_the_files_that_are_left_out() {
    let meta = "Entry-Definitions: a.yaml\n\nName: .env\nAlgorithm: MD5\nHash: 00\n\nName: a.yaml\n";
    let received = open_link(&design_of(&[("a.yaml", HEADER_1_3), ("TOSCA.meta", meta), (".env", "")]).link(""));
    assert_eq!(
        received.contents.texts["TOSCA.meta"].text(),
        "Entry-Definitions: a.yaml\n\nName: a.yaml\n"
    );
    assert_eq!(received.store().matches(".env").count(), 1);
}

#[test]
fn a_link_of_an_earlier_release_opens_with_all_that_it_holds() {
    let received = open_link(include_str!("../stored/link-1-whole.txt"));
    assert_eq!(keys(&received.contents.texts), ["inputs.yaml", "main.yaml"]);
    assert_eq!(received.options.trial_values["main.yaml"].text(), "port: 80\n");
}

#[test]
fn a_csar_opens_with_the_layout_of_each_service_and_without_trial_values() {
    let mut before = design_of(&[("a.yaml", SERVICE), ("lib/b.yaml", SERVICE), ("c.yaml", HEADER_1_3)]);
    before
        .canvas
        .layout
        .extend(["a.yaml", "lib/b.yaml"].map(|path| (path.into(), BTreeMap::from([("vm".into(), (3, 4))]))));
    let nesting = before.canvas.nesting.entry("a.yaml".into()).or_default();
    nesting.is_on = true;
    nesting.positions = BTreeMap::from([("vm".into(), (5, 6))]);
    nesting.folded.insert("vm".into());
    before.options.choices.set_implementation("lib/b.yaml", "vm", "c.yaml");
    before
        .options
        .trial_values
        .insert("a.yaml".into(), "password: FAKE".into());

    let exported = before.export(ExportKind::Csar, |_| None);
    assert_eq!(exported.notes, ["the trial values are not in it"]);
    let package = unpacked(exported);
    let mut after = package.to_design("", &package.entry().unwrap());
    assert_eq!(after.read_layouts(), NONE);
    assert_lacks(&after.store(), &["FAKE"]);
    assert_eq!(
        (after.canvas.layout, after.canvas.nesting, after.options.choices),
        (before.canvas.layout, before.canvas.nesting, before.options.choices)
    );
}

#[test]
fn a_service_gets_a_layout_file_only_once_the_user_has_moved_a_node() {
    let has_layout = |design: &Design| {
        let package = unpacked(design.export(ExportKind::Csar, |_| None));
        package.texts().contains_key("a.layout.yaml")
    };
    let mut design = design_of(&[("a.yaml", SERVICE)]);
    design.positions_mut().insert("vm".into(), (0, 0));
    design.record_automatic_layout();
    assert!(!has_layout(&design));
    design.positions_mut().insert("vm".into(), (10, 0));
    assert!(has_layout(&design));
}
