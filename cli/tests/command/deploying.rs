//! `tela export --to 1.3` and `--target`. The ignored tests run xOpera from the folder `TELA_XOPERA`, and tosca-parser.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Stdio;
use std::{env, fs};

use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{ScratchFolder, assert_contains};

/// A scratch folder with a starter in its subfolder `project`.
fn starter(name: &str) -> ScratchFolder {
    let folder = ScratchFolder::new(&[]);
    let source = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../public/starters")
        .join(name);
    folder.run("cp", &["-R", source.to_str().unwrap(), "project"]);
    folder
}

#[track_caller]
fn opera(folder: &ScratchFolder, arguments: &str) {
    let tools = env::var("TELA_XOPERA").unwrap();
    let mut command = folder.command(format!("{tools}/opera"));
    command
        .args(arguments.split(' '))
        .env("PATH", format!("{tools}:{}", env::var("PATH").unwrap()));
    let output = command.stdin(Stdio::null()).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
}

fn fetch(port: u16) -> std::io::Result<String> {
    let mut connection = TcpStream::connect(("127.0.0.1", port))?;
    connection.write_all(b"GET / HTTP/1.0\r\n\r\n")?;
    let mut response = String::new();
    connection.read_to_string(&mut response)?;
    Ok(response)
}

#[test]
#[ignore = "needs TELA_XOPERA"]
fn the_local_starter_serves_its_page_after_a_rename_an_upgrade_and_an_export() {
    let folder = starter("local-page");
    folder.tela("rename project node server httpd").succeeds();
    folder.write("project/tela.yaml", "tela: 1\n");
    folder.tela("upgrade --write project").succeeds();
    assert_contains(&folder.read("project/service.yaml"), &["tosca_2_0"]);
    folder.tela("export project --to 1.3 -o page.csar").succeeds();

    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    folder.write("inputs.yaml", format!("port: {port}\ngreeting: Fish & chips\n"));
    opera(&folder, "deploy page.csar --inputs inputs.yaml");
    let page = fetch(port);
    opera(&folder, "undeploy");
    assert_contains(&page.unwrap(), &["<h1>Fish &amp; chips</h1>"]);
    assert!(fetch(port).is_err());
}

#[test]
#[ignore = "needs TELA_XOPERA"]
fn both_tools_read_the_export_of_each_starter() {
    for (name, entry) in [
        ("shop-2.0", "shop.yaml"),
        ("abstract", "portal.yaml"),
        ("queue", "jobs.yaml"),
        ("local-page", "service.yaml"),
    ] {
        let folder = starter(name);
        folder
            .tela(&format!("export project/{entry} --to 1.3 -o out.csar"))
            .succeeds();
        folder.run("python3", &["-m", "zipfile", "--extract", "out.csar", "out"]);
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../core/tests/tools/verdicts.py");
        let python = format!("{}/python", env::var("TELA_XOPERA").unwrap());
        assert_eq!(
            folder.run(&python, &[script.to_str().unwrap(), "xopera", &format!("out/{entry}")]),
            ["accepted"],
            "{name}"
        );
        folder.run("tosca-parser", &["--template-file", "out.csar"]);
    }
}

#[test]
#[ignore = "needs TELA_XOPERA"]
fn xopera_deploys_a_node_whose_host_is_no_machine() {
    let service = "\
tosca_definitions_version: tosca_2_0
imports: [profile: 'org.oasis-open.simple:2.0']
service_template:
  inputs:
    log: { type: string }
  node_templates:
    vm: { type: Compute, attributes: { private_address: 10.0.0.7, public_address: localhost } }
    dbms: { type: DBMS, requirements: [host: vm] }
    db: { type: Database, properties: { name: orders, port: 5432 }, requirements: [host: dbms] }
    web: { type: WebServer, requirements: [host: vm] }
    app:
      type: WebApplication
      properties: { context_root: / }
      requirements: [host: web, dependency: db]
      interfaces:
        Standard:
          operations:
            start:
              implementation: start.yaml
              inputs:
                log: { $get_input: log }
                database: { $get_property: [SELF, RELATIONSHIP, dependency, TARGET, name] }
                address: { $get_attribute: [SELF, RELATIONSHIP, host, TARGET, RELATIONSHIP, host, TARGET, private_address] }
";
    let playbook = "- hosts: all\n  gather_facts: false\n  tasks: [copy: { dest: '{{ log }}', content: '{{ database }} {{ address }}' }]\n";
    let folder = ScratchFolder::new(&[("main.yaml", service), ("start.yaml", playbook)]);
    folder.tela("export main.yaml --to 1.3 -o out.csar").succeeds();
    folder.write("inputs.yaml", format!("log: {}\n", folder.path("log.txt").display()));
    opera(&folder, "deploy out.csar --inputs inputs.yaml");
    assert_eq!(folder.read("log.txt"), "orders 10.0.0.7");
    opera(&folder, "undeploy");
}

