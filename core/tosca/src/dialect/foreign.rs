//! Recognises languages that look like TOSCA or are used in its place, so that Tela can say that it does not read them.

use tela_yaml::Node;

use crate::grammar::VERSION_KEYNAME;

/// Prefixes of `tosca_definitions_version`, each with a description of a file that has it.
const BY_VERSION: [(&str, &str); 4] = [
    ("cloudify_dsl_", "a Cloudify blueprint"),
    ("tosca_variability_", "a Variability4TOSCA model for OpenTOSCA Vintner"),
    ("cloud_tosca_version_", "a template for Huawei Cloud's AOS"),
    ("huaweicloud_tosca_version_", "a template for Huawei Cloud's AOS"),
];

/// Root keys of files that have no `tosca_definitions_version`, each with a description of such a file.
const BY_KEY: [(&str, &str); 2] = [
    ("heat_template_version", "an OpenStack Heat template"),
    ("AWSTemplateFormatVersion", "a CloudFormation template"),
];

/// Describes a file in another language, as in "a Cloudify blueprint", and returns the node that reveals it.
pub(crate) fn foreign_language(root: &Node) -> Option<(&'static str, &Node)> {
    let Some(version) = root.get(VERSION_KEYNAME) else {
        return BY_KEY
            .into_iter()
            .find_map(|(key, language)| Some((language, &root.entry(key)?.key)));
    };
    let name = version.text()?;
    let (_, language) = BY_VERSION.into_iter().find(|(prefix, _)| name.starts_with(prefix))?;
    Some((language, version))
}
