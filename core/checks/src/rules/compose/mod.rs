//! What Docker Compose would refuse in a design that uses the built-in profile for it.

pub(super) mod host_ports;
pub(super) mod keys;
pub(super) mod volumes;

/// Like [`assert_problems`](crate::testing::assert_problems), for the text under `service_template`.
#[cfg(test)]
#[track_caller]
fn assert_problems(service: &str) {
    let header = "tosca_definitions_version: tosca_2_0\nimports: [profile: tela.compose:1.0]\nservice_template:";
    crate::testing::assert_problems(&format!("{header}{service}"));
}
