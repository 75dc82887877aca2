//! Copying profiles and files of types from a library into a design.

use tela_core::{Design, Missing, Package, SupplyError};

const V2: &str = "tosca_definitions_version: tosca_2_0\n";
const V1: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
const SCRIPTED: &str =
    "node_types: { Task: { interfaces: { Standard: { operations: { create: ../run/play.yml } } } } }";

fn design(name: &str, files: &[(&str, String)]) -> Design {
    let mut package = Package::default();
    for (path, text) in files {
        package.insert(path, text.clone().into_bytes());
    }
    package.design(name, files[0].0)
}

fn service(text: String) -> Design {
    design("shop", &[("main.yaml", text)])
}

fn acme() -> Design {
    design(
        "Acme: types",
        &[
            (
                "defs/profile.yaml",
                format!("{V2}profile: acme\nimports: [nodes.yaml, profile: base]"),
            ),
            ("defs/nodes.yaml", format!("{V2}{SCRIPTED}")),
            ("defs/base.yaml", format!("{V2}profile: base")),
            ("run/play.yml", "- hosts: all".into()),
            ("run/files/logo.png", "\0".into()),
            ("examples/service.yaml", V2.into()),
            ("notes.txt", "private".into()),
        ],
    )
}

fn supply(design: Design, library: &Design) -> Result<Design, SupplyError> {
    let missing = design.project().missing(&design.entry);
    design.supplied(library, &missing)
}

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
    let once = supply(service(format!("{V2}imports: [profile: acme]")), &acme()).unwrap();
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
    assert_eq!(once.project().missing("main.yaml"), [Missing::Profile("base".into())]);
    assert_eq!(supply(once, &acme()).unwrap().project().missing("main.yaml"), []);
}

#[test]
fn a_newer_release_takes_the_place_of_the_whole_older_copy() {
    let old = supply(service(format!("{V2}imports: [profile: acme]")), &acme()).unwrap();
    let release = design(
        "acme-2",
        &[("acme.yaml", format!("{V2}profile: acme\nnode_types: {{ Chore: {{}} }}"))],
    );
    let new = old.supplied(&release, &[Missing::Profile("acme".into())]).unwrap();
    assert_eq!(paths(&new), ["main.yaml", "profiles/acme-2/acme.yaml"]);
}

#[test]
fn libraries_of_one_name_do_not_overwrite_each_other() {
    let library = |profile: &str| design("types", &[("types.yaml", format!("{V2}profile: {profile}"))]);
    let both = service(format!("{V2}imports: [profile: a, profile: b]"));
    let both = supply(supply(both, &library("a")).unwrap(), &library("b")).unwrap();
    assert_eq!(
        paths(&both),
        ["main.yaml", "profiles/types-2/types.yaml", "profiles/types/types.yaml"]
    );
    assert_eq!(both.project().missing("main.yaml"), []);
}

#[test]
fn a_file_goes_where_its_import_looks_and_the_others_keep_their_ways_from_it() {
    let library = design(
        "library",
        &[
            (
                "x/defs/nodes.yaml",
                format!("{V1}imports: [more/types.yaml]\n{SCRIPTED}"),
            ),
            ("x/defs/more/types.yaml", V1.into()),
            ("x/types.yaml", V1.into()),
            ("x/run/play.yml", "- hosts: all".into()),
        ],
    );
    let main = format!("{V1}imports: [lib/defs/nodes.yaml]");
    let supplied = supply(service(main.clone()), &library).unwrap();
    assert_eq!(
        paths(&supplied),
        [
            "lib/defs/more/types.yaml",
            "lib/defs/nodes.yaml",
            "lib/run/play.yml",
            "main.yaml"
        ]
    );

    let crowded = design("shop", &[("main.yaml", main), ("lib/run/play.yml", "mine".into())]);
    assert_eq!(
        supply(crowded, &library),
        Err(SupplyError::Occupied("lib/run/play.yml".into()))
    );
    assert_eq!(
        supply(service(format!("{V1}imports: [other.yaml]")), &library),
        Err(SupplyError::Lacking)
    );
}

#[test]
fn an_import_by_url_is_supplied_too() {
    let library = design("library", &[("tosca/my types.yaml", V1.into())]);
    let supplied = supply(
        service(format!("{V1}imports: ['https://example.com/my%20types.yaml']")),
        &library,
    )
    .unwrap();
    assert_eq!(supplied.project().missing("main.yaml"), []);
}

#[test]
fn a_profile_that_is_taken_out_of_a_project_leaves_its_other_files_behind() {
    let profile = format!(
        "{V2}profile: acme\n{}",
        SCRIPTED.replace("../run/play.yml", "create.sh")
    );
    let project = design(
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
