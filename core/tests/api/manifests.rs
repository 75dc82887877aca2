//! The checksums and signatures in the manifest and the `TOSCA.meta` of a package. The expected digests were computed
//! with coreutils and OpenSSL.

use tela_core::{Design, ExportKind, IntegrityNoteKind, files};

use crate::harness::{
    HEADER_2_0, NONE, assert_contains, assert_ends_with, assert_lacks, assert_starts_with, design_of, package_of,
    unpacked,
};

const SHA_256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
const MD5_OF_ABC: &str = "900150983cd24fb0d6963f7d28e17f72";
const MD5_OF_NOTHING: &str = "d41d8cd98f00b204e9800998ecf8427e";

/// The lines of a manifest that give the checksum of one file.
fn md5_entry(file: &str, md5: &str) -> String {
    format!("Source: {file}\nAlgorithm: MD5\nHash: {md5}\n")
}

/// The text of one file in an export of the design.
fn exported_text(design: &Design, kind: ExportKind, path: &str) -> String {
    unpacked(design.export(kind, |_| Some(vec![0].into()))).texts()[path]
        .text()
        .to_owned()
}

#[test]
fn a_checksum_is_renewed_with_the_algorithm_and_the_notation_that_it_had() {
    let upper = SHA_256_OF_ABC.to_uppercase();
    // The lines before a digest, the outdated digest, and the digest of `abc`.
    let cases = [
        ("Algorithm: MD5\r\nHash: ", "00", MD5_OF_ABC),
        ("Hash: ", MD5_OF_NOTHING, MD5_OF_ABC),
        (
            "Algorithm: sha1\r\nHash: ",
            "00",
            "a9993e364706816aba3e25717850c26c9cd0d89d",
        ),
        (
            "algorithm: SHA-224\r\nhash: ",
            "00",
            "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7",
        ),
        ("Algorithm: SHA256\r\nHash: ", "AB", &upper),
        ("Algorithm: MD5\r\nHash: ", "'00'", &format!("'{MD5_OF_ABC}'")),
        (
            "Algorithm: SHA-384\r\nHash: ",
            "00",
            "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed8086072ba1e7cc2358baeca134c825a7",
        ),
        (
            "Algorithm: SHA-512\r\nHash: ",
            "00",
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
             2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
        ),
        (
            "Algorithm: SHA-512/256\r\nHash: ",
            "00",
            "53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23",
        ),
        (
            "SHA-256-Digest: ",
            "47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=",
            "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=",
        ),
    ];
    for (lines, old, new) in cases {
        for manifest_path in ["a.mf", "Files/a.mf", "TOSCA-Metadata/TOSCA.meta"] {
            let text = |digest: &str| {
                format!("Name: x/run.sh\r\n{lines}{digest}\r\n\r\nName: https://example.com/a\r\nHash: 0\r\n")
            };
            let mut package = package_of(&[(manifest_path, &text(old)), ("x/run.sh", "abc")]);
            assert_eq!(package.renew_checksums().len(), 1, "{lines}");
            assert_eq!(package.texts()[manifest_path].text(), text(new));
            assert_eq!(package.renew_checksums(), []);
        }
    }
}

#[test]
fn an_unknown_algorithm_is_reported_and_a_signature_over_a_renewed_manifest_is_void() {
    let manifest = format!("Source: a\nAlgorithm: Whirlpool\nHash: 00\n\n{}", md5_entry("b", "00"));
    let notes = package_of(&[("a.mf", &manifest), ("a.mf.sig", ""), ("a", ""), ("b", "")]).renew_checksums();
    assert_eq!(
        notes.iter().map(|note| note.kind).collect::<Vec<_>>(),
        [
            IntegrityNoteKind::Stale,
            IntegrityNoteKind::Renewed,
            IntegrityNoteKind::Void
        ]
    );
    assert_eq!(
        notes[2].to_string(),
        "the signature in `a.mf.sig` is void, since `a.mf` changed; sign it again"
    );
}

