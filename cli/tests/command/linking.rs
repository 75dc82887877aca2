//! `tela link`: what a link holds, and what the command says of the rest.

use std::fs::File;

use tela_core::{Design, Project};

use crate::examples::{SHOP, shop_with_library};
use crate::scratch_folder::ScratchFolder;
use crate::scratch_folder::Status::CannotRun;

const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    password: { type: string, default: changeme }
  node_templates:
    vm:
      type: Compute
      artifacts: { image: { type: tosca.artifacts.File, file: disk.img } }
      interfaces: { Standard: { operations: { create: scripts/create.sh } } }
";

/// A service with a script, a large binary artifact, a layout file with trial values, and two files of secrets. All
/// that must not get into a link contains the word `FAKE`.
fn shop_with_secrets() -> ScratchFolder {
    let folder = ScratchFolder::new(&[
        ("shop/main.yaml", SERVICE),
        (
            "shop/main.layout.yaml",
            "tela_layout: 1\npositions: { vm: [1, 2] }\ninputs: 'password: FAKE-trial'\n",
        ),
        ("shop/scripts/create.sh", "true\n"),
        ("shop/inputs.yaml", "password: FAKE-inputs\n"),
        ("shop/.env", "FAKE-env\n"),
    ]);
    File::create(folder.path("shop/disk.img"))
        .unwrap()
        .set_len(2 << 20)
        .unwrap();
    folder
}

/// Runs `tela link`, and returns the design in the link and the notes that follow it.
#[track_caller]
fn link(folder: &ScratchFolder, arguments: &str) -> (Design, String) {
    let printed = folder
        .tela(&format!("link {arguments} --base https://example.com/"))
        .succeeds();
    let (link, notes) = printed.split_once('\n').unwrap();
    (Design::from_link(link).unwrap().unwrap(), notes.to_owned())
}

#[test]
fn a_link_holds_the_imports_under_their_common_folder() {
    let (design, _) = link(&shop_with_library(), "shop/main.yaml --profiles library");
    assert_eq!(
        design.contents.texts.keys().collect::<Vec<_>>(),
        ["library/web.yaml", "shop/main.yaml", "types.yaml"]
    );
    assert_eq!(design.contents.texts[&design.entry].text(), SHOP);
}

#[test]
fn a_link_has_the_named_artifacts_and_the_layout_and_says_what_it_lacks() {
    let folder = shop_with_secrets();
    folder.tela("pack shop -o shop.csar").succeeds();
    for path in [
        "shop",
        "shop/main.yaml",
        "shop/main.yaml --inputs shop/inputs.yaml",
        "shop.csar",
    ] {
        let (design, notes) = link(&folder, path);
        assert!(!design.store().contains("FAKE"), "{path}");
        assert_eq!(design.contents.texts["scripts/create.sh"].text(), "true\n");
        assert_eq!(design.canvas.layout["main.yaml"]["vm"], (1, 2));
        assert!(
            design.contents.left_out.contains_key("disk.img") && notes.contains("disk.img"),
            "{path}: {notes}"
        );
        assert_eq!(Project::from(&design).analyse("main.yaml").unwrap().problems(), []);
    }
    let expected = "\
note: left out shop/.env
note: left out shop/disk.img
note: left out shop/inputs.yaml
note: `--include PATH` adds a file of text; `tela pack` makes an archive, which can hold any file
note: left out the trial values; `--trial-values` adds them
note: shop/main.yaml:4: the link holds the value of `password`, which looks like a secret
";
    assert_eq!(link(&folder, "shop").1, expected);
}

#[test]
fn flags_add_files_and_trial_values() {
    let folder = shop_with_secrets();
    let (design, _) = link(&folder, "shop --include shop/.env");
    assert_eq!(
        (design.contents.texts[".env"].text(), design.options.trial_values.len()),
        ("FAKE-env\n", 0)
    );
    assert_eq!(
        design.contents.still_left_out().collect::<Vec<_>>(),
        ["disk.img", "inputs.yaml"]
    );

    let trial_values = |arguments: &str| {
        link(&folder, arguments).0.options.trial_values["main.yaml"]
            .text()
            .trim()
            .to_owned()
    };
    assert_eq!(trial_values("shop --trial-values"), "password: FAKE-trial");
    assert_eq!(
        trial_values("shop/main.yaml --trial-values --inputs shop/inputs.yaml"),
        "password: FAKE-inputs"
    );
    assert_eq!(
        folder
            .tela("link shop --base x --include nowhere")
            .exits_with(CannotRun),
        "tela: nowhere does not exist\n"
    );
}

#[cfg(unix)]
#[test]
fn a_link_keeps_executable_bits_and_takes_no_file_from_outside_the_project() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let service = SERVICE
        .replace("disk.img", "../../far.txt")
        .replace("scripts/create.sh", "../run.sh, start: out.sh");
    let folder = ScratchFolder::new(&[
        ("shop/d/main.yaml", &service),
        ("shop/run.sh", "true"),
        ("far.txt", "FAKE"),
    ]);
    symlink("../../far.txt", folder.path("shop/d/out.sh")).unwrap();
    std::fs::set_permissions(folder.path("shop/run.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    for path in ["shop", "shop/d/main.yaml"] {
        let (design, _) = link(&folder, path);
        assert!(!design.store().contains("FAKE"), "{path}");
        assert_eq!(
            design.contents.still_left_out().collect::<Vec<_>>(),
            ["../far.txt", "d/out.sh"]
        );
        assert_eq!(design.contents.modes["run.sh"], 0o755);
    }
}
