//! Finding what a service imports, and telling the problems of the service from those of its libraries.

use indoc::{formatdoc, indoc};
use tela_core::{Edit, MissingImport, Project, Reach, Severity};

use crate::harness::{NONE, project_of};

/// The severity and the message of each problem.
fn problems(project: &Project, entry: &str) -> Vec<(Severity, String)> {
    let problems = project.analyse(entry).unwrap().problems();
    problems
        .into_iter()
        .map(|problem| (problem.severity, problem.message))
        .collect()
}

/// A 1.3 service with some imports and one node, both in flow style.
fn one_node_service(imports: &str, node: &str) -> String {
    formatdoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [{imports}]
        topology_template:
          node_templates:
            node: {node}
    "}
}

/// A file that defines one node type.
fn file_with_node_type(name: &str) -> String {
    format!("tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: {{ {name}: {{}} }}\n")
}

/// The paths of the files that the entry file imports.
fn imported_paths(project: &Project, entry: &str) -> Vec<String> {
    project
        .analyse(entry)
        .unwrap()
        .files()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

/// A library with four mistakes: three types that do not exist, and a default of the wrong type.
const FAULTY_LIBRARY: &str = indoc! {"
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Site:
        properties:
          owner: { type: Gone, required: false }
          port: { type: integer, default: eighty }
        requirements:
          - store: { capability: AlsoGone, occurrences: [0, 1] }
      Retired: { derived_from: LongGone }
"};

#[test]
fn mistakes_in_a_library_that_the_service_does_not_rely_on_are_one_warning() {
    let project = project_of(&[
        (
            "a.yaml",
            &one_node_service("types.yaml", "{ type: Site, properties: { port: 80 } }"),
        ),
        ("types.yaml", FAULTY_LIBRARY),
    ]);
    let warning = (
        Severity::Warning,
        "`types.yaml` has 4 problems that do not stop this service".to_owned(),
    );
    assert_eq!(problems(&project, "a.yaml"), [warning]);
    let problem = &project.analyse("a.yaml").unwrap().problems()[0];
    assert_eq!(
        (
            problem.region.file.as_str(),
            problem.region.start.line,
            problem.related[0].0.start.line
        ),
        ("a.yaml", 2, 5)
    );

    // Checked by itself, the library has them as errors.
    let severities: Vec<Severity> = problems(&project, "types.yaml")
        .iter()
        .map(|(severity, _)| *severity)
        .collect();
    assert_eq!(severities, [Severity::Error; 4]);
}

#[test]
fn a_mistake_in_a_library_that_the_service_relies_on_is_an_error() {
    for (node, error) in [
        (
            "{ type: Site }",
            "`port` takes an integer, but this is the string `eighty`",
        ),
        (
            "{ type: Site, properties: { port: 80, owner: me } }",
            "there is no data type `Gone`",
        ),
        (
            "{ type: Site, properties: { port: 80 }, requirements: [store: {}] }",
            "there is no capability type `AlsoGone`",
        ),
        ("{ type: Retired }", "there is no node type `LongGone`"),
    ] {
        let project = project_of(&[
            ("a.yaml", &one_node_service("types.yaml", node)),
            ("types.yaml", FAULTY_LIBRARY),
        ]);
        let rest = (
            Severity::Warning,
            "`types.yaml` has 3 problems that do not stop this service".to_owned(),
        );
        assert_eq!(
            problems(&project, "a.yaml"),
            [rest, (Severity::Error, error.to_owned())],
            "{node}"
        );
    }
}

#[test]
fn a_library_that_cannot_be_read_is_an_error() {
    let conflicted = FAULTY_LIBRARY.replace("  Retired", "<<<<<<< HEAD\n  Retired") + "=======\n>>>>>>> other\n";
    let project = project_of(&[
        ("a.yaml", &one_node_service("types.yaml", "{ type: Compute }")),
        ("types.yaml", &conflicted),
    ]);
    assert_eq!(
        problems(&project, "a.yaml"),
        [(Severity::Error, "a merge has left a conflict here".to_owned())]
    );
}

#[test]
fn one_cause_is_one_problem_with_one_fix() {
    let text = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_0
        topology_template:
          inputs:
            a: { type: string, required: no }
            b: { type: string, required: yes }
          node_templates:
            x: { type: Comptue }
            y: { type: Comptue }
            z: { type: Databse }
    "};
    let analysis = project_of(&[("a.yaml", text)]).analyse("a.yaml").unwrap();
    let problems = analysis.problems();
    let repeated_lines = |index: usize| {
        problems[index]
            .repeats
            .iter()
            .map(|region| region.start.line)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (problems.len(), repeated_lines(0), repeated_lines(1), repeated_lines(2)),
        (3, vec![5], vec![8], vec![])
    );
    let fixed = |index: usize| {
        let change = analysis
            .edit(&Edit::Fix(problems[index].fix.clone().unwrap()), Reach::All)
            .unwrap();
        change.files[0].1.text().to_owned()
    };
    assert_eq!(
        fixed(0),
        text.replace("required: no", "required: false").replace("yes", "true")
    );
    assert_eq!(fixed(1), text.replace("Comptue", "Compute"));
}

#[test]
fn an_import_by_url_gets_the_file_whose_path_ends_most_like_it() {
    let imports = "'https://a.example/main/pods/base.yaml', 'https://a.example/main/cloud/base.yaml?raw=1'";
    let (entry, vm, pod) = (
        one_node_service(imports, "{ type: Vm }"),
        file_with_node_type("Vm"),
        file_with_node_type("Pod"),
    );
    let both = project_of(&[("a.yaml", &entry), ("cloud/base.yaml", &vm), ("pods/base.yaml", &pod)]);
    assert_eq!(imported_paths(&both, "a.yaml"), ["pods/base.yaml", "cloud/base.yaml"]);
    let only_cloud = project_of(&[("a.yaml", &entry), ("cloud/base.yaml", &vm)]);
    assert_eq!(imported_paths(&only_cloud, "a.yaml"), ["cloud/base.yaml"]);
    assert_eq!(
        only_cloud.missing_imports("a.yaml"),
        [MissingImport::Url("https://a.example/main/pods/base.yaml".into())]
    );

    // A file that is imported by its path does not also serve for a URL.
    let beside = one_node_service("'https://a.example/base.yaml', base.yaml", "{ type: Vm }");
    let project = project_of(&[("a.yaml", &beside), ("base.yaml", &vm)]);
    assert_eq!(
        project.missing_imports("a.yaml"),
        [MissingImport::Url("https://a.example/base.yaml".into())]
    );
}

#[test]
fn a_path_is_looked_for_beside_the_file_and_then_in_the_libraries() {
    let (entry, site) = (
        one_node_service("profiles/web.yaml", "{ type: Site }"),
        file_with_node_type("Site"),
    );
    let mut project = project_of(&[("app/a.yaml", &entry), ("lib/profiles/web.yaml", &site)]);
    assert_eq!(imported_paths(&project, "app/a.yaml"), NONE);
    project.add_library("lib");
    assert_eq!(imported_paths(&project, "app/a.yaml"), ["lib/profiles/web.yaml"]);
    assert_eq!(project.paths_to_read("app/a.yaml"), ["app/profiles/web.yaml"]);
    project.insert("app/profiles/web.yaml", site.as_str());
    assert_eq!(imported_paths(&project, "app/a.yaml"), ["app/profiles/web.yaml"]);
}

#[test]
fn an_import_finds_its_file_despite_percent_escapes_and_decomposed_accents() {
    let site = file_with_node_type("Site");
    for (written, path) in [
        ("my%20types.yaml", "my types.yaml"),
        ("100%25.yaml", "100%25.yaml"),
        ("caf\u{e9}.yaml", "cafe\u{301}.yaml"),
    ] {
        let project = project_of(&[("a.yaml", &one_node_service(written, "{ type: Site }")), (path, &site)]);
        assert_eq!(problems(&project, "a.yaml"), [], "{written}");
    }
}

#[test]
fn a_path_that_only_windows_would_find_gets_a_hint() {
    for written in ["Lib/Types.yaml", r"'lib\types.yaml'"] {
        let project = project_of(&[
            ("a.yaml", &one_node_service(written, "{ type: Site }")),
            ("lib/types.yaml", &file_with_node_type("Site")),
        ]);
        let problem = project.analyse("a.yaml").unwrap().problems().remove(0);
        assert!(
            problem.help.unwrap().starts_with("did you mean `lib/types.yaml`?"),
            "{written}"
        );
    }
}

#[test]
fn the_help_points_out_a_no_break_space_in_a_name() {
    let project = project_of(&[("a.yaml", &one_node_service("", "{ type: \u{a0}Compute }"))]);
    let problem = project.analyse("a.yaml").unwrap().problems().remove(0);
    assert_eq!(
        problem.help.unwrap(),
        "this has a no-break space (U+00A0); replace it with an ordinary space"
    );
}
