//! Reading and writing archives, and the rules for a CSAR.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tela_core::{ArchiveFormat, Design, Fingerprint, Package, PackageError, files};

use crate::harness::{HEADER_1_3, HEADER_2_0, NONE, analyse_design, assert_contains, keys, package_of, unpack, zip_of};

/// A tar archive. Each entry is a name, the size that its header states, and its content. The name is written into the
/// header directly, since the `tar` crate refuses those that leave the archive.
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
    let expected = package_of(&[("main.yaml", HEADER_2_0), ("bin/a", "\0")]);
    let tar = tar(&[
        ("./shop/main.yaml", HEADER_2_0.len() as u64, HEADER_2_0),
        ("shop/bin/a", 1, "\0"),
        ("shop/._main.yaml", 1, "x"),
    ]);
    let zip = package_of(&[
        ("shop/main.yaml", HEADER_2_0),
        ("shop\\bin\\a", "\0"),
        ("__MACOSX/shop/x", ""),
    ])
    .into_archive(ArchiveFormat::Zip)
    .unwrap();
    for bytes in [gzip(&tar), tar, zip] {
        assert_eq!(unpack(&bytes).as_ref(), Ok(&expected));
    }
}

#[test]
fn an_entry_that_leaves_the_archive_or_is_past_the_limit_is_refused() {
    for name in ["../x", "a/../../x", "/etc/x", "C:\\x"] {
        assert_eq!(unpack(&tar(&[(name, 0, "")])), Err(PackageError::Escapes(name.into())));
    }
    assert_eq!(
        unpack(&gzip(&tar(&[("a", Package::MAX_BYTES + 1, "")]))),
        Err(PackageError::TooLarge)
    );
    assert_eq!(
        unpack(&tar(&vec![("a", 0, ""); Package::MAX_FILES + 1])),
        Err(PackageError::TooLarge)
    );
}

#[test]
fn an_archive_that_is_cut_short_anywhere_is_refused_as_damaged() {
    let zip = package_of(&[("main.yaml", HEADER_2_0), ("types.yaml", HEADER_2_0)])
        .into_archive(ArchiveFormat::Zip)
        .unwrap();
    assert_eq!(keys(unpack(&zip).unwrap().texts()), ["main.yaml", "types.yaml"]);
    for end in 0..zip.len() {
        let result = unpack(&zip[..end]);
        assert!(
            matches!(result, Err(PackageError::Damaged(_))),
            "cut at {end}: {result:?}"
        );
    }
}

#[test]
fn the_entry_is_the_one_that_the_meta_file_names_or_the_only_one_at_the_root() {
    let entry = |files: &[(&str, &str)]| package_of(files).entry().map_err(|error| error.to_string());
    for place in ["TOSCA.meta", "TOSCA-Metadata/TOSCA.meta"] {
        let meta = "\u{FEFF}CSAR-Version: 2.0\r\nentry-definitions: ./b.yaml\r\n\
                    Other-Definitions: \"c d.yaml\"\r\n  a.yaml\r\n";
        assert_eq!(
            entry(&[
                (place, meta),
                ("a.yaml", HEADER_2_0),
                ("b.yaml", HEADER_2_0),
                ("c d.yaml", HEADER_2_0)
            ]),
            Ok("b.yaml".into())
        );
        let missing = format!("`Other-Definitions` on line 3 of `{place}` names `c d.yaml`, which is missing");
        assert_eq!(
            entry(&[(place, meta), ("a.yaml", HEADER_2_0), ("b.yaml", HEADER_2_0)]),
            Err(missing)
        );
    }
    assert_eq!(
        entry(&[
            ("a.yaml", HEADER_2_0),
            ("a.layout.yaml", "tela_layout: 1"),
            ("lib/b.yaml", HEADER_2_0)
        ]),
        Ok("a.yaml".into())
    );
    let ambiguous = entry(&[("a.yaml", HEADER_2_0), ("b.yaml", HEADER_2_0)]).unwrap_err();
    assert_contains(&ambiguous, &["to say whether the service is", "`a.yaml`", "`b.yaml`"]);
}

