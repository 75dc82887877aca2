//! Archives, the rules for a CSAR, and renaming files.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tela_core::{Design, Package, PackageError};

use crate::files::package;

const OLD: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const NEW: &str = "tosca_definitions_version: tosca_2_0\n";

/// Each entry is a name, its stated size and its content.
fn tar(entries: &[(&str, u64, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, size, content) in entries {
        let mut header = tar::Header::new_ustar();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_size(*size);
        header.set_cksum();
        builder.append(&header, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn zip_tar_and_tgz_of_the_enclosing_folder_give_the_same_files() {
    let expected = package(&[("main.yaml", NEW), ("bin/a", "\0")]);
    let tar = tar(&[
        ("./shop/main.yaml", NEW.len() as u64, NEW),
        ("shop/bin/a", 1, "\0"),
        ("shop/._main.yaml", 1, "x"),
    ]);
    let zip = package(&[("shop/main.yaml", NEW), ("shop\\bin\\a", "\0"), ("__MACOSX/shop/x", "")]).zip();
    for bytes in [gzip(&tar), tar, zip] {
        assert_eq!(Package::unpack(&bytes).as_ref(), Ok(&expected));
    }
}

#[test]
fn an_entry_that_leaves_the_archive_or_is_past_the_limit_is_refused() {
    for name in ["../x", "a/../../x", "/etc/x", "C:\\x"] {
        assert_eq!(
            Package::unpack(&tar(&[(name, 0, "")])),
            Err(PackageError::Escapes(name.into()))
        );
    }
    assert_eq!(
        Package::unpack(&gzip(&tar(&[("a", Package::MOST_BYTES + 1, "")]))),
        Err(PackageError::TooLarge)
    );
    assert_eq!(
        Package::unpack(&tar(&vec![("a", 0, ""); Package::MOST_FILES + 1])),
        Err(PackageError::TooLarge)
    );
}

#[test]
fn an_archive_that_is_cut_anywhere_is_refused() {
    let zip = package(&[("main.yaml", NEW), ("types.yaml", NEW)]).zip();
    (0..zip.len()).for_each(|end| assert!(Package::unpack(&zip[..end]).is_err(), "cut at {end}"));
}

#[test]
fn the_entry_is_the_one_that_the_meta_file_names_or_the_only_one_at_the_root() {
    let entry = |files: &[(&str, &str)]| package(files).entry().map_err(|error| error.to_string());
    for place in ["TOSCA.meta", "TOSCA-Metadata/TOSCA.meta"] {
        let meta = "\u{FEFF}CSAR-Version: 2.0\r\nentry-definitions: ./b.yaml\r\nOther-Definitions: \"c d.yaml\"\r\n  a.yaml\r\n";
        assert_eq!(
            entry(&[(place, meta), ("a.yaml", NEW), ("b.yaml", NEW), ("c d.yaml", NEW)]),
            Ok("b.yaml".into())
        );
        let missing = format!("`Other-Definitions` on line 3 of `{place}` names `c d.yaml`, which is missing");
        assert_eq!(entry(&[(place, meta), ("a.yaml", NEW), ("b.yaml", NEW)]), Err(missing));
    }
    assert_eq!(
        entry(&[
            ("a.yaml", NEW),
            ("a.layout.yaml", "tela_layout: 1"),
            ("lib/b.yaml", NEW)
        ]),
        Ok("a.yaml".into())
    );
    assert!(entry(&[("a.yaml", NEW), ("b.yaml", NEW)]).is_err());
}

#[test]
fn a_csar_gets_a_meta_file_only_if_it_needs_one() {
    let added = |files: &[(&str, &str)]| {
        let mut all = Package::unpack(&package(files).csar(files[0].0)).unwrap().into_files();
        files
            .iter()
            .for_each(|(path, text)| assert_eq!(all.remove(*path).unwrap(), text.as_bytes()));
        Vec::from_iter(
            all.into_iter()
                .map(|(path, bytes)| format!("{path}: {}", String::from_utf8(bytes).unwrap())),
        )
    };
    assert_eq!(added(&[("a.yaml", NEW), ("lib/b.yaml", NEW)]), [""; 0]);
    assert_eq!(
        added(&[(
            "a.yaml",
            &format!("{OLD}metadata: {{ template_name: a, template_version: '1.0' }}")
        )]),
        [""; 0]
    );
    assert_eq!(
        added(&[("a.yaml", OLD)]),
        [
            "TOSCA-Metadata/TOSCA.meta: TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1\nCreated-By: Tela\nEntry-Definitions: a.yaml\n"
        ]
    );
    assert_eq!(
        added(&[
            ("a.yaml", NEW),
            (
                "b.yaml",
                &format!("{NEW}service_template: {{ substitution_mappings: {{ node_type: B }} }}")
            )
        ]),
        ["TOSCA.meta: CSAR-Version: 2.0\nCreated-By: Tela\nEntry-Definitions: a.yaml\nOther-Definitions: b.yaml\n"]
    );
}

#[test]
fn imports_artifacts_and_the_meta_file_follow_a_file_that_moves() {
    let main = format!(
        "{OLD}imports:\n  - 'lib/types.yaml'  # shared\ntopology_template:\n  node_templates:\n    a:\n      type: A\n      \
         interfaces: {{ Standard: {{ operations: {{ start: run.sh }} }} }}\n"
    );
    let types = format!("{OLD}node_types: {{ A: {{ derived_from: tosca.nodes.Root }} }}");
    let files = [
        ("TOSCA.meta", "Entry-Definitions: main.yaml\r\n"),
        ("main.yaml", &main),
        ("lib/types.yaml", &types),
        ("run.sh", ""),
    ];
    let design = tela_core::files::rename(
        &tela_core::files::rename(&package(&files).design("", "main.yaml"), "main.yaml", "app/shop.yaml").unwrap(),
        "lib",
        "app/types",
    )
    .unwrap();
    assert_eq!(
        design.contents.texts["app/shop.yaml"].text(),
        main.replace("lib/", "types/").replace("run.sh", "../run.sh")
    );
    assert_eq!(
        design.contents.texts["TOSCA.meta"].text(),
        "Entry-Definitions: app/shop.yaml\r\n"
    );
    assert_eq!(
        tela_core::Project::from(&design)
            .analyse(&design.entry)
            .unwrap()
            .problems(),
        []
    );

    for taken in ["app", "run.sh/x", "../x", ""] {
        assert!(
            tela_core::files::rename(&design, "TOSCA.meta", taken).is_err(),
            "{taken}"
        );
    }
    assert_eq!(
        tela_core::files::remove(&design, "app/shop.yaml").unwrap().entry,
        "app/types/types.yaml"
    );
    assert!(tela_core::files::remove(&design, "app").is_err());
}

#[test]
fn another_image_or_timeout_is_a_difference_and_a_path_may_have_spaces() {
    let main = format!(
        "{OLD}topology_template:\n  node_templates:\n    a:\n      type: Compute\n      interfaces:\n        Standard:\n          \
         operations: {{ start: {{ implementation: {{ primary: my bin/run, timeout: 30 }} }} }}\n"
    );
    let design = |main: &str, run: &str| package(&[("main.yaml", main), ("my bin/run", run)]).design("", "main.yaml");
    let analyse = |design: &Design| tela_core::Project::from(design).analyse("main.yaml").unwrap();
    let old = design(&main, "\0");
    for (new, count) in [
        (design(&main, "\0"), 0),
        (design(&main, "\0\0"), 1),
        (design(&main.replace("30", "60"), "\0"), 1),
    ] {
        assert_eq!(analyse(&new).diff(&analyse(&old)).differences.len(), count);
    }
    assert_eq!(
        tela_core::files::rename(&old, "my bin", "bin").unwrap().contents.texts["main.yaml"].text(),
        main.replace("my bin", "bin")
    );
}
