//! The record of each dialect. `docs/dialects.md` gives the sources.

use super::Quirk::*;
use super::{Dialect, Leniency, ScriptKind, Sign, SuppliedImport};
use crate::diagnostic::Rule::{self, *};
use crate::grammar::Section;
use crate::grammar::Version::{V1_0, V1_1, V1_2, V1_3};
use crate::grammar::sections::*;

/// Every dialect. A file that shows signs of several dialects gets the first of them.
pub(super) const ALL: [&Dialect; 12] = [
    &ALIEN4CLOUD,
    &YORC,
    &UNFURL,
    &WINERY,
    &MICADO,
    &INFRASTRUCTURE_MANAGER,
    &ONAP,
    &NFV,
    &TACKER,
    &PUCCINI,
    &DRAFT,
    &STANDARD,
];

/// The record that adds nothing to the specification. The other records start from it.
const PLAIN: Dialect = Dialect {
    id: "oasis",
    label: "Standard TOSCA",
    versions: &[],
    signs: &[],
    envelope: &[],
    keynames: &[],
    functions: &[],
    script_keys: &[],
    keywords: &[],
    deploy_workflow: "deploy",
    types_file: None,
    supplied_types: &[],
    supplied_imports: &[],
    optional_properties: &[],
    repository_files: &[],
    icons: &[],
    quirks: &[],
    leniencies: &[],
};

pub(super) static STANDARD: Dialect = PLAIN;

/// Every section is nested inside the file.
static ANYWHERE: &[&Section] = &[&FILE];
static TYPES: &[&Section] = &[
    &ARTIFACT_TYPE,
    &DATA_TYPE,
    &CAPABILITY_TYPE,
    &INTERFACE_TYPE,
    &RELATIONSHIP_TYPE,
    &NODE_TYPE,
    &GROUP_TYPE,
    &POLICY_TYPE,
];

/// The rules about the values that a template assigns or leaves out.
const VALUE_RULES: &[Rule] = &[MissingProperty, UnknownProperty, ValueType, ValueConstraint];
const GRAMMAR_RULES: &[Rule] = &[UnknownKeyname, MissingKeyname, WrongShape];

/// The leniencies that apply to every 1.x file.
pub(super) static COMMON_LENIENCIES: &[Leniency] = &[Leniency::overlooks(&[UnknownKeyname], &[&TRIGGER])];

/// OpenStack's tosca-parser checks node templates, policies and inputs, and passes the rest on unchecked.
static TOSCA_PARSER_LENIENCIES: &[Leniency] = &[
    Leniency::overlooks(&[DuplicateKey, RequirementMismatch, FunctionArguments], ANYWHERE),
    Leniency::overlooks(
        &[UnknownKeyname, InvalidDefinition, ImplementationInInterfaceType],
        TYPES,
    ),
    Leniency::overlooks(&[ValueType, ValueConstraint], TYPES),
    // The parser skips the entries of an input's default, a default that is empty or 0, and the values of a policy.
    Leniency::overlooks(&[ValueType, ValueConstraint], &[&PARAMETER, &POLICY]),
    Leniency::overlooks(&[UnknownTemplate], &[&TRIGGER]),
    Leniency::overlooks(
        VALUE_RULES,
        &[&ARTIFACT, &GROUP, &INTERFACE_ASSIGNMENT, &REQUIREMENT_ASSIGNMENT],
    ),
    Leniency::overlooks(
        GRAMMAR_RULES,
        &[&ARTIFACT, &TRIGGER, &CAPABILITY_DEFINITION, &REQUIREMENT_DEFINITION],
    ),
    Leniency::overlooks(GRAMMAR_RULES, &[&INTERFACE_DEFINITION]),
    Leniency::overlooks(
        &[UnknownType],
        &[&ARTIFACT, &ATTRIBUTE, &INTERFACE_DEFINITION, &REQUIREMENT_DEFINITION],
    ),
    Leniency::overlooks(
        &[UnknownRequirement, UnknownCapability],
        &[&REQUIREMENT_ASSIGNMENT, &SUBSTITUTION_MAPPINGS],
    ),
    Leniency::overlooks(&[MemberType], &[&GROUP, &POLICY]),
];