#[test]
fn a_csar_gets_a_meta_file_only_if_it_needs_one() {
    // Each file that the CSAR has besides the given ones, as `PATH: TEXT`.
    let added = |files: &[(&str, &str)]| -> Vec<String> {
        let mut unpacked = unpack(&zip_of(package_of(files).with_csar_metadata(files[0].0)))
            .unwrap()
            .into_files();
        for (path, text) in files {
            assert_eq!(unpacked.remove(*path).unwrap().to_vec().unwrap(), text.as_bytes());
        }
        unpacked
            .into_iter()
            .map(|(path, bytes)| format!("{path}: {}", String::from_utf8(bytes.to_vec().unwrap()).unwrap()))
            .collect()
    };
    assert_eq!(added(&[("a.yaml", HEADER_2_0), ("lib/b.yaml", HEADER_2_0)]), NONE);
    assert_eq!(
        added(&[(
            "a.yaml",
            &format!("{HEADER_1_3}metadata: {{ template_name: a, template_version: '1.0' }}")
        )]),
        NONE
    );
    assert_eq!(
        added(&[("a.yaml", HEADER_1_3)]),
        [
            "TOSCA-Metadata/TOSCA.meta: TOSCA-Meta-File-Version: 1.1\nCSAR-Version: 1.1\nCreated-By: Tela\nEntry-Definitions: a.yaml\n"
        ]
    );
    assert_eq!(
        added(&[
            ("a.yaml", HEADER_2_0),
            (
                "b.yaml",
                &format!("{HEADER_2_0}service_template: {{ substitution_mappings: {{ node_type: B }} }}")
            )
        ]),
        ["TOSCA.meta: CSAR-Version: 2.0\nCreated-By: Tela\nEntry-Definitions: a.yaml\nOther-Definitions: b.yaml\n"]
    );
}

#[test]
fn a_binary_implementation_with_a_space_in_its_path_is_compared_and_moved() {
    let main = format!(
        "{HEADER_1_3}topology_template:\n  node_templates:\n    a:\n      type: Compute\n      interfaces:\n        Standard:\n          \
         operations: {{ start: {{ implementation: {{ primary: my bin/run, timeout: 30 }} }} }}\n"
    );
    let design =
        |main: &str, run: &str| package_of(&[("main.yaml", main), ("my bin/run", run)]).to_design("", "main.yaml");
    let old = design(&main, "\0");
    let changed_since_old = |new: Design| -> Vec<String> {
        let differences = analyse_design(&new).diff(&analyse_design(&old)).differences;
        differences.into_iter().map(|difference| difference.name).collect()
    };
    assert_eq!(changed_since_old(design(&main, "\0")), NONE);
    assert_eq!(changed_since_old(design(&main, "\0\0")), ["my bin/run"]);
    assert_eq!(changed_since_old(design(&main.replace("30", "60"), "\0")), ["a"]);

    assert_eq!(
        files::rename(&old, "my bin", "bin").unwrap().contents.texts["main.yaml"].text(),
        main.replace("my bin", "bin")
    );
}

#[test]
fn a_file_too_large_to_be_text_keeps_its_bytes_its_mode_and_its_fingerprint_through_an_archive() {
    let script = [b"#!".as_slice(), &[b'x'; 2_000_000]].concat();
    let mut package = Package::default();
    package.insert("main.yaml", HEADER_2_0.into());
    package.insert("installer", script.clone());
    for format in [ArchiveFormat::Zip, ArchiveFormat::Tar, ArchiveFormat::TarGz] {
        let unpacked = unpack(&package.clone().into_archive(format).unwrap()).unwrap();
        assert!(unpacked.binaries()["installer"].blob.to_vec().unwrap() == script);
        let contents = unpacked.to_design("", "main.yaml").contents;
        assert_eq!(contents.binaries["installer"], Fingerprint::of(&script));
        assert_eq!(contents.modes["installer"], Package::EXECUTABLE_MODE);
    }
}
