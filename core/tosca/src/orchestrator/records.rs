//! What each tool cannot take.

use super::TypeDifference::{LacksProperty, LacksRequirement, Missing, Named, OptionalProperty, RequiresProperty};
use super::{KeynameDifferences, Limit, Orchestrator};
use crate::grammar::Section;
use crate::grammar::sections::*;

const fn lacks(section: &'static Section, unknown: &'static [&'static str]) -> KeynameDifferences {
    KeynameDifferences {
        section,
        unknown,
        extra: &[],
    }
}

impl KeynameDifferences {
    const fn adding(self, extra: &'static [&'static str]) -> Self {
        Self { extra, ..self }
    }
}

/// opera 0.7.0 with opera-tosca-parser 0.2.2. Its `tosca_2_0` is an early draft, which no 2.0 file of today fits.
pub(super) static XOPERA: Orchestrator = Orchestrator {
    id: "xopera",
    label: "xOpera",
    summary: "Deploys a service by running its operations as Ansible playbooks.",
    version_names: &["tosca_simple_yaml_1_3"],
    keynames: &[
        lacks(&SERVICE_TEMPLATE, &["substitution_mappings", "workflows"]),
        lacks(&NODE_TEMPLATE, &["occurrences", "instance_count"]),
        lacks(&DATA_TYPE, &["key_schema", "entry_schema"]),
        lacks(&SCHEMA, &["key_schema", "entry_schema"]),
        lacks(&PROPERTY, &["value", "external-schema"]).adding(&["external_schema"]),
        lacks(&PARAMETER, &["external-schema"]).adding(&["external_schema"]),
        lacks(&ATTRIBUTE, &["constraints", "metadata"]),
        lacks(&GROUP, &["attributes", "interfaces"]),
        lacks(&GROUP_TYPE, &["interfaces", "capabilities", "requirements"]),
        lacks(&REQUIREMENT_DEFINITION, &["description"]),
        lacks(&INTERFACE_DEFINITION, &["description"]),
        lacks(&INTERFACE_ASSIGNMENT, &["type", "description"]),
        lacks(&ARTIFACT, &["version"]),
        lacks(&TRIGGER, &["event_type", "period", "evaluations", "method"]),
    ],
    input_keynames: None,
    input_types: None,
    output_keynames: None,
    mandatory_keynames: &[
        (&ARTIFACT_TYPE, "derived_from"),
        (&CAPABILITY_TYPE, "derived_from"),
        (&INTERFACE_TYPE, "derived_from"),
        (&RELATIONSHIP_TYPE, "derived_from"),
        (&NODE_TYPE, "derived_from"),
        (&GROUP_TYPE, "derived_from"),
        (&POLICY_TYPE, "derived_from"),
        (&PROPERTY, "type"),
        (&ATTRIBUTE, "type"),
        (&CAPABILITY_DEFINITION, "type"),
        (&REQUIREMENT_DEFINITION, "capability"),
        (&NODE_TEMPLATE, "type"),
        (&ARTIFACT, "type"),
    ],
    long_notation_only: &[&PROPERTY, &ATTRIBUTE, &PARAMETER, &SCHEMA],
    unknown_functions: &["get_operation_output", "get_nodes_of_type"],
    type_differences: &[("tosca.nodes.WebApplication", RequiresProperty("context_root"))],
    limits: &[
        Limit::StrictKeynames,
        Limit::FullTypeNames,
        Limit::NoRedefinitions,
        Limit::NoSubstitution,
        Limit::LocalImports,
        Limit::ArtifactsPresent,
        Limit::TextMetadata,
        Limit::RelationshipTemplates,
        Limit::NamedTargets,
        Limit::DeclaredInputs,
        Limit::DirectHosts,
        Limit::Playbooks,
    ],
    command: "opera deploy",
    inputs_flag: Some("--inputs"),
};

/// tosca-parser 2.15. Whatever the version of a file, its built-in types are close to those of Simple Profile 1.0.
pub(super) static TOSCA_PARSER: Orchestrator = Orchestrator {
    id: "tosca-parser",
    label: "tosca-parser",
    summary: "Reads services for OpenStack Tacker, Heat Translator and the Infrastructure Manager.",
    version_names: &[
        "tosca_simple_yaml_1_3",
        "tosca_simple_yaml_1_2",
        "tosca_simple_yaml_1_0",
        "tosca_simple_profile_for_nfv_1_0_0",
        "tosca_simple_profile_for_mec_1_0_0",
    ],
    keynames: &[
        lacks(&FILE, &["namespace"]).adding(&[
            "tosca_default_namespace",
            "template_name",
            "template_author",
            "template_version",
            "relationship_templates",
        ]),
        lacks(&SERVICE_TEMPLATE, &["workflows"]),
        lacks(&NODE_TEMPLATE, &["occurrences", "instance_count"]).adding(&["derived_from"]),
        lacks(&REQUIREMENT_ASSIGNMENT, &[]),
        lacks(&GROUP, &[]),
        lacks(&POLICY, &[]).adding(&["reservation"]),
        lacks(&TRIGGER, &["period", "evaluations", "method"]).adding(&["metric", "metadata"]),
        lacks(&SUBSTITUTION_MAPPINGS, &[]),
    ],
    input_keynames: Some(&[
        "type",
        "description",
        "default",
        "constraints",
        "required",
        "status",
        "key_schema",
        "entry_schema",
    ]),
    input_types: Some(&["PortDef", "PortSpec"]),
    output_keynames: Some(&["description", "value"]),
    mandatory_keynames: &[
        (&POLICY_TYPE, "derived_from"),
        (&PROPERTY, "type"),
        (&CAPABILITY_DEFINITION, "type"),
        (&NODE_TEMPLATE, "type"),
        (&CAPABILITY_ASSIGNMENT, "properties"),
        (&TRIGGER, "condition"),
    ],
    long_notation_only: &[&CAPABILITY_DEFINITION, &REQUIREMENT_DEFINITION],
    unknown_functions: &[],
    type_differences: &[
        ("tosca.nodes.Storage.BlockStorage", Named("BlockStorage")),
        ("tosca.nodes.Storage.ObjectStorage", Named("ObjectStorage")),
        ("tosca.nodes.Storage.BlockStorage", LacksProperty("name")),
        ("tosca.capabilities.Compute", Missing),
        ("tosca.capabilities.Network", Missing),
        ("tosca.capabilities.Storage", Missing),
        ("tosca.datatypes.json", Missing),
        ("tosca.datatypes.xml", Missing),
        ("tosca.datatypes.TimeInterval", Missing),
        ("tosca.nodes.Abstract.Compute", Missing),
        ("tosca.nodes.Abstract.Storage", Missing),
        ("tosca.nodes.Database", OptionalProperty("name")),
        ("tosca.nodes.Container.Application", LacksRequirement("storage")),
        ("tosca.nodes.Container.Application", LacksRequirement("network")),
    ],
    limits: &[
        Limit::YamlExtension,
        Limit::DottedPrefixes,
        Limit::TypedTargets,
        Limit::ConstraintConditions,
        Limit::NoSubstitutionFilter,
        Limit::IgnoresFalseDefaults,
        Limit::OneTokenSeparator,
        Limit::IgnoresTriggersOfTypes,
        Limit::StrictNestedStrings,
        Limit::StrictFloats,
        Limit::BooleansAsIntegers,
        Limit::ImportsBesideImporter,
        Limit::OnlyRecordDataTypes,
        Limit::InputsNamedAsProperties,
        Limit::NoPropertiesOfRelationshipTemplates,
    ],
    command: "tosca-parser --template-file",
    inputs_flag: None,
};
