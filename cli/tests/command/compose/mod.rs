//! `tela import` and `tela export --to compose`. In the ignored tests, `docker-compose` says what a file means.

use std::{env, fs};

use serde_json::{Value, json};

use crate::scratch_folder::Status::{CannotRun, InputHasErrors};
use crate::scratch_folder::{ScratchFolder, assert_contains};

const AWKWARD: &str = include_str!("awkward.yaml");

/// Imports a Compose file into the subfolder `project`.
#[track_caller]
fn imported(compose: &str) -> ScratchFolder {
    let folder = ScratchFolder::new(&[("compose.yaml", compose), ("web.env", "")]);
    folder.tela("import compose.yaml -o project").succeeds();
    folder
}

#[track_caller]
fn config(folder: &ScratchFolder, file: &str) -> Value {
    let arguments = [
        "--file",
        file,
        "--profile",
        "*",
        "config",
        "--no-interpolate",
        "--format",
        "json",
    ];
    serde_json::from_str(&folder.run("docker-compose", &arguments).join("\n")).unwrap()
}

#[track_caller]
fn config_of_export(folder: &ScratchFolder) -> Value {
    folder.tela("export project --to compose -o exported.yaml").succeeds();
    config(folder, "exported.yaml")
}

#[track_caller]
fn assert_comments_are_kept(before: &str, after: &str) {
    let comments = before.lines().filter_map(|line| Some(&line[line.find("# ")?..]));
    assert_contains(after, &comments.map(str::trim_end).collect::<Vec<_>>());
}

/// Checks that a file comes back the same, and then with just the changes of a rename and of a new dependency.
#[track_caller]
fn assert_round_trip(compose: &str) {
    let folder = imported(compose);
    let mut expected = config(&folder, "compose.yaml");
    assert_eq!(config_of_export(&folder), expected);
    assert_comments_are_kept(compose, &folder.read("project/service.yaml"));
    assert_comments_are_kept(compose, &folder.read("exported.yaml"));

    let services = expected["services"].as_object_mut().unwrap();
    let names: Vec<String> = services.keys().cloned().collect();
    for name in &names {
        folder
            .tela(&format!("rename project node {name} new-{name}"))
            .succeeds();
        let service = services.remove(name).unwrap();
        services.insert(format!("new-{name}"), service);
    }
    for service in services.values_mut() {
        rename_references(service);
    }
    assert_eq!(config_of_export(&folder), expected);

    let added = format!(
        "  node_templates:\n    added:\n      type: compose:Service\n      properties: {{ image: alpine, other_keys: {{ network_mode: none }} }}\n      requirements: [depends_on: new-{}]\n",
        names.last().unwrap()
    );
    folder.write(
        "project/service.yaml",
        folder
            .read("project/service.yaml")
            .replace("  node_templates:\n", &added),
    );
    expected["services"]["added"] = json!({
        "image": "alpine",
        "network_mode": "none",
        "depends_on": { format!("new-{}", names.last().unwrap()): { "condition": "service_started", "required": true } },
    });
    assert_eq!(config_of_export(&folder), expected);
}

/// Puts `new-` before each name of a service in what `docker-compose config` prints for one service.
fn rename_references(service: &mut Value) {
    for (key, value) in service.as_object_mut().unwrap() {
        match (key.as_str(), value) {
            ("depends_on", Value::Object(targets)) => {
                *targets = targets
                    .iter()
                    .map(|(name, value)| (format!("new-{name}"), value.clone()))
                    .collect();
            }
            ("links" | "volumes_from", Value::Array(items)) => {
                for item in items
                    .iter_mut()
                    .filter(|item| !item.as_str().unwrap().starts_with("container:"))
                {
                    *item = json!(format!("new-{}", item.as_str().unwrap()));
                }
            }
            ("network_mode", Value::String(mode)) => *mode = mode.replace("service:", "service:new-"),
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs docker-compose"]
fn reads_every_notation_as_before() {
    assert_round_trip(AWKWARD);
    assert_round_trip(&format!("\u{FEFF}{}", AWKWARD.replace('\n', "\r\n")));
}

#[test]
#[ignore = "needs docker-compose"]
fn reads_what_an_included_file_declares() {
    let folder =
        imported("include: [base.yaml]\nservices:\n  web: { image: a, depends_on: [db], volumes: ['data:/data'] }\n");
    folder.write("base.yaml", "services: { db: { image: b } }\nvolumes: { data: }\n");
    assert_eq!(config_of_export(&folder), config(&folder, "compose.yaml"));
}

#[test]
#[ignore = "needs docker-compose"]
fn reads_the_starter_with_its_values_filled_in() {
    let starter = include_str!("../../../../public/starters/compose/blog.yaml");
    let folder = ScratchFolder::new(&[("blog.yaml", starter), (".env", "DB_PASSWORD=opensesame\n")]);
    folder.tela("export blog.yaml --to compose -o compose.yaml").succeeds();

    let config = folder.run("docker-compose", &["config", "--format", "json"]).join("\n");
    let blog = &serde_json::from_str::<Value>(&config).unwrap()["services"]["blog"];
    assert_eq!(blog["environment"]["WORDPRESS_DB_PASSWORD"], "opensesame");
    assert_eq!(blog["environment"]["WORDPRESS_DB_NAME"], "blog");
    assert_eq!(blog["ports"][0]["published"], "8080");
    assert_eq!(blog["volumes"][0]["source"], "uploads");
    assert_eq!(blog["depends_on"]["db"]["condition"], "service_healthy");
}

#[test]
#[ignore = "needs docker-compose and TELA_CORPUS"]
fn each_file_of_the_corpus_comes_back_the_same() {
    let folders = fs::read_dir(format!("{}/compose", env::var("TELA_CORPUS").unwrap())).unwrap();
    let files: Vec<String> = folders
        .filter_map(|folder| fs::read_to_string(folder.unwrap().path().join("compose.yaml")).ok())
        .collect();
    assert!(!files.is_empty());
    for file in files {
        assert_round_trip(&file);
        assert_contains(&imported(&file).tela("check project").succeeds(), &["No problems"]);
    }
}

#[test]
fn an_import_overwrites_nothing_and_names_the_line_of_a_mistake() {
    let folder = imported("services:\n  web: { image: nginx }\n");
    assert_contains(
        &folder.tela("import compose.yaml -o project").exits_with(CannotRun),
        &["is there already"],
    );

    folder.write("compose.yaml", "services:\n  web:\n    image: nginx:${TAG\n");
    let printed = folder.tela("import compose.yaml -o other").exits_with(InputHasErrors);
    assert_contains(&printed, &["compose.yaml:3:12: this has a malformed variable"]);
    assert!(!folder.path("other").exists());
}

#[test]
fn an_export_names_each_node_that_compose_cannot_express() {
    let folder = ScratchFolder::new(&[(
        "shop.yaml",
        include_str!("../../../../public/starters/shop-2.0/shop.yaml"),
    )]);
    let printed = folder
        .tela("export shop.yaml --to compose -o compose.yaml")
        .exits_with(InputHasErrors);
    assert_contains(
        &printed,
        &["cannot be exported: its type `Compute` is not one of the profile for Compose"],
    );
    assert!(!folder.path("compose.yaml").exists());
}
