//! Languages that look like TOSCA, or stand in for it, and that Tela does not read.

use tela_yaml::Node;

use crate::grammar::VERSION;

/// The beginning of a value of `tosca_definitions_version`, and what a file with it is.
const BY_VERSION: [(&str, &str); 4] = [
    ("cloudify_dsl_", "a Cloudify blueprint"),
    ("tosca_variability_", "a Variability4TOSCA model for OpenTOSCA Vintner"),
    ("cloud_tosca_version_", "a template for Huawei Cloud's AOS"),
    ("huaweicloud_tosca_version_", "a template for Huawei Cloud's AOS"),
];

/// A key at the root of a file that has no `tosca_definitions_version`, and what a file with it is.
const BY_KEY: [(&str, &str); 2] = [
    ("heat_template_version", "an OpenStack Heat template"),
    ("AWSTemplateFormatVersion", "a CloudFormation template"),
];

/// What a file is, such as "a Cloudify blueprint", with the text that shows it.
pub(crate) fn foreign_language(root: &Node) -> Option<(&'static str, &Node)> {
    let Some(version) = root.get(VERSION) else {
        return BY_KEY
            .into_iter()
            .find_map(|(key, language)| Some((language, &root.entry(key)?.key)));
    };
    let name = version.text()?;
    let (_, language) = BY_VERSION
        .into_iter()
        .find(|(beginning, _)| name.starts_with(beginning))?;
    Some((language, version))
}