/// The starting point for the dialects whose tools are built on tosca-parser.
const TOSCA_PARSER_BASE: Dialect = Dialect {
    supplied_types: &[
        "tosca.nodes.network.FloatingIP",
        "tosca.policies.Monitoring",
        "tosca.policies.Reservation",
    ],
    optional_properties: &[("tosca.nodes.Database", "name")],
    quirks: &[RedefinitionReplaces, UncheckedFunctionResults],
    leniencies: &[TOSCA_PARSER_LENIENCIES],
    ..PLAIN
};

/// Files whose version name comes from a working draft, or has a third number.
static DRAFT: Dialect = Dialect {
    id: "draft",
    label: "Working drafts",
    versions: &[
        ("tosca_simple_yaml_1_0_0", V1_0),
        ("tosca_simple_yaml_1_0_wd", V1_0),
        ("tosca_simple_yaml_1_1_wd", V1_1),
        ("tosca_simple_yaml_1_2_0", V1_2),
        ("tosca_simple_yaml_1_2_wd", V1_2),
        ("tosca_simple_yaml_1_3_0", V1_3),
        ("tosca_simple_yaml_1_3_wd", V1_3),
        ("tosca_simple_profile_yaml_1_0", V1_0),
        ("tosca_simple_profile_yaml_1_1", V1_1),
        ("tosca_simple_profile_yaml_1_2", V1_2),
    ],
    keynames: &[(
        &FILE,
        &[
            "template_name",
            "template_author",
            "template_version",
            "tosca_default_namespace",
        ],
    )],
    quirks: &[KeynamesBesideName, ArtifactsInList],
    leniencies: &[&[Leniency::overlooks(&[UnknownKeyname], ANYWHERE)]],
    ..PLAIN
};

/// Puccini follows the specification, except for its scripts. Turandot reads files through Puccini.
static PUCCINI: Dialect = Dialect {
    id: "puccini",
    label: "Puccini",
    signs: &[Sign::MetadataPrefix("puccini.")],
    script_keys: &[
        (ScriptKind::Function, "puccini.scriptlet:tosca.function."),
        (ScriptKind::Function, "puccini.scriptlet.import:tosca.function."),
        (ScriptKind::Constraint, "puccini.scriptlet:tosca.constraint."),
        (ScriptKind::Constraint, "puccini.scriptlet.import:tosca.constraint."),
    ],
    ..PLAIN
};

static TACKER: Dialect = Dialect {
    id: "tacker",
    label: "Tacker (ETSI NFV)",
    signs: &[Sign::Import("etsi_nfv_sol001"), Sign::TypeName("tosca.nodes.nfv.")],
    ..TOSCA_PARSER_BASE
};

static NFV: Dialect = Dialect {
    id: "nfv",
    label: "Simple Profile for NFV",
    versions: &[
        ("tosca_simple_profile_for_nfv_", V1_0),
        ("tosca_simple_profile_for_mec_", V1_0),
    ],
    supplied_types: &[
        "tosca.artifacts.nfv.",
        "tosca.capabilities.mec.",
        "tosca.capabilities.nfv.",
        "tosca.datatypes.nfv.",
        "tosca.datatypes.tacker.",
        "tosca.groups.nfv.",
        "tosca.nodes.BlockStorage.Tacker",
        "tosca.nodes.BlockStorageAttachment",
        "tosca.nodes.mec.",
        "tosca.nodes.network.FloatingIP",
        "tosca.nodes.nfv.",
        "tosca.policies.Monitoring",
        "tosca.policies.Reservation",
        "tosca.policies.tacker.",
        "tosca.relationships.mec.",
        "tosca.relationships.nfv.",
    ],
    leniencies: &[
        TOSCA_PARSER_LENIENCIES,
        &[Leniency::overlooks(&[UnknownKeyname], ANYWHERE)],
    ],
    ..TOSCA_PARSER_BASE
};

static INFRASTRUCTURE_MANAGER: Dialect = Dialect {
    id: "im",
    label: "Infrastructure Manager",
    signs: &[
        Sign::Metadata("parents"),
        Sign::Import("/grycap/"),
        Sign::Import("/indigo-dc/"),
        Sign::TypeName("tosca.nodes.indigo."),
    ],
    types_file: Some("tela:infrastructure-manager.yaml"),
    quirks: &[
        ExtendsParents,
        InstanceIndex,
        KeynamesBesideName,
        RedefinitionReplaces,
        UncheckedFunctionResults,
        WiderNormativeTypes,
    ],
    leniencies: &[
        TOSCA_PARSER_LENIENCIES,
        &[
            // The dashboards build their forms from extra keys on inputs and outputs.
            Leniency::overlooks(&[UnknownKeyname], &[&PARAMETER]),
            // The tool computes attributes by their names, whether or not a type defines them.
            Leniency::overlooks(&[UnknownAttribute], ANYWHERE),
            // The tool creates all the machines before it configures any node.
            Leniency::intends(&[AttributeReadTooEarly], ANYWHERE),
        ],
    ],
    ..TOSCA_PARSER_BASE
};

