//! Finding what a service imports, and telling the problems of the service from those of its libraries.

use indoc::{formatdoc, indoc};
use tela_core::{Edit, Project, Reach, Severity};

use crate::files::project;

fn messages(project: &Project, entry: &str) -> Vec<(Severity, String)> {
    let problems = project.analyse(entry).unwrap().problems();
    problems
        .into_iter()
        .map(|problem| (problem.severity, problem.message))
        .collect()
}

fn service(imports: &str, node: &str) -> String {
    formatdoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        imports: [{imports}]
        topology_template:
          node_templates:
            node: {node}
    "}
}

fn defining(name: &str) -> String {
    format!("tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: {{ {name}: {{}} }}\n")
}

fn imported(project: &Project, entry: &str) -> Vec<String> {
    project
        .analyse(entry)
        .unwrap()
        .files()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

const LIBRARY: &str = indoc! {"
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
fn slips_that_the_service_does_not_rely_on_are_one_warning() {
    let project = project(&[
        (
            "a.yaml",
            &service("types.yaml", "{ type: Site, properties: { port: 80 } }"),
        ),
        ("types.yaml", LIBRARY),
    ]);
    let warning = (
        Severity::Warning,
        "`types.yaml` has 4 problems that do not stop this service".to_owned(),
    );
    assert_eq!(messages(&project, "a.yaml"), [warning]);
    let problem = &project.analyse("a.yaml").unwrap().problems()[0];
    assert_eq!(
        (
            problem.region.file.as_str(),
            problem.region.start.line,
            problem.related[0].0.start.line
        ),
        ("a.yaml", 2, 5)
    );
    assert_eq!(
        messages(&project, "types.yaml")
            .iter()
            .filter(|(severity, _)| *severity == Severity::Error)
            .count(),
        4
    );
}

#[test]
fn a_slip_that_the_service_relies_on_is_its_error() {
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
        let project = project(&[("a.yaml", &service("types.yaml", node)), ("types.yaml", LIBRARY)]);
        let rest = (
            Severity::Warning,
            "`types.yaml` has 3 problems that do not stop this service".to_owned(),
        );
        assert_eq!(
            messages(&project, "a.yaml"),
            [rest, (Severity::Error, error.to_owned())],
            "{node}"
        );
    }
}

#[test]
fn a_library_that_cannot_be_read_is_an_error() {
    let conflicted = LIBRARY.replace("  Retired", "<<<<<<< HEAD\n  Retired") + "=======\n>>>>>>> other\n";
    let project = project(&[
        ("a.yaml", &service("types.yaml", "{ type: Compute }")),
        ("types.yaml", &conflicted),
    ]);
    assert_eq!(
        messages(&project, "a.yaml"),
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
    let analysis = project(&[("a.yaml", text)]).analyse("a.yaml").unwrap();
    let problems = analysis.problems();
    let places = |index: usize| Vec::from_iter(problems[index].repeats.iter().map(|region| region.start.line));
    assert_eq!(
        (problems.len(), places(0), places(1), places(2)),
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
fn each_url_gets_the_file_that_ends_most_like_it() {
    let imports = "'https://a.example/main/pods/base.yaml', 'https://a.example/main/cloud/base.yaml?raw=1'";
    let (entry, vm, pod) = (service(imports, "{ type: Vm }"), defining("Vm"), defining("Pod"));
    let both = project(&[("a.yaml", &entry), ("cloud/base.yaml", &vm), ("pods/base.yaml", &pod)]);
    assert_eq!(imported(&both, "a.yaml"), ["pods/base.yaml", "cloud/base.yaml"]);
    let one = project(&[("a.yaml", &entry), ("cloud/base.yaml", &vm)]);
    assert_eq!(one.missing("a.yaml").len(), 1);
    let beside = service("'https://a.example/base.yaml', base.yaml", "{ type: Vm }");
    assert_eq!(
        project(&[("a.yaml", &beside), ("base.yaml", &vm)])
            .missing("a.yaml")
            .len(),
        1
    );
}

#[test]
fn a_path_is_looked_for_beside_the_file_and_then_in_the_libraries() {
    let (entry, site) = (service("profiles/web.yaml", "{ type: Site }"), defining("Site"));
    let mut project = project(&[("app/a.yaml", &entry), ("lib/profiles/web.yaml", &site)]);
    assert!(imported(&project, "app/a.yaml").is_empty());
    project.add_library("lib");
    assert_eq!(imported(&project, "app/a.yaml"), ["lib/profiles/web.yaml"]);
    assert_eq!(project.paths_to_read("app/a.yaml"), ["app/profiles/web.yaml"]);
    project.insert("app/profiles/web.yaml", site.as_str());
    assert_eq!(imported(&project, "app/a.yaml"), ["app/profiles/web.yaml"]);
}

#[test]
fn escapes_and_decomposed_accents_lead_to_the_file() {
    let site = defining("Site");
    for (written, path) in [
        ("my%20types.yaml", "my types.yaml"),
        ("100%25.yaml", "100%25.yaml"),
        ("caf\u{e9}.yaml", "cafe\u{301}.yaml"),
    ] {
        let project = project(&[("a.yaml", &service(written, "{ type: Site }")), (path, &site)]);
        assert_eq!(messages(&project, "a.yaml"), [], "{written}");
    }
}

#[test]
fn a_path_that_only_windows_would_find_gets_a_hint() {
    for written in ["Lib/Types.yaml", r"'lib\types.yaml'"] {
        let project = project(&[
            ("a.yaml", &service(written, "{ type: Site }")),
            ("lib/types.yaml", &defining("Site")),
        ]);
        let problem = project.analyse("a.yaml").unwrap().problems().remove(0);
        assert!(
            problem.help.unwrap().starts_with("did you mean `lib/types.yaml`?"),
            "{written}"
        );
    }
}

#[test]
fn a_no_break_space_is_named_where_the_yaml_is_well_formed() {
    let project = project(&[("a.yaml", &service("", "{ type: \u{a0}Compute }"))]);
    let problem = project.analyse("a.yaml").unwrap().problems().remove(0);
    assert_eq!(
        problem.help.unwrap(),
        "this has a no-break space (U+00A0); replace it with an ordinary space"
    );
}
