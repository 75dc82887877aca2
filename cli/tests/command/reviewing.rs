//! What Tela gives to code review and to a shell: SARIF, annotations, a comment, a hook and completions.

use std::env;
use std::path::Path;

use serde_json::json;

use crate::scratch_folder::Status::InputHasErrors;
use crate::scratch_folder::{ScratchFolder, assert_contains, tela_path};

/// A service with one unknown type, whose name needs escaping in every format.
const FAULTY: &str = r#"tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    é😀: { type: "{0} [a](1) 5%\n::stop" }
"#;

const SHOP: &str = "tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    far: { type: Compute }
    dbms: { type: DBMS, properties: { port: 5432 }, requirements: [host: vm] }
    cron: { type: SoftwareComponent, requirements: [host: vm] }
    web:
      type: WebServer
      requirements: [host: vm, dependency: dbms]
      interfaces:
        Standard:
          operations:
            configure: { implementation: web.sh, inputs: { PORT: { get_property: [dbms, port] } } }
";

#[test]
#[ignore = "needs TELA_SARIF_SCHEMA and check-jsonschema"]
fn sarif_is_valid_and_escapes_names() {
    let folder = ScratchFolder::new(&[("shop/a b#1.yaml", FAULTY), ("clean.yaml", SHOP), ("web.sh", "")]);
    folder.write("shop/binary.yaml", b"tosca_definitions_version: \xFF");
    let log = folder.tela("check shop --format sarif").json(InputHasErrors);
    folder.write("faulty.sarif", log.to_string());
    folder.write("clean.sarif", folder.tela("check clean.yaml --format sarif").succeeds());
    let schema = env::var("TELA_SARIF_SCHEMA").unwrap();
    folder.run(
        "check-jsonschema",
        &[
            "--regex-variant",
            "python",
            "--schemafile",
            &schema,
            "faulty.sarif",
            "clean.sarif",
        ],
    );

    let results = log["runs"][0]["results"].as_array().unwrap();
    let result = results
        .iter()
        .find(|result| result["ruleId"] == "unknown-type")
        .unwrap();
    assert_contains(result["message"]["text"].as_str().unwrap(), &[r"{{0}} \[a\](1) 5%"]);
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "shop/a%20b%231.yaml" },
            "region": { "startLine": 4, "startColumn": 17, "endLine": 4, "endColumn": 40 },
        })
    );
    assert_contains(&log["runs"][0]["invocations"].to_string(), &["Checked 1 service"]);
}

#[test]
fn an_annotation_is_one_line_whatever_the_names_have() {
    let folder = ScratchFolder::new(&[("a,b:c.yaml", FAULTY)]);
    assert_eq!(
        folder.tela("check . --format github").exits_with(InputHasErrors),
        "::error file=a%2Cb%3Ac.yaml,line=4,col=17,endColumn=39,title=unknown-type::there is no node type `{0} [a](1) 5%25%0A::stop`
::notice::Checked 1 service.
1 error, 0 warnings.
"
    );
}

#[test]
fn a_comment_has_the_changes_their_picture_and_what_restarts() {
    let changed = SHOP
        .replace("5432", "5433")
        .replace("    cron: { type: SoftwareComponent, requirements: [host: vm] }\n", "");
    let folder = ScratchFolder::new(&[
        ("old/shop.yaml", SHOP),
        ("old/web.sh", ""),
        ("new/shop.yaml", &changed),
        ("new/web.sh", ""),
    ]);
    let comment = folder.tela("diff old new --format markdown").succeeds();
    assert_contains(
        &comment,
        &[
            "  - **changed** node `dbms`\n    - `port`: `5432` → `5433`\n",
            "  - **removed** node `cron`\n",
            "```mermaid\nflowchart TB\n",
            "(\"vm<br>Compute\")",
            "(\"cron<br>removed SoftwareComponent\")",
            "- Restart `dbms`\n",
            "- Remove `cron`\n",
        ],
    );
    assert!(comment.contains(" `web`") && !comment.contains("far"), "{comment}");
    assert_eq!(
        folder.tela("diff old old --format markdown").succeeds(),
        "No differences.\n"
    );
}

#[test]
fn a_changed_script_restarts_its_node_and_stays_text() {
    let folder = ScratchFolder::new(&[
        ("old/shop.yaml", SHOP),
        ("old/web.sh", "a\n"),
        ("new/shop.yaml", SHOP),
        ("new/web.sh", "`id` @all\n"),
    ]);
    let comment = folder.tela("diff old new --format markdown").succeeds();
    assert_contains(
        &comment,
        &[
            "`a` → `` `id` @all ``\n",
            "web<br>changed WebServer",
            "would do\n\n- Restart `web`\n",
        ],
    );
}

#[test]
fn a_comment_on_a_large_change_fits_and_says_what_it_leaves_out() {
    let added: String = (0..3000)
        .map(|number| format!("    added_{number}: {{ type: Compute }}\n"))
        .collect();
    let folder = ScratchFolder::new(&[("old.yaml", SHOP), ("new.yaml", &format!("{SHOP}{added}"))]);
    let comment = folder.tela("diff old.yaml new.yaml --format markdown").succeeds();
    assert!(comment.len() < 65_536);
    assert_contains(
        &comment,
        &["3000 differences", "more lines, for which a comment has no room"],
    );
}

#[test]
#[ignore = "needs pre-commit"]
fn the_hook_passes_a_sound_service_and_stops_a_faulty_one() {
    let hooks = include_str!("../../../.pre-commit-hooks.yaml");
    let folder = ScratchFolder::new(&[("hooks/.pre-commit-hooks.yaml", hooks), ("work/shop.yaml", SHOP)]);
    let commit = "git init -q && git add . && git -c user.name=test -c user.email=test@example.org commit -qm start";
    folder.run(
        "sh",
        &["-c", &format!("cd hooks && {commit} && cd ../work && {commit}")],
    );

    let path = format!(
        "{}:{}",
        Path::new(tela_path()).parent().unwrap().display(),
        env::var("PATH").unwrap()
    );
    let try_hook = || {
        let mut command = folder.command("pre-commit");
        command
            .args(["try-repo", "../hooks", "--all-files"])
            .current_dir(folder.path("work"));
        command
            .env("PATH", &path)
            .env("PRE_COMMIT_HOME", folder.path("cache"))
            .output()
            .unwrap()
    };
    let passed = try_hook();
    assert_contains(&String::from_utf8_lossy(&passed.stdout), &["Passed"]);

    folder.write("work/shop.yaml", FAULTY);
    let failed = try_hook();
    assert!(!failed.status.success());
    assert_contains(&String::from_utf8_lossy(&failed.stdout), &["unknown-type"]);
}

#[test]
fn bash_completes_the_values_of_a_flag() {
    let folder = ScratchFolder::new(&[]);
    folder.write("tela.bash", folder.tela("completions bash").succeeds());
    let script = "source tela.bash; COMP_WORDS=(tela check --format s); COMP_CWORD=3; _tela tela s --format; echo ${COMPREPLY[*]}";
    assert_eq!(folder.run("bash", &["-c", script]), ["sarif"]);
}