#[test]
fn saving_renews_the_checksums_of_edited_files_and_a_csar_renews_all() {
    let manifest =
        |edited: &str, wrong: &str| format!("{}\n{}", md5_entry("edited", edited), md5_entry("wrong", wrong));
    let contents = [
        ("a.yaml", HEADER_2_0),
        ("a.mf", &manifest(MD5_OF_NOTHING, "00")),
        ("edited", ""),
        ("wrong", "abc"),
    ];
    let mut design = design_of(&contents);
    assert_eq!(design.to_package(), package_of(&contents));

    design.contents.texts.insert("edited".into(), "abc".into());
    design = Design::restore(design.store().as_bytes()).unwrap();
    assert_eq!(design.to_package().texts()["a.mf"].text(), manifest(MD5_OF_ABC, "00"));
    assert_eq!(
        exported_text(&design, ExportKind::Files, "a.mf"),
        manifest(MD5_OF_ABC, "00")
    );
    assert_eq!(
        exported_text(&design, ExportKind::Csar, "a.mf"),
        manifest(MD5_OF_ABC, MD5_OF_ABC)
    );
    assert_eq!(design.integrity_notes(), NONE);
}

#[test]
fn a_signature_is_void_once_its_file_has_changed_also_after_a_move() {
    let signed = format!(
        "{}\n-----BEGIN CMS-----\nfake\n-----END CMS-----\n",
        md5_entry("run.sh", MD5_OF_NOTHING)
    );
    let mut design = design_of(&[
        ("a.yaml", HEADER_2_0),
        ("a.mf", &signed),
        ("run.sh", ""),
        ("b", ""),
        ("b.sig.cms", ""),
    ]);
    design.positions_mut().insert("vm".into(), (1, 1));
    assert_eq!(design.export(ExportKind::Csar, |_| None).problems, NONE);

    design
        .contents
        .texts
        .extend(["run.sh", "b"].map(|path| (path.into(), "abc".into())));
    let moved = files::rename(&design, "b.sig.cms", "c.sig.cms").unwrap();
    assert_eq!(
        moved.export(ExportKind::Csar, |_| None).problems,
        [
            "the signature in `a.mf` is void, since `run.sh` changed; sign it again",
            "the signature in `c.sig.cms` is void, since `b` changed; sign it again"
        ]
    );
}

#[test]
fn an_export_renews_the_meta_file_before_the_manifest_and_lists_the_layout_file_that_it_adds() {
    let meta = "Entry-Definitions: a.yaml\n\nName: run.sh\nAlgorithm: MD5\nHash: 00\n";
    let manifest = format!("{}\n{}", md5_entry("a.yaml", "00"), md5_entry("TOSCA.meta", "00"));
    let mut design = design_of(&[
        ("a.yaml", HEADER_2_0),
        ("a.mf", &manifest),
        ("TOSCA.meta", meta),
        ("run.sh", ""),
    ]);
    design.positions_mut().insert("vm".into(), (1, 1));
    let mut package = unpacked(design.export(ExportKind::Csar, |_| None));
    assert_contains(
        package.texts()["a.mf"].text(),
        &[
            &md5_entry("a.yaml", "bf5d3cd7b4c3391b84eb86c0231f00ff"),
            // This is the digest of `TOSCA.meta` after the checksum in it was renewed.
            &md5_entry("TOSCA.meta", "1caf24effb1f958ce21b6b4d4c39abe8"),
            "\n\nSource: a.layout.yaml\nAlgorithm: MD5\nHash: ",
        ],
    );
    assert_eq!(package.renew_checksums(), []);
}

#[test]
fn a_removed_file_is_taken_out_of_the_manifest_and_the_meta_file() {
    let (first, last) = (md5_entry("a.yaml", "00"), md5_entry("c", "00"));
    let manifest = format!(
        "{first}\n{}\n{last}non_mano_artifact_sets:\n  set:\n    Source: x/b.yaml\n",
        md5_entry("x/b.yaml", "00")
    );
    let meta = "Entry-Definitions: a.yaml\nOther-Definitions: x/b.yaml d.yaml\nETSI-Entry-Tests: x\n";
    let contents = [
        ("a.yaml", HEADER_2_0),
        ("a.mf", &manifest),
        ("TOSCA.meta", meta),
        ("x/b.yaml", ""),
        ("c", ""),
    ];
    let design = files::remove(&design_of(&contents), "x").unwrap();
    assert_eq!(
        design.contents.texts["a.mf"].text(),
        format!("{first}\n{last}non_mano_artifact_sets:\n  set:\n")
    );
    assert_eq!(
        design.contents.texts["TOSCA.meta"].text(),
        "Entry-Definitions: a.yaml\nOther-Definitions: d.yaml\n"
    );

    let design = files::remove(&design, "c").unwrap();
    let manifest = design.contents.texts["a.mf"].text();
    assert_starts_with(manifest, &first);
    assert_lacks(manifest, &["Source: c"]);
    assert_ends_with(manifest, "\nnon_mano_artifact_sets:\n  set:\n");
}
