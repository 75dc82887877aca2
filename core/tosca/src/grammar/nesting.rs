//! Which section is written under which keyname, for code that walks the YAML of a file without its `ast`.

use super::Section;
use super::sections::*;

/// What is written under a keyname.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeynameContent {
    /// One map with the keynames of this section.
    Fields(&'static Section),
    /// Several such maps, each under a name: either `a: {…}` or `- a: {…}`.
    Named(&'static Section),
    /// A list of such maps, without names.
    Items(&'static Section),
    /// Plain values or names, with no keynames among them.
    Data,
}

impl KeynameContent {
    /// What is written at the end of a path from the root of a file. A `None` in the path is an item of a list.
    pub fn at<'k>(keys: impl IntoIterator<Item = Option<&'k str>>) -> Self {
        keys.into_iter().fold(Self::Fields(&FILE), Self::below)
    }

    /// The sections that a path from the root of a file passes through, the outermost first.
    pub fn sections_along<'k>(keys: impl IntoIterator<Item = Option<&'k str>>) -> Vec<&'static Section> {
        let mut content = Self::Fields(&FILE);
        let mut sections = vec![&FILE];
        for key in keys {
            content = content.below(key);
            if let Self::Fields(section) = content {
                sections.push(section);
            }
        }
        sections
    }

    /// What is written one level deeper: under `key`, or in an item of a list if `key` is `None`.
    pub fn below(self, key: Option<&str>) -> Self {
        match (self, key) {
            (Self::Fields(section), Some(key)) if section.has_keyname(key) => section.content_of(key),
            // Up to 1.2, any other key of an interface is an operation.
            (Self::Fields(section), Some(_))
                if section.is_interface()
                    && let Self::Named(operation) = section.content_of("operations") =>
            {
                Self::Fields(operation)
            }
            (Self::Named(section), Some(_)) | (Self::Items(section), None) => Self::Fields(section),
            (Self::Named(_), None) => self,
            _ => Self::Data,
        }
    }
}

/// The sections that assign values to members. All other sections define members.
static ASSIGNING_SECTIONS: [&Section; 12] = [
    &NODE_TEMPLATE,
    &RELATIONSHIP_TEMPLATE,
    &CAPABILITY_ASSIGNMENT,
    &REQUIREMENT_ASSIGNMENT,
    &RELATIONSHIP_ASSIGNMENT,
    &INTERFACE_ASSIGNMENT,
    &OPERATION_ASSIGNMENT,
    &ARTIFACT,
    &GROUP,
    &POLICY,
    &WORKFLOW_CALL,
    &OPERATION_CALL,
];

impl Section {
    /// Whether the section is an interface. Up to 1.2, the operations of an interface are written beside its keynames.
    pub fn is_interface(&self) -> bool {
        [&INTERFACE_TYPE, &INTERFACE_DEFINITION, &INTERFACE_ASSIGNMENT].contains(&self)
    }

    /// What is written under a keyname of this section.
    pub fn content_of(&self, keyname: &str) -> KeynameContent {
        use KeynameContent::{Data, Fields, Items, Named};

        let assigns = ASSIGNING_SECTIONS.contains(&self);
        let either = |definition, assignment| if assigns { assignment } else { definition };
        match keyname {
            _ if [&SUBSTITUTION_MAPPINGS, &NODE_FILTER_1, &MAPPING].contains(&self) => Data,
            "imports" => Items(&IMPORT),
            "repositories" => Named(&REPOSITORY),
            "functions" => Named(&FUNCTION),
            "signatures" => Items(&SIGNATURE),
            "arguments" | "optional_arguments" => Items(&SCHEMA),
            "result" | "key_schema" | "entry_schema" => Fields(&SCHEMA),
            "artifact_types" => Named(&ARTIFACT_TYPE),
            "data_types" => Named(&DATA_TYPE),
            "capability_types" => Named(&CAPABILITY_TYPE),
            "interface_types" => Named(&INTERFACE_TYPE),
            "relationship_types" => Named(&RELATIONSHIP_TYPE),
            "node_types" => Named(&NODE_TYPE),
            "group_types" => Named(&GROUP_TYPE),
            "policy_types" => Named(&POLICY_TYPE),
            "topology_template" | "service_template" => Fields(&SERVICE_TEMPLATE),
            "properties" | "attributes" | "inputs" | "outputs" if assigns => Data,
            "properties" => Named(&PROPERTY),
            "attributes" => Named(&ATTRIBUTE),
            "inputs" | "outputs" => Named(&PARAMETER),
            "capabilities" => Named(either(&CAPABILITY_DEFINITION, &CAPABILITY_ASSIGNMENT)),
            "requirements" => Named(either(&REQUIREMENT_DEFINITION, &REQUIREMENT_ASSIGNMENT)),
            "relationship" => Fields(either(&RELATIONSHIP_DEFINITION, &RELATIONSHIP_ASSIGNMENT)),
            "interfaces" => Named(either(&INTERFACE_DEFINITION, &INTERFACE_ASSIGNMENT)),
            "operations" | "notifications" => Named(either(&OPERATION_DEFINITION, &OPERATION_ASSIGNMENT)),
            "implementation" => Fields(&OPERATION_IMPLEMENTATION),
            "primary" => Fields(&ARTIFACT),
            "dependencies" => Items(&ARTIFACT),
            "artifacts" => Named(&ARTIFACT),
            "node_templates" => Named(&NODE_TEMPLATE),
            "relationship_templates" => Named(&RELATIONSHIP_TEMPLATE),
            "groups" => Named(&GROUP),
            "policies" => Named(&POLICY),
            "triggers" => Named(&TRIGGER),
            "target_filter" => Fields(&EVENT_FILTER),
            "workflows" => Named(&WORKFLOW),
            "preconditions" => Items(&PRECONDITION),
            "steps" => Named(&STEP),
            "activities" | "action" => Items(&ACTIVITY),
            "delegate" | "inline" => Fields(&WORKFLOW_CALL),
            "call_operation" => Fields(&OPERATION_CALL),
            "substitution_mappings" => Fields(&SUBSTITUTION_MAPPINGS),
            _ => Data,
        }
    }
}
