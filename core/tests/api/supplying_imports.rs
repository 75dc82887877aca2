//! Supplying the missing imports of a design, by copying profiles and files of types from a library.

use tela_core::{Design, LibraryCopyError, MissingImport};

use crate::harness::{HEADER_1_3, HEADER_2_0, borrowed, package_of};

const TYPE_WITH_SCRIPT: &str =
    "node_types: { Task: { interfaces: { Standard: { operations: { create: ../run/play.yml } } } } }";

/// A design whose first file is its entry file. The name of a library decides the folder that it is copied to.
fn named_design(name: &str, files: &[(&str, String)]) -> Design {
    package_of(&borrowed(files)).to_design(name, files[0].0)
}

fn design_with_main(text: String) -> Design {
    named_design("shop", &[("main.yaml", text)])
}

/// A library with the profiles `acme` and `base`, a folder of scripts, and two files that neither needs.
fn acme_library() -> Design {
    named_design(
        "Acme: types",
        &[
            (
                "defs/profile.yaml",
                format!("{HEADER_2_0}profile: acme\nimports: [nodes.yaml, profile: base]"),
            ),
            ("defs/nodes.yaml", format!("{HEADER_2_0}{TYPE_WITH_SCRIPT}")),
            ("defs/base.yaml", format!("{HEADER_2_0}profile: base")),
            ("run/play.yml", "- hosts: all".into()),
            ("run/files/logo.png", "\0".into()),
            ("examples/service.yaml", HEADER_2_0.into()),
            ("notes.txt", "private".into()),
        ],
    )
}

/// Copies from the library what the entry file of the design lacks.
fn supply(design: Design, library: &Design) -> Result<Design, LibraryCopyError> {
    let missing = design.project().missing_imports(&design.entry);
    design.with_copies_from(library, &missing)
}

/// The paths of the text files, and then those of the binary files.
fn paths(design: &Design) -> Vec<&str> {
    design
        .contents
        .texts
        .keys()
        .chain(design.contents.binaries.keys())
        .map(String::as_str)
        .collect()
}

#[test]
fn a_profile_comes_with_its_imports_and_its_folder_of_scripts_and_nothing_else() {
    let once = supply(
        design_with_main(format!("{HEADER_2_0}imports: [profile: acme]")),
        &acme_library(),
    )
    .unwrap();
    assert_eq!(
        paths(&once),
        [
            "main.yaml",
            "profiles/Acme--types/defs/nodes.yaml",
            "profiles/Acme--types/defs/profile.yaml",
            "profiles/Acme--types/run/play.yml",
            "profiles/Acme--types/run/files/logo.png"
        ]
    );
    assert_eq!(
        once.project().missing_imports("main.yaml"),
        [MissingImport::Profile("base".into())]
    );
    assert_eq!(
        supply(once, &acme_library())
            .unwrap()
            .project()
            .missing_imports("main.yaml"),
        []
    );
}

#[test]
fn a_newer_release_takes_the_place_of_the_whole_older_copy() {
    let old = supply(
        design_with_main(format!("{HEADER_2_0}imports: [profile: acme]")),
        &acme_library(),
    )
    .unwrap();
    let release = named_design(
        "acme-2",
        &[(
            "acme.yaml",
            format!("{HEADER_2_0}profile: acme\nnode_types: {{ Chore: {{}} }}"),
        )],
    );
    let new = old
        .with_copies_from(&release, &[MissingImport::Profile("acme".into())])
        .unwrap();
    assert_eq!(paths(&new), ["main.yaml", "profiles/acme-2/acme.yaml"]);
}

#[test]
fn libraries_of_one_name_do_not_overwrite_each_other() {
    let library = |profile: &str| named_design("types", &[("types.yaml", format!("{HEADER_2_0}profile: {profile}"))]);
    let both = design_with_main(format!("{HEADER_2_0}imports: [profile: a, profile: b]"));
    let both = supply(supply(both, &library("a")).unwrap(), &library("b")).unwrap();
    assert_eq!(
        paths(&both),
        ["main.yaml", "profiles/types-2/types.yaml", "profiles/types/types.yaml"]
    );
    assert_eq!(both.project().missing_imports("main.yaml"), []);
}

#[test]
fn a_file_goes_where_its_import_looks_and_the_files_that_it_names_keep_their_relative_paths() {
    let library = named_design(
        "library",
        &[
            (
                "x/defs/nodes.yaml",
                format!("{HEADER_1_3}imports: [more/types.yaml]\n{TYPE_WITH_SCRIPT}"),
            ),
            ("x/defs/more/types.yaml", HEADER_1_3.into()),
            ("x/types.yaml", HEADER_1_3.into()),
            ("x/run/play.yml", "- hosts: all".into()),
        ],
    );
    let main = format!("{HEADER_1_3}imports: [lib/defs/nodes.yaml]");
    let supplied = supply(design_with_main(main.clone()), &library).unwrap();
    assert_eq!(
        paths(&supplied),
        [
            "lib/defs/more/types.yaml",
            "lib/defs/nodes.yaml",
            "lib/run/play.yml",
            "main.yaml"
        ]
    );

    let crowded = named_design("shop", &[("main.yaml", main), ("lib/run/play.yml", "mine".into())]);
    assert_eq!(
        supply(crowded, &library),
        Err(LibraryCopyError::WouldOverwrite("lib/run/play.yml".into()))
    );
    assert_eq!(
        supply(design_with_main(format!("{HEADER_1_3}imports: [other.yaml]")), &library),
        Err(LibraryCopyError::NothingToCopy)
    );
}

#[test]
fn an_import_by_url_is_supplied_too() {
    let library = named_design("library", &[("tosca/my types.yaml", HEADER_1_3.into())]);
    let supplied = supply(
        design_with_main(format!("{HEADER_1_3}imports: ['https://example.com/my%20types.yaml']")),
        &library,
    )
    .unwrap();
    assert_eq!(supplied.project().missing_imports("main.yaml"), []);
}

#[test]
fn a_profile_that_is_taken_out_of_a_project_leaves_its_other_files_behind() {
    let profile = format!(
        "{HEADER_2_0}profile: acme\n{}",
        TYPE_WITH_SCRIPT.replace("../run/play.yml", "create.sh")
    );
    let project = named_design(
        "shop",
        &[
            ("a/acme.yaml", profile),
            ("a/create.sh", "true".into()),
            ("a/inputs.yaml", "x: 1".into()),
        ],
    );
    let excerpt = project.excerpt(&project.profiles()["acme"]);
    assert_eq!(
        (paths(&excerpt), excerpt.entry.as_str()),
        (vec!["acme.yaml", "create.sh"], "acme.yaml")
    );
}