static MICADO: Dialect = Dialect {
    id: "micado",
    label: "MiCADO",
    signs: &[Sign::Import("micado"), Sign::TypeName("tosca.nodes.MiCADO.")],
    leniencies: &[
        TOSCA_PARSER_LENIENCIES,
        // MiCADO's adaptors pick the interfaces and the attributes that they know by name.
        &[Leniency::overlooks(&[UnknownOperation, UnknownAttribute], ANYWHERE)],
    ],
    ..TOSCA_PARSER_BASE
};

/// The keynames with which ONAP names and versions a definition.
const ONAP_VERSION_KEYNAMES: &[&str] = &["name", "version", "type_version", "typeVersion"];

static ONAP: Dialect = Dialect {
    id: "onap",
    label: "ONAP",
    versions: &[("tosca_simple_yaml_1_1_0", V1_1)],
    signs: &[
        Sign::Metadata("invariantUUID"),
        Sign::TypeName("onap."),
        Sign::TypeName("org.onap."),
        Sign::TypeName("org.openecomp."),
    ],
    keynames: &[
        (&FILE, &["name", "version", "annotation_types"]),
        (&PARAMETER, &["annotations"]),
        (&POLICY, ONAP_VERSION_KEYNAMES),
        (&NODE_TEMPLATE, ONAP_VERSION_KEYNAMES),
        (&POLICY_TYPE, ONAP_VERSION_KEYNAMES),
        (&NODE_TYPE, ONAP_VERSION_KEYNAMES),
        (&DATA_TYPE, ONAP_VERSION_KEYNAMES),
        (&PROPERTY, &["type_version", "typeVersion"]),
        (&SCHEMA, ONAP_VERSION_KEYNAMES),
    ],
    // ONAP's policy framework stores the policy types, so files with policies do not include them.
    supplied_types: &["onap.policies.", "onap.datatypes."],
    quirks: &[KeynamesBesideName, RedefinitionReplaces, UncheckedFunctionResults],
    leniencies: &[
        TOSCA_PARSER_LENIENCIES,
        &[Leniency::overlooks(&[UnknownKeyname], ANYWHERE)],
    ],
    ..TOSCA_PARSER_BASE
};

static WINERY: Dialect = Dialect {
    id: "winery",
    label: "Winery",
    signs: &[
        Sign::Metadata("targetNamespace"),
        Sign::PathPart("_definitions"),
        Sign::PathPart("ServiceTemplate.tosca"),
        Sign::PathPart("ArtifactType.tosca"),
        Sign::PathPart("CapabilityType.tosca"),
        Sign::PathPart("DataType.tosca"),
        Sign::PathPart("GroupType.tosca"),
        Sign::PathPart("InterfaceType.tosca"),
        Sign::PathPart("NodeType.tosca"),
        Sign::PathPart("PolicyType.tosca"),
        Sign::PathPart("RelationshipType.tosca"),
    ],
    repository_files: &[
        "ArtifactType.tosca",
        "CapabilityType.tosca",
        "DataType.tosca",
        "GroupType.tosca",
        "InterfaceType.tosca",
        "NodeType.tosca",
        "PolicyType.tosca",
        "RelationshipType.tosca",
    ],
    icons: &[
        "appearance/smallIcon.png",
        "appearance/bigIcon.png",
        "../nodetypes/{namespace}/{name}/appearance/smallIcon.png",
        "../nodetypes/{namespace}/{name}/appearance/bigIcon.png",
    ],
    quirks: &[OneNamespace, RedefinitionReplaces, UncheckedFunctionResults],
    leniencies: &[&[
        // An export may have its own copy of the normative types.
        Leniency::intends(&[NameClash], TYPES),
        Leniency::overlooks(&[RequirementMismatch, MemberType], ANYWHERE),
        Leniency::overlooks(&[UnknownCapability], &[&REQUIREMENT_ASSIGNMENT]),
        Leniency::overlooks(&[ImplementationInInterfaceType, ValueType, ValueConstraint], TYPES),
    ]],
    ..PLAIN
};

