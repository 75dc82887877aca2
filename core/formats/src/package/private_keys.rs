//! Recognises a private key by its name or by its content, so that it is not packed or shared by accident.

use tela_text::path;
use tela_tosca::project::looks_like_tosca;

use super::{Package, lossy_text};

const SSH_KEY_NAMES: [&str; 6] = [
    "id_dsa",
    "id_ecdsa",
    "id_ecdsa_sk",
    "id_ed25519",
    "id_ed25519_sk",
    "id_rsa",
];
const KEY_STORE_EXTENSIONS: [&str; 5] = ["jks", "keystore", "p12", "pfx", "ppk"];
/// How the first line of a key ends, in PEM, OpenSSH, OpenPGP and SSH2.
const HEADER_ENDINGS: [&str; 3] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PRIVATE KEY ----"];
/// How the line starts that has a key or comes before one, in the files of PuTTY, age, Kubernetes and OpenVPN.
const LINE_STARTS: [&str; 4] = [
    "PuTTY-User-Key-File-",
    "AGE-SECRET-KEY-1",
    "client-key-data: ",
    "-----BEGIN OpenVPN Static key",
];

/// Whether a file is a private key or contains one. A TOSCA file that contains one does not count, since its service needs
/// it all the same.
pub(super) fn is_private_key(path: &str, bytes: &[u8]) -> bool {
    // A key has a few kilobytes, and so does a file of credentials that contains one.
    let text = lossy_text(bytes, Package::INSPECTED_BYTES);
    let is_tosca = || path::is_yaml(path) && looks_like_tosca(path, &text);
    has_name_of_key(path, &text) || is_der_key(bytes) || (text.lines().any(starts_key) && !is_tosca())
}

fn has_name_of_key(path: &str, text: &str) -> bool {
    // Public keys have the extension `.key` too.
    let is_public = || text.contains("PUBLIC KEY") || text.contains("BEGIN CERTIFICATE");
    SSH_KEY_NAMES.contains(&path::file_name(path))
        || path::has_extension(path, &KEY_STORE_EXTENSIONS)
        || (path::has_extension(path, &["key"]) && !is_public())
}

/// Whether a key starts on a line.
fn starts_key(line: &str) -> bool {
    let line = line.trim();
    HEADER_ENDINGS.iter().any(|ending| has_key_header(line, ending))
        || LINE_STARTS.iter().any(|start| line.starts_with(start))
}

/// Whether a line has the header of a real key. A script or a manual may mention a header, but only in a key is it followed
/// by the end of the line or by the body.
fn has_key_header(line: &str, header_ending: &str) -> bool {
    /// A run of this many base64 characters is taken for the body of a key.
    const MIN_BODY_LENGTH: usize = 40;

    let Some((before, after)) = line.split_once(header_ending) else {
        return false;
    };
    // A key inside a string has its line breaks escaped, or has lost them.
    let has_escaped_break = after.starts_with("\\n") || after.starts_with("\\r");
    let is_base64 = |character: char| character.is_ascii_alphanumeric() || "+/".contains(character);
    let has_body = after
        .split(|character| !is_base64(character))
        .any(|run| run.len() >= MIN_BODY_LENGTH);
    before.contains("BEGIN ") && (after.is_empty() || has_escaped_break || has_body)
}

/// Whether some bytes are a key in the binary DER encoding.
///
/// PKCS #1, #8 and #12 and SEC 1 are each one ASN.1 sequence (tag `0x30`) that starts with a small integer (tag `0x02`)
/// as its version. A certificate starts with another sequence instead.
fn is_der_key(bytes: &[u8]) -> bool {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, content @ ..] => (u16::from_be_bytes([*high, *low]), content),
        [0x30, 0x81, length, content @ ..] | [0x30, length @ ..=0x7f, content @ ..] => (u16::from(*length), content),
        _ => return false,
    };
    usize::from(length) == content.len() && matches!(content, [0x02, 0x01, 0 | 1 | 3, 0x02 | 0x04 | 0x30, ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_recognised_by_its_content_or_by_its_name() {
        let keys: [&[u8]; 8] = [
            b"-----BEGIN OPENSSH PRIVATE KEY-----\nfake\n",
            b"-----BEGIN CERTIFICATE-----\r\nfake\r\n-----BEGIN EC PRIVATE KEY-----\r\nfake\r\n",
            b"-----BEGIN PGP PRIVATE KEY BLOCK-----\n\nfake",
            br#"{"private_key": "-----BEGIN PRIVATE KEY-----\nfake\n"}"#,
            b"key: -----BEGIN PRIVATE KEY----- fakefakefakefakefakefakefakefakefakefakefake",
            b"PuTTY-User-Key-File-3: ssh-rsa\n",
            b"# created: never\nAGE-SECRET-KEY-1FAKE\n",
            b"\x30\x09\x02\x01\x00\x30\x04fake",
        ];
        for key in keys {
            assert!(is_private_key("deploy", key), "{}", String::from_utf8_lossy(key));
        }
        for name in ["keys/id_rsa", "site.P12", "site.key"] {
            assert!(is_private_key(name, b"fake"), "{name}");
        }
    }

    #[test]
    fn public_keys_and_files_that_only_mention_keys_are_not_private_keys() {
        let others: [(&str, &[u8]); 6] = [
            ("id_rsa.pub", b"ssh-rsa fake"),
            ("site.pem", b"-----BEGIN CERTIFICATE-----\nfake\n"),
            ("site.der", b"\x30\x06\x30\x04fake"),
            ("apt.key", b"-----BEGIN PGP PUBLIC KEY BLOCK-----\nfake\n"),
            ("check.sh", b"grep -q -- '-----BEGIN RSA PRIVATE KEY-----' \"$1\"\n"),
            (
                "main.yaml",
                b"tosca_definitions_version: tosca_2_0\ndescription: |\n  -----BEGIN PRIVATE KEY-----\n",
            ),
        ];
        for (name, content) in others {
            assert!(!is_private_key(name, content), "{name}");
        }
    }
}
