//! Which section stands under which keyname, for code that goes through a file by its grammar alone.

use super::Section;
use super::sections::*;

/// What is written under a keyname.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Fields(&'static Section),
    /// Things with names: a map of them, or a list of maps with one each.
    Named(&'static Section),
    /// A list of things without names.
    Items(&'static Section),
    /// Values and names, which no keyname is among.
    Data,
}

impl Holds {
    /// What is written at the end of some keys of a file. None among them stands for an item of a list.
    pub fn at<'k>(keys: impl IntoIterator<Item = Option<&'k str>>) -> Self {
        keys.into_iter().fold(Self::Fields(&FILE), Self::below)
    }

    /// The sections that some keys of a file lead through, the outermost first.
    pub fn sections_along<'k>(keys: impl IntoIterator<Item = Option<&'k str>>) -> Vec<&'static Section> {
        let (mut holds, mut sections) = (Self::Fields(&FILE), vec![&FILE]);
        for key in keys {
            holds = holds.below(key);
            if let Self::Fields(section) = holds {
                sections.push(section);
            }
        }
        sections
    }

    /// What is written under a key, or with None in an item of a list.
    pub fn below(self, key: Option<&str>) -> Self {
        match (self, key) {
            (Self::Fields(section), Some(key)) if section.all().any(|keyname| keyname.name == key) => {
                section.holds(key)
            }
            (Self::Fields(section), Some(_))
                if let (true, Self::Named(operation)) = (section.is_interface(), section.holds("operations")) =>
            {
                Self::Fields(operation)
            }
            (Self::Named(section), Some(_)) | (Self::Items(section), None) => Self::Fields(section),
            (Self::Named(_), None) => self,
            _ => Self::Data,
        }
    }
}

/// The sections whose members are given values, as opposed to being defined.
static ASSIGNING: [&Section; 12] = [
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
    /// Whether operations belong to it. Up to 1.2 they stand beside its keynames.
    pub fn is_interface(&self) -> bool {
        [&INTERFACE_TYPE, &INTERFACE_DEFINITION, &INTERFACE_ASSIGNMENT].contains(&self)
    }

    pub fn holds(&self, keyname: &str) -> Holds {
        use Holds::{Data, Fields, Items, Named};
        let assigns = ASSIGNING.contains(&self);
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
