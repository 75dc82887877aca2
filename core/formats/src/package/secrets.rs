//! Finds literal values that look like passwords, so that their owner can check them before sharing a design.
//!
//! It searches the tree of a YAML or JSON file for keys such as `db_password`, and each line of any file for assignments
//! such as `TOKEN=abc`, for passwords in URLs and for private keys.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use tela_text::{FileId, path};
use tela_yaml::{Node, ScalarKind};

use super::private_keys::is_private_key;

/// How the name of a secret ends, without any `_`, `-` or `.` between its words.
const SECRET_ENDINGS: [&str; 15] = [
    "accesskey",
    "apikey",
    "authkey",
    "credential",
    "credentials",
    "encryptionkey",
    "passphrase",
    "passwd",
    "password",
    "passwords",
    "presharedkey",
    "privatekey",
    "secret",
    "secretkey",
    "token",
];
/// Endings that count only as a whole word, so that `db_pass` is a secret and `bypass` is not.
const SECRET_WORDS: [&str; 4] = ["pass", "psk", "pw", "pwd"];
/// Under these keynames, a value is the name of a node, a type or a file, as in `requirements: [secret: vault]`.
const KEYNAMES_OF_NAMES: [&str; 4] = ["artifacts", "capabilities", "operations", "requirements"];

/// A place that may give a secret away. It does not repeat the value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PossibleSecret {
    /// The path of the file, or for a trial value that of its service.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// Why the place looks like a secret.
    pub kind: SecretKind,
    /// Whether the line is in the trial values of the service, as opposed to the text of the file.
    pub is_trial_value: bool,
}

/// Why something looks like a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SecretKind {
    /// It is the literal value of something with this name.
    Named(String),
    /// It is the password in a URL.
    InUrl,
    /// It is a private key.
    PrivateKey,
}

impl fmt::Display for SecretKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => write!(formatter, "the value of `{name}`"),
            Self::InUrl => formatter.write_str("a password in a URL"),
            Self::PrivateKey => formatter.write_str("a private key"),
        }
    }
}

/// The possible secrets in a file, at most one for each line.
pub(super) fn find_secrets(file: &str, text: &str) -> Vec<PossibleSecret> {
    let is_structured = path::is_yaml(file) || path::has_extension(file, &["json"]);
    let tree = if is_structured {
        tela_yaml::parse(FileId(0), text).ok()
    } else {
        None
    };
    let mut names_by_offset = BTreeMap::new();
    if let Some(tree) = &tree {
        find_in_tree(&tree.root, "", &mut names_by_offset);
    }

    let secret = |line: usize, kind: SecretKind| PossibleSecret {
        file: file.to_owned(),
        line,
        kind,
        is_trial_value: false,
    };
    let mut secrets = Vec::new();
    let mut line_start = 0;
    for (line_number, line) in (1..).zip(text.split_inclusive('\n')) {
        let line_end = line_start + line.len();
        let in_tree = names_by_offset.range(line_start..line_end).next();
        // The tree covers `name: value`, but it has neither the comments nor the assignments in the scripts in its strings.
        let is_covered_by_tree = tree.is_some() && !line.trim_start().starts_with('#');
        let separators: &[char] = if is_covered_by_tree { &['='] } else { &['=', ':'] };

        let kind = match in_tree {
            Some((_, name)) => Some(SecretKind::Named(name.clone())),
            None => find_in_line(line, separators),
        };
        secrets.extend(kind.map(|kind| secret(line_number, kind)));
        line_start = line_end;
    }

    if secrets.is_empty() && is_private_key(file, text.as_bytes()) {
        secrets.push(secret(1, SecretKind::PrivateKey));
    }
    secrets
}

/// Adds the offset of each secret value inside `node` to `found`, with its name. `node` is written under `parent_key`.
fn find_in_tree(node: &Node, parent_key: &str, found: &mut BTreeMap<usize, String>) {
    // A list of environment variables has `name` and `value` side by side.
    if let Some((name, value)) = node.get("name").and_then(Node::text).zip(node.get("value"))
        && is_secret_name(name)
        && is_literal(value)
    {
        found.insert(value.span().start(), name.to_owned());
    }

    for entry in node.entries() {
        let name = entry.key.text().unwrap_or_default();
        let value = &entry.value;
        // Some dialects mark the definition of a secret with `password: true`.
        let is_marked = value.get("password").and_then(Node::boolean) == Some(true);
        if is_marked || (is_secret_name(name) && !KEYNAMES_OF_NAMES.contains(&parent_key)) {
            let candidates = [Some(value), value.get("default"), value.get("value")];
            for literal in candidates
                .into_iter()
                .flatten()
                .filter(|candidate| is_literal(candidate))
            {
                found.insert(literal.span().start(), name.to_owned());
            }
        }
        find_in_tree(value, name, found);
    }

    for item in node.items() {
        find_in_tree(item, parent_key, found);
    }
}

/// Searches one line as plain text. `separators` are the characters that may assign a value to a name.
fn find_in_line(line: &str, separators: &[char]) -> Option<SecretKind> {
    if line.contains("-----BEGIN ") && line.contains("PRIVATE KEY") {
        return Some(SecretKind::PrivateKey);
    }
    if line.split("://").skip(1).any(has_password_before_host) {
        return Some(SecretKind::InUrl);
    }
    let mut offsets = line.match_indices(separators).map(|(offset, _)| offset);
    let name = offsets.find_map(|offset| assigned_secret_name(&line[..offset], &line[offset + 1..]))?;
    Some(SecretKind::Named(name.to_owned()))
}