static ALIEN4CLOUD_LENIENCIES: &[Leniency] = &[
    // An attribute may be a bare function, an interface needs no type, and a group has no type.
    Leniency::intends(&[MissingKeyname], &[&ATTRIBUTE, &INTERFACE_DEFINITION, &GROUP]),
    // A type may leave the file of an artifact to its templates, and a step has other keynames in earlier versions.
    Leniency::intends(&[MissingKeyname], &[&ARTIFACT, &STEP]),
    Leniency::intends(&[UnknownOperation], &[&INTERFACE_DEFINITION]),
    // The service becomes a new type that derives from the `node_type`, with its inputs as properties.
    Leniency::intends(&[UnmappedInput], ANYWHERE),
    // A location fills in the properties of the nodes that it matches.
    Leniency::overlooks(&[MissingProperty], ANYWHERE),
    Leniency::overlooks(
        &[UnknownKeyname, DuplicateKey, UnknownProperty, UnknownAttribute],
        ANYWHERE,
    ),
    Leniency::overlooks(&[RequirementMismatch, FunctionArguments], ANYWHERE),
    Leniency::overlooks(&[UnknownOperation], &[&INTERFACE_ASSIGNMENT, &WORKFLOW]),
];

const ALIEN_BASE_TYPES: &[&str] = &[
    "alien.",
    "org.alien4cloud.artifacts.",
    "org.alien4cloud.capabilities.",
    "org.alien4cloud.nodes.",
    "org.alien4cloud.policies.",
];
const ALIEN_TYPE_KEYNAMES: &[&str] = &["abstract", "tags"];
const ALIEN_OPERATION_KEYNAMES: &[&str] = &["dependencies", "input"];

/// The record that Alien4Cloud and Yorc share.
const ALIEN4CLOUD_BASE: Dialect = Dialect {
    id: "alien4cloud",
    label: "Alien4Cloud",
    versions: &[("alien_dsl_1", V1_0), ("alien_dsl_", V1_2)],
    signs: &[Sign::Import("tosca-normative-types:")],
    keynames: &[
        (
            &FILE,
            &[
                "template_name",
                "template_author",
                "template_version",
                "tosca_default_namespace",
            ],
        ),
        (&REPOSITORY, &["type"]),
        (&ARTIFACT_TYPE, ALIEN_TYPE_KEYNAMES),
        (&DATA_TYPE, ALIEN_TYPE_KEYNAMES),
        (&CAPABILITY_TYPE, ALIEN_TYPE_KEYNAMES),
        (&RELATIONSHIP_TYPE, &["abstract", "tags", "artifacts", "valid_sources"]),
        (&NODE_TYPE, &["abstract", "tags", "portability"]),
        (&POLICY_TYPE, ALIEN_TYPE_KEYNAMES),
        (&PROPERTY, &["password"]),
        (&SCHEMA, &["required", "default"]),
        (&CAPABILITY_DEFINITION, &["lower_bound", "upper_bound"]),
        (
            &REQUIREMENT_DEFINITION,
            &["node_filter", "capability_name", "relationship_type", "type"],
        ),
        (&REQUIREMENT_DEFINITION, &["lower_bound", "upper_bound"]),
        (&OPERATION_DEFINITION, ALIEN_OPERATION_KEYNAMES),
        (&OPERATION_ASSIGNMENT, ALIEN_OPERATION_KEYNAMES),
        (&OPERATION_IMPLEMENTATION, &["file", "type", "repository"]),
        (&SERVICE_TEMPLATE, &["input_artifacts", "tags", "metadata"]),
        (&CAPABILITY_ASSIGNMENT, &["type"]),
        (
            &REQUIREMENT_ASSIGNMENT,
            &["type_requirement", "properties", "interfaces", "artifacts"],
        ),
        (&GROUP, &["policies"]),
        (&STEP, &["on_cancel", "node", "activity", "on-success"]),
    ],
    functions: &["get_input_artifact", "get_secret"],
    keywords: &["REQ_TARGET", "R_TARGET"],
    deploy_workflow: "install",
    types_file: Some("tela:alien4cloud.yaml"),
    supplied_imports: &[
        SuppliedImport {
            name_prefix: "tosca-normative-types",
            type_prefixes: &[],
        },
        SuppliedImport {
            name_prefix: "normative-types",
            type_prefixes: &[],
        },
        SuppliedImport {
            name_prefix: "alien-base-types",
            type_prefixes: ALIEN_BASE_TYPES,
        },
        SuppliedImport {
            name_prefix: "alien-extended-storage-types",
            type_prefixes: &["alien."],
        },
        SuppliedImport {
            name_prefix: "yorc-",
            type_prefixes: &["yorc.", "tosca.interfaces.", "org.alien4cloud.artifacts."],
        },
    ],
    quirks: &[
        ArtifactsInList,
        CapabilityValuesAreDefaults,
        ImportsByArchiveName,
        KeynamesBesideName,
        LoneActivity,
        MavenVersions,
        NamedAssignments,
        RedefinitionReplaces,
        SubstitutionDerives,
        UncheckedFunctionResults,
    ],
    leniencies: &[ALIEN4CLOUD_LENIENCIES],
    ..PLAIN
};

