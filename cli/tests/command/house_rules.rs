//! House rules in `tela check`.

use serde_json::json;

use crate::scratch_folder::Status::InputHasErrors;
use crate::scratch_folder::{ScratchFolder, assert_contains};

const SETTINGS: &str = "\
tela: 1
house_rules:
  backed-up: { for: tosca.nodes.DBMS, has_policy: Backup, message: every database needs a backup }
  no-passwords: { for: tosca.nodes.DBMS, not_literal: [root_password] }
  high-ports:
    for: tosca.nodes.DBMS
    holds: { $greater_than: [{ $get_property: [SELF, port] }, 1023] }
rules:
  high-ports: warning
";

const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm: { type: Compute }
    db:
      type: DBMS
      properties:
        root_password: hunter2
        port: 80
      requirements: [host: vm]
";

#[test]
fn house_rules_are_reported_under_their_own_ids() {
    let folder = ScratchFolder::new(&[("tela.yaml", SETTINGS), ("shop/main.yaml", SERVICE)]);
    for path in [".", "shop/main.yaml"] {
        let result = folder.tela(&format!("check {path} --format json")).json(InputHasErrors);
        let rows = result["diagnostics"].as_array().unwrap().iter();
        let found = Vec::from_iter(rows.map(|row| json!([row["rule"], row["severity"], row["line"]])));
        assert_eq!(
            json!(found),
            json!([
                ["backed-up", "error", 5],
                ["no-passwords", "error", 8],
                ["high-ports", "warning", 9]
            ])
        );
        assert!(!result.to_string().contains("hunter2"));
    }
    let log = folder.tela("check . --format sarif").json(InputHasErrors);
    assert_eq!(log["runs"][0]["tool"]["driver"]["rules"][0]["id"], "backed-up");
}

#[test]
fn the_summary_says_how_much_comments_excuse() {
    let service = SERVICE.replace("db:", "db:  # tela: allow backed-up, no-passwords, high-ports");
    let folder = ScratchFolder::new(&[("tela.yaml", SETTINGS), ("main.yaml", &service)]);
    assert_contains(
        &folder.tela("check --strict main.yaml").succeeds(),
        &["Comments excuse 3 problems.\nNo problems."],
    );
}