const REFUSED_BY_XOPERA: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }  # small
    job:
      type: tosca.nodes.Root
      interfaces:
        Standard:
          # Runs once.
          create:
            implementation: create.yaml
            inputs: { size: 2 }
";

#[test]
fn a_target_adds_its_refusals_and_fix_removes_them() {
    let folder = ScratchFolder::new(&[("main.yaml", REFUSED_BY_XOPERA), ("create.yaml", "- hosts: all\n")]);
    folder.tela("check main.yaml").succeeds();
    let printed = folder
        .tela("check main.yaml --target xopera")
        .exits_with(InputHasErrors);
    assert_contains(
        &printed,
        &["error[target]: xOpera only takes the inputs that a type declares"],
    );

    folder.tela("fix --unsafe main.yaml --target xopera").succeeds();
    folder.tela("check main.yaml --target xopera").succeeds();
    assert_contains(
        &folder.read("main.yaml"),
        &["tosca.nodes.Compute }  # small", "# Runs once.", "type: job_type"],
    );
}

#[test]
fn a_playbook_that_is_not_yaml_is_an_error() {
    let folder = ScratchFolder::new(&[("main.yaml", REFUSED_BY_XOPERA), ("create.yaml", "- hosts: [all\n")]);
    assert_contains(
        &folder.tela("check main.yaml").exits_with(InputHasErrors),
        &["error[playbook-syntax]"],
    );
}

#[test]
fn a_csar_has_only_what_the_service_names() {
    let folder = starter("queue");
    folder.write("project/notes.txt", "private");
    folder.tela("export project --to 1.3 -o out.tar").succeeds();
    assert_eq!(
        folder.run("tar", &["--list", "--file", "out.tar"]),
        [
            "TOSCA-Metadata/TOSCA.meta",
            "jobs.yaml",
            "scripts/install.sh",
            "scripts/start-queue.sh"
        ]
    );
}

#[test]
fn an_export_overwrites_neither_its_source_nor_a_file_of_inputs() {
    let folder = starter("local-page");
    folder.write("inputs.yaml", "port: 1\n");
    let before = folder.read("project/service.yaml");
    for flags in [
        "-o project/service.yaml",
        "-o project/playbooks/write-page.yaml",
        "-o out.yaml --write-inputs inputs.yaml",
    ] {
        folder
            .tela(&format!("export project --to 1.3 {flags}"))
            .exits_with(CannotRun);
    }
    assert_eq!(
        (folder.read("project/service.yaml"), folder.read("inputs.yaml")),
        (before, "port: 1\n".to_owned())
    );
    assert!(!fs::exists(folder.path("out.yaml")).unwrap());
}

#[test]
fn a_2_0_archive_can_have_the_profile_that_it_imports() {
    for (name, profile) in [("shop-2.0", "org.oasis-open.simple"), ("compose", "tela.compose")] {
        let folder = starter(name);
        folder.tela("pack project -o out.csar --bundle-profiles").succeeds();
        folder.run("python3", &["-m", "zipfile", "--extract", "out.csar", "out"]);
        let bundled = folder.run("sh", &["-c", "cat out/profiles/*.yaml"]).join("\n");
        assert_contains(&bundled, &[&format!("profile: {profile}:"), "node_types:"]);
        folder.tela("check out").succeeds();
        assert!(
            !folder
                .tela("pack out -o again.csar --bundle-profiles")
                .succeeds()
                .contains("added")
        );
    }
}

#[test]
fn an_exported_archive_has_the_binary_artifacts() {
    let service = "tosca_definitions_version: tosca_2_0
imports: [profile: 'org.oasis-open.simple:2.0']
service_template:
  node_templates:
    vm: { type: Compute, artifacts: { disk: { type: File, file: images/disk.img } } }
";
    let folder = ScratchFolder::new(&[("project/service.yaml", service)]);
    folder.write("project/images/disk.img", [0, 159, 146, 150]);
    folder.tela("export project --to 1.3 -o out.csar").succeeds();
    folder.run("python3", &["-m", "zipfile", "--extract", "out.csar", "out"]);
    assert_eq!(
        fs::read(folder.path("out/images/disk.img")).unwrap(),
        [0, 159, 146, 150]
    );
}