static ALIEN4CLOUD: Dialect = ALIEN4CLOUD_BASE;

/// Yorc deploys what Alien4Cloud writes, and its own types use the same grammar.
static YORC: Dialect = Dialect {
    id: "yorc",
    label: "Yorc",
    versions: &[("yorc_tosca_simple_yaml_", V1_2)],
    signs: &[Sign::Import("<yorc-"), Sign::Import("<normative-types")],
    ..ALIEN4CLOUD_BASE
};

const UNFURL_INTERFACE_KEYNAMES: &[&str] = &["defaults", "requirements", "implementation", "outputs", "metadata"];
const UNFURL_OPERATION_KEYNAMES: &[&str] = &["invoke", "entry_state", "metadata"];

static UNFURL: Dialect = Dialect {
    id: "unfurl",
    label: "Unfurl",
    versions: &[("tosca_simple_unfurl_", V1_3)],
    signs: &[
        Sign::RootValue("apiVersion", "unfurl/"),
        Sign::Import("unfurl"),
        Sign::TypeName("unfurl."),
        Sign::Call("eval"),
        Sign::Call("get_env"),
    ],
    envelope: &["spec", "service_template"],
    keynames: &[
        (&FILE, &["types", "decorators", "input_values"]),
        (&IMPORT, &["when"]),
        (&REPOSITORY, &["revision", "metadata"]),
        (&NODE_TEMPLATE, &["imported"]),
        (&RELATIONSHIP_TEMPLATE, &["default_for", "imported"]),
        (&CAPABILITY_ASSIGNMENT, &["type"]),
        (&REQUIREMENT_DEFINITION, &["node_filter", "metadata"]),
        (&INTERFACE_TYPE, UNFURL_INTERFACE_KEYNAMES),
        (&INTERFACE_DEFINITION, UNFURL_INTERFACE_KEYNAMES),
        (&INTERFACE_ASSIGNMENT, UNFURL_INTERFACE_KEYNAMES),
        (&OPERATION_DEFINITION, UNFURL_OPERATION_KEYNAMES),
        (&OPERATION_ASSIGNMENT, UNFURL_OPERATION_KEYNAMES),
        (&OPERATION_IMPLEMENTATION, &["environment", "className"]),
        (&PARAMETER, &["mapping"]),
        (
            &ARTIFACT,
            &["target", "contents", "order", "permissions", "intent", "required"],
        ),
        (&ARTIFACT, &["dependencies", "interfaces", "attributes", "metadata"]),
        (&NODE_FILTER_1, &["match", "requirements", "artifacts"]),
        (&SERVICE_TEMPLATE, &["root"]),
        (&SUBSTITUTION_MAPPINGS, &["node"]),
    ],
    functions: &["eval", "get_env", "has_env"],
    keywords: &["OPERATION_HOST", "ANON"],
    types_file: Some("tela:unfurl.yaml"),
    supplied_types: &["unfurl."],
    supplied_imports: &[SuppliedImport {
        name_prefix: "unfurl",
        type_prefixes: &["unfurl."],
    }],
    quirks: &[
        InterfaceDefaults,
        MergeDirectives,
        RedefinitionReplaces,
        TemplateStrings,
        UncheckedFunctionResults,
    ],
    leniencies: &[
        TOSCA_PARSER_LENIENCIES,
        &[
            Leniency::intends(&[UnknownDirective], &[&NODE_TEMPLATE]),
            Leniency::intends(&[MissingKeyname], &[&ARTIFACT, &SUBSTITUTION_MAPPINGS]),
            Leniency::overlooks(&[UnknownOperation], ANYWHERE),
        ],
    ],
    ..TOSCA_PARSER_BASE
};