/// Whether the text after the `://` of a URL starts like `user:password@host`.
fn has_password_before_host(after_scheme: &str) -> bool {
    let authority = after_scheme.split(['/', ' ', '"', '\'']).next().unwrap_or_default();
    let user_and_password = authority
        .rsplit_once('@')
        .and_then(|(user_info, _)| user_info.split_once(':'));
    user_and_password.is_some_and(|(_, password)| is_literal_text(password))
}

/// The name in an assignment such as `--password=abc`, if that is the name of a secret and the value is a literal. The
/// arguments are the text before and after the separator.
fn assigned_secret_name<'a>(before: &'a str, after: &str) -> Option<&'a str> {
    let is_name_character = |character: char| character.is_ascii_alphanumeric() || "_-.".contains(character);
    let before = before.trim_end_matches([' ', '"', '\'']);
    let name_start = before.trim_end_matches(is_name_character).len();
    let name = before[name_start..].trim_start_matches('-');
    if !is_secret_name(name) {
        return None;
    }

    let after = after.trim_start_matches([' ', '"', '\'']);
    let value = after.split([' ', '"', '\'', '\r', '\n']).next().unwrap_or_default();
    // A comparison, a collection, a call and a lookup are code, not literals.
    let is_code = value.starts_with(['=', '{']) || value.contains(['(', '[']);
    (is_literal_text(value) && !is_code).then_some(name)
}

/// Whether a text has a private key, a password in a URL, or a secret that is assigned to a name.
pub fn has_secret(text: &str) -> bool {
    text.lines().any(|line| find_in_line(line, &['=', ':']).is_some())
}

/// Whether a key such as `db_password` says that its value is a secret.
pub fn is_secret_name(name: &str) -> bool {
    let lower_case = name.to_ascii_lowercase();
    let last_word = lower_case.rsplit(['_', '-', '.']).next().unwrap_or_default();
    let joined_words = lower_case.replace(['_', '-', '.'], "");
    let has_secret_ending = SECRET_WORDS.contains(&last_word)
        || name.ends_with("Pass")
        || SECRET_ENDINGS.iter().any(|ending| joined_words.ends_with(ending));

    // The argument of a function such as `get_secret` only says where the secret is.
    let is_function = lower_case.trim_start_matches('$').starts_with("get_");
    has_secret_ending && !is_function
}

/// Whether a node is a string or a number that gives a value away.
fn is_literal(value: &Node) -> bool {
    !value.is(ScalarKind::Boolean) && value.text().is_some_and(is_literal_text)
}

/// Whether a text gives a value away. A variable such as `$TOKEN`, a template such as `{{ token }}` and a placeholder such
/// as `<token>` do not.
fn is_literal_text(text: &str) -> bool {
    let is_identifier = |name: &str| {
        name.chars()
            .all(|character| character.is_ascii_alphanumeric() || character == '_')
    };
    let is_variable = text
        .strip_prefix('$')
        .is_some_and(|rest| rest.starts_with(['{', '(']) || is_identifier(rest));
    let is_placeholder = text.contains("{{") || (text.starts_with('<') && text.ends_with('>'));
    !text.trim().is_empty() && !is_variable && !is_placeholder
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// Checks that secrets are found on exactly the lines that contain the word `fake`.
    #[track_caller]
    fn assert_found(file: &str, text: &str) {
        let marked_lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("fake"));
        let expected: Vec<usize> = marked_lines.map(|(number, _)| number).collect();
        let found: Vec<usize> = find_secrets(file, text).iter().map(|secret| secret.line).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn literals_are_found_and_definitions_and_functions_are_not() {
        assert_found(
            "main.yaml",
            indoc! {"
                # old password: fake
                inputs:
                  db_password:
                    type: string
                    description: The password of the database
                    default: fake
                  admin_password: { type: string, default: '' }
                  pin: { type: string, password: true, default: fake }
                node_templates:
                  db:
                    properties:
                      root_password: fake
                      password: { get_input: db_password }
                      adminPassword: $fake!
                      api-key: fake
                      secret: { get_secret: /vault/db }
                      credential: { user: me, token_type: password, token: fake }
                      password_length: 12
                      use_password: true
                      bypass: cache
                      template_password: '{{ vault_password }}'
                      url: postgres://me:fake@db/shop
                      other_url: postgres://me:${PASSWORD}@db:5432/shop
                      env: [{ name: DB_PASS, value: fake }]
                      script: |
                        export DB_PASSWORD=fake
                        export API_TOKEN=$TOKEN
                      key: |
                        -----BEGIN PRIVATE KEY----- fake
                    requirements:
                      - secret: vault
            "},
        );
    }

    #[test]
    fn other_texts_are_read_by_lines() {
        assert_found(
            "run.sh",
            indoc! {r#"
                mysql --password=fake
                AWS_SECRET_ACCESS_KEY = "fake"
                PASSWORD="$1"
                token = os.environ["TOKEN"]
                if [ password == x ]
                é password: fake
            "#},
        );
        assert_found("broken.yaml", "a: [\npassword: fake\n");
    }
}
