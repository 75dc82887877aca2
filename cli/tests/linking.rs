//! What `tela link` puts into a link, and what `tela pack` does to checksums and trial values.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod support;

use std::process::Command;

use support::{folder_with, tela};
use tela_core::Design;
use tempfile::TempDir;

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

fn shop() -> TempDir {
    let folder = folder_with(&[
        ("shop/main.yaml", SERVICE),
        (
            "shop/main.layout.yaml",
            "tela_layout: 1\npositions: { vm: [1, 2] }\ninputs: 'password: FAKE-trial'\n",
        ),
        ("shop/scripts/create.sh", "true\n"),
        ("shop/inputs.yaml", "password: FAKE-inputs\n"),
        ("shop/.env", "FAKE-env\n"),
    ]);
    std::fs::File::create(folder.path().join("shop/disk.img"))
        .unwrap()
        .set_len(2 << 20)
        .unwrap();
    folder
}

/// The design in the link, and the notes.
fn link(folder: &TempDir, arguments: &str) -> (Design, String) {
    let (status, printed) = tela(folder, &format!("link {arguments} --base https://example.com/"));
    assert_eq!(status, 0, "{printed}");
    let (link, notes) = printed.split_once('\n').unwrap();
    (Design::from_link(link).unwrap().unwrap(), notes.to_owned())
}

#[test]
fn a_link_has_the_named_artifacts_and_the_layout_and_says_what_it_lacks() {
    let folder = shop();
    assert_eq!(tela(&folder, "pack shop -o shop.csar").0, 0);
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
        assert_eq!(
            tela_core::Project::from(&design)
                .analyse("main.yaml")
                .unwrap()
                .problems(),
            []
        );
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
    let folder = shop();
    let (design, _) = link(&folder, "shop --include shop/.env");
    assert_eq!(
        (design.contents.texts[".env"].text(), design.options.trials.len()),
        ("FAKE-env\n", 0)
    );
    assert_eq!(Vec::from_iter(design.contents.lacking()), ["disk.img", "inputs.yaml"]);

    let values = |arguments: &str| {
        link(&folder, arguments).0.options.trials["main.yaml"]
            .text()
            .trim()
            .to_owned()
    };
    assert_eq!(values("shop --trial-values"), "password: FAKE-trial");
    assert_eq!(
        values("shop/main.yaml --trial-values --inputs shop/inputs.yaml"),
        "password: FAKE-inputs"
    );
    assert_eq!(
        tela(&folder, "link shop --base x --include nowhere"),
        (2, "tela: nowhere does not exist\n".into())
    );
}

#[cfg(unix)]
#[test]
fn a_link_has_run_bits_and_nothing_from_far_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let service = SERVICE
        .replace("disk.img", "../../far.txt")
        .replace("scripts/create.sh", "../run.sh, start: out.sh");
    let folder = folder_with(&[
        ("shop/d/main.yaml", &service),
        ("shop/run.sh", "true"),
        ("far.txt", "FAKE"),
    ]);
    symlink("../../far.txt", folder.path().join("shop/d/out.sh")).unwrap();
    std::fs::set_permissions(folder.path().join("shop/run.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    for path in ["shop", "shop/d/main.yaml"] {
        let (design, _) = link(&folder, path);
        assert!(!design.store().contains("FAKE"), "{path}");
        assert_eq!(Vec::from_iter(design.contents.lacking()), ["../far.txt", "d/out.sh"]);
        assert_eq!(design.contents.modes["run.sh"], 0o755);
    }
}

#[test]
fn pack_renews_checksums_in_the_archive_alone_and_leaves_trial_values_out() {
    let folder = shop();
    let files = [
        ("main.yaml", "SHA-256"),
        ("disk.img", "SHA-512"),
        ("main.layout.yaml", "MD5"),
    ];
    let blocks = files.map(|(file, algorithm)| format!("Source: {file}\nAlgorithm: {algorithm}\nHash: 00\n\n"));
    let manifest = blocks.concat() + "-----BEGIN CMS-----\nfake\n-----END CMS-----\n";
    std::fs::write(folder.path().join("shop/main.mf"), &manifest).unwrap();

    let (status, printed) = tela(&folder, "pack shop -o shop.tar");
    assert_eq!(status, 0);
    assert!(printed.contains("the signature in `main.mf` is void"), "{printed}");
    assert!(
        printed.contains("left out the trial values in shop/main.layout.yaml"),
        "{printed}"
    );
    assert_eq!(
        std::fs::read_to_string(folder.path().join("shop/main.mf")).unwrap(),
        manifest
    );

    let run = |command: &str, arguments: &[&str]| {
        String::from_utf8(
            Command::new(command)
                .current_dir(&folder)
                .args(arguments)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    run("tar", &["xf", "shop.tar"]);
    let read = |path: &str| std::fs::read_to_string(folder.path().join(path)).unwrap();
    for (file, algorithm) in files {
        let sum = run(&format!("{}sum", algorithm.replace('-', "").to_lowercase()), &[file]);
        let block = format!(
            "Source: {file}\nAlgorithm: {algorithm}\nHash: {}\n",
            sum.split(' ').next().unwrap()
        );
        assert!(read("main.mf").contains(&block), "{block}");
    }
    assert!(!read("main.layout.yaml").contains("FAKE"));
}
