//! Telling a private key from other files, by its name or by its content.

use tela_text::path;
use tela_tosca::project::looks_like_tosca;

/// A key is a few kilobytes, and so is a file of credentials that holds one.
const MOST_BYTES_SEARCHED: usize = 1024 * 1024;

const SSH_NAMES: [&str; 6] = [
    "id_dsa",
    "id_ecdsa",
    "id_ecdsa_sk",
    "id_ed25519",
    "id_ed25519_sk",
    "id_rsa",
];
const KEY_STORE_ENDINGS: [&str; 5] = ["jks", "keystore", "p12", "pfx", "ppk"];
/// How the first line of a key ends, in PEM, OpenSSH, OpenPGP and SSH2.
const HEADER_ENDINGS: [&str; 3] = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PRIVATE KEY ----"];
/// How a line starts that is a key, or is followed by one: of PuTTY, age, Kubernetes and OpenVPN.
const LINE_STARTS: [&str; 4] = [
    "PuTTY-User-Key-File-",
    "AGE-SECRET-KEY-1",
    "client-key-data: ",
    "-----BEGIN OpenVPN Static key",
];

/// Whether a file is a private key or holds one. A TOSCA file that holds one is still a part of its service.
pub(super) fn is_private_key(path: &str, bytes: &[u8]) -> bool {
    // UTF-16 has a zero beside each letter.
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_BYTES_SEARCHED)]).replace('\0', "");
    let is_public = || text.contains("PUBLIC KEY") || text.contains("BEGIN CERTIFICATE");
    let has_name_of_key = SSH_NAMES.contains(&path::file_name(path))
        || path::has_ending(path, &KEY_STORE_ENDINGS)
        || (path::has_ending(path, &["key"]) && !is_public());
    let is_tosca = || path::is_yaml(path) && looks_like_tosca(path, &text);
    has_name_of_key || is_der_key(bytes) || (text.lines().any(starts_key) && !is_tosca())
}

/// A script or a manual may speak of a header, but only in a key does the line end there.
fn starts_key(line: &str) -> bool {
    let line = line.trim();
    let is_header = |ending: &&str| {
        line.split_once(ending).is_some_and(|(before, after)| {
            let first_word = after
                .trim_start()
                .split(|character: char| !character.is_ascii_alphanumeric() && !"+/".contains(character));
            // A string has its line breaks escaped, or loses them.
            let has_body =
                after.starts_with("\\n") || after.starts_with("\\r") || { first_word }.any(|word| word.len() >= 40);
            before.contains("BEGIN ") && (after.is_empty() || has_body)
        })
    };
    HEADER_ENDINGS.iter().any(is_header) || LINE_STARTS.iter().any(|start| line.starts_with(start))
}

/// PKCS #1, #8 and #12 and SEC 1 are one ASN.1 sequence that starts with a small version. A certificate starts with
/// another sequence.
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
    fn a_key_is_known_under_any_name() {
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
    fn what_is_public_or_only_speaks_of_keys_is_none() {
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
