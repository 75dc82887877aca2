//! The keyname table, from sections 3.6 to 3.10 of Simple Profile 1.3 and chapters 6 to 16 of TOSCA 2.0.
//!
//! A row such as `GROUP "a group": DOCUMENTATION + [...]` defines the static `GROUP`. It has the keynames of the shared
//! list `DOCUMENTATION`, followed by those in the brackets.

use super::KeynameShape::{Any, Boolean, List, Map, Names, Text};
use super::Version::V1_3;
use super::keyname::key;
use super::{Keyname, Section};

macro_rules! sections {
    ($($name:ident $noun:literal: $($shared:ident +)* [$($keyname:expr),* $(,)?];)+) => {
        $(#[doc = concat!("The keynames of ", $noun, ".")]
        pub static $name: Section = Section { noun: $noun, groups: &[$($shared,)* &[$($keyname),*]] };)+
    };
}

// Single keynames that many sections have.
const DESCRIPTION: Keyname = key("description", Text);
const TYPE: Keyname = key("type", Text);
const PROPERTIES: Keyname = key("properties", Map);
const ATTRIBUTES: Keyname = key("attributes", Map);
const INTERFACES: Keyname = key("interfaces", Map);
const INPUTS: Keyname = key("inputs", Map);
const OUTPUTS: Keyname = key("outputs", Map);
const IMPLEMENTATION: Keyname = key("implementation", Any);
const DIRECTIVES: Keyname = key("directives", Names);
const NODE_FILTER: Keyname = key("node_filter", Any);

// Lists of keynames that several sections share.
const DOCUMENTATION: &[Keyname] = &[DESCRIPTION, key("metadata", Map)];
const TYPE_HEADER: &[Keyname] = &[
    key("derived_from", Text),
    key("version", Any),
    DESCRIPTION,
    key("metadata", Map),
];
const CONSTRAINTS: &[Keyname] = &[
    key("constraints", List).became("validation"),
    key("validation", Any).was("constraints"),
    key("key_schema", Any).since(V1_3),
    key("entry_schema", Any),
];
const VALUE_DEFINITION: &[Keyname] = &[TYPE, key("default", Any), key("status", Text)];
const VALID_SOURCES: &[Keyname] = &[
    key("valid_source_types", Names).became("valid_source_node_types"),
    key("valid_source_node_types", Names).was("valid_source_types"),
    key("valid_relationship_types", Names).v2(),
];
const INTERFACE_MEMBERS: &[Keyname] = &[
    INPUTS,
    key("operations", Map).since(V1_3),
    key("notifications", Map).since(V1_3),
];
const NODE_FEATURES: &[Keyname] = &[
    PROPERTIES,
    ATTRIBUTES,
    key("capabilities", Map),
    key("requirements", List),
    INTERFACES,
    key("artifacts", Map),
];
const OPERATION: &[Keyname] = &[DESCRIPTION, IMPLEMENTATION, INPUTS, OUTPUTS.since(V1_3)];
const STEP_TARGET: &[Keyname] = &[key("target", Text).mandatory(), key("target_relationship", Text)];

sections! {
    FILE "a TOSCA file": DOCUMENTATION + [
        key("tosca_definitions_version", Any),
        key("namespace", Text).v1(),
        key("profile", Text).v2(),
        key("dsl_definitions", Map),
        key("repositories", Map),
        key("imports", List),
        key("artifact_types", Map),
        key("data_types", Map),
        key("capability_types", Map),
        key("interface_types", Map),
        key("relationship_types", Map),
        key("node_types", Map),
        key("group_types", Map),
        key("policy_types", Map),
        key("functions", Map).v2(),
        key("topology_template", Map).became("service_template"),
        key("service_template", Map).was("topology_template"),
    ];
    IMPORT "an import": [
        key("file", Text).became("url"),
        key("url", Text).was("file"),
        key("profile", Text).v2(),
        key("repository", Text),
        key("namespace_prefix", Text).became("namespace"),
        key("namespace", Text).was("namespace_prefix"),
        key("namespace_uri", Text).v1(),
    ];
    REPOSITORY "a repository": [DESCRIPTION, key("url", Text).mandatory(), key("credential", Map)];
    FUNCTION "a function definition": [key("signatures", List).mandatory()];
    SIGNATURE "a function signature": [
        key("arguments", List),
        key("optional_arguments", List),
        key("variadic", Boolean),
        key("result", Any),
        IMPLEMENTATION,
    ];

    ARTIFACT_TYPE "an artifact type": TYPE_HEADER + [key("mime_type", Text), key("file_ext", Names), PROPERTIES];
    DATA_TYPE "a data type": TYPE_HEADER + CONSTRAINTS + [
        PROPERTIES,
        key("data_type", Text).v2(),
        key("units", Map).v2(),
        key("canonical_unit", Text).v2(),
        key("prefixes", Map).v2(),
    ];
    CAPABILITY_TYPE "a capability type": TYPE_HEADER + VALID_SOURCES + [PROPERTIES, ATTRIBUTES];
    INTERFACE_TYPE "an interface type": TYPE_HEADER + INTERFACE_MEMBERS + [];
    RELATIONSHIP_TYPE "a relationship type": TYPE_HEADER + [
        PROPERTIES,
        ATTRIBUTES,
        INTERFACES,
        key("valid_target_types", Names).became("valid_capability_types"),
        key("valid_capability_types", Names).was("valid_target_types"),
        key("valid_target_node_types", Names).v2(),
        key("valid_source_node_types", Names).v2(),
    ];
    NODE_TYPE "a node type": TYPE_HEADER + NODE_FEATURES + [];
    GROUP_TYPE "a group type": TYPE_HEADER + [
        PROPERTIES,
        ATTRIBUTES,
        key("members", Names),
        INTERFACES.v1(),
        key("capabilities", Map).v1(),
        key("requirements", List).v1(),
    ];
    POLICY_TYPE "a policy type": TYPE_HEADER + [PROPERTIES, key("targets", Names), key("triggers", Map)];

    SCHEMA "a schema": CONSTRAINTS + [TYPE, DESCRIPTION];
    PROPERTY "a property definition": DOCUMENTATION + VALUE_DEFINITION + CONSTRAINTS + [
        key("required", Boolean),
        key("value", Any),
        key("external-schema", Text).v1(),
    ];
    ATTRIBUTE "an attribute definition": DOCUMENTATION + VALUE_DEFINITION + CONSTRAINTS + [];
    PARAMETER "a parameter definition": DOCUMENTATION + VALUE_DEFINITION + CONSTRAINTS + [
        key("required", Boolean),
        key("value", Any),
        key("mapping", List).v2(),
        key("external-schema", Text).v1(),
    ];
    CAPABILITY_DEFINITION "a capability definition": VALID_SOURCES + [
        TYPE,
        DESCRIPTION,
        PROPERTIES,
        ATTRIBUTES,
        key("occurrences", List).v1(),
    ];
    REQUIREMENT_DEFINITION "a requirement definition": [
        DESCRIPTION,
        key("capability", Text),
        key("node", Text),
        key("relationship", Any),
        NODE_FILTER.v2(),
        key("occurrences", List).became("count_range"),
        key("count_range", List).was("occurrences"),
    ];
    RELATIONSHIP_DEFINITION "a relationship definition": [TYPE, PROPERTIES.v2(), ATTRIBUTES.v2(), INTERFACES];
    INTERFACE_DEFINITION "an interface definition": INTERFACE_MEMBERS + [TYPE, DESCRIPTION];
    OPERATION_DEFINITION "an operation": OPERATION + [];
    OPERATION_ASSIGNMENT "an operation": OPERATION + [];
    OPERATION_IMPLEMENTATION "an implementation": [
        key("primary", Any),
        key("dependencies", List),
        key("timeout", Any).v1(),
        key("operation_host", Text).v1(),
    ];
    ARTIFACT "an artifact definition": [
        // `type` and `file` are mandatory unless they are inherited, which only a later check can tell.
        TYPE,
        key("file", Any),
        key("repository", Text),
        DESCRIPTION,
        key("deploy_path", Text).v1(),
        key("artifact_version", Text),
        // 1.3 section 3.6.7 has `artifact_version` in its table, but `version` in its grammar.
        key("version", Any).v1(),
        key("checksum", Text),
        key("checksum_algorithm", Text),
        PROPERTIES,
    ];

    SERVICE_TEMPLATE "a service template": [
        DESCRIPTION,
        INPUTS,
        OUTPUTS,
        key("node_templates", Map).v1(),
        key("node_templates", Map).v2().mandatory(),
        key("relationship_templates", Map),
        key("groups", Map),
        key("policies", List),
        key("substitution_mappings", Map),
        key("workflows", Map),
        key("functions", Map).v2(),
    ];
    NODE_TEMPLATE "a node template": DOCUMENTATION + NODE_FEATURES + [
        TYPE,
        DIRECTIVES,
        key("count", Any).v2(),
        key("occurrences", List).became("count"),
        key("instance_count", Any).became("count"),
        NODE_FILTER,
        key("copy", Text),
    ];
    RELATIONSHIP_TEMPLATE "a relationship template": DOCUMENTATION + [TYPE, PROPERTIES, ATTRIBUTES, INTERFACES, key("copy", Text)];
    CAPABILITY_ASSIGNMENT "a capability assignment": [PROPERTIES, ATTRIBUTES, DIRECTIVES.v2(), key("occurrences", Any).v1()];
    REQUIREMENT_ASSIGNMENT "a requirement assignment": [
        key("node", Any),
        key("capability", Text),
        key("relationship", Any),
        NODE_FILTER,
        key("occurrences", Any).became("count"),
        key("count", Any).was("occurrences"),
        key("allocation", Map).v2(),
        DIRECTIVES.v2(),
        key("optional", Boolean).v2(),
    ];
    RELATIONSHIP_ASSIGNMENT "a relationship assignment": [TYPE, PROPERTIES, ATTRIBUTES.v2(), INTERFACES];
    INTERFACE_ASSIGNMENT "an interface assignment": INTERFACE_MEMBERS + [TYPE.v1(), DESCRIPTION];
    GROUP "a group": DOCUMENTATION + [TYPE.mandatory(), PROPERTIES, ATTRIBUTES, key("members", Names), INTERFACES.v1()];
    POLICY "a policy": DOCUMENTATION + [TYPE.mandatory(), PROPERTIES, key("targets", Names), key("triggers", Map)];
    TRIGGER "a trigger": [
        DESCRIPTION,
        key("event", Text).v2().mandatory(),
        key("event", Any).v1(),
        key("event_type", Any).became("event"),
        key("schedule", Map).v1(),
        key("target_filter", Map).v1(),
        key("condition", Any),
        key("period", Any).v1(),
        key("evaluations", Any).v1(),
        key("method", Text).v1(),
        key("action", List).v2().mandatory(),
        key("action", Any).v1(),
    ];
    EVENT_FILTER "an event filter": [key("node", Text).mandatory(), key("requirement", Text), key("capability", Text)];
    NODE_FILTER_1 "a node filter": [key("properties", List), key("capabilities", List)];
    CAPABILITY_FILTER "a capability filter": [key("properties", List)];

    WORKFLOW "a workflow": DOCUMENTATION + [
        INPUTS,
        key("preconditions", List).became("precondition"),
        key("precondition", Any).was("preconditions"),
        key("steps", Map),
        IMPLEMENTATION,
        OUTPUTS,
    ];
    PRECONDITION "a precondition": STEP_TARGET + [key("condition", List)];
    STEP "a workflow step": STEP_TARGET + [
        key("operation_host", Text).v1(),
        key("filter", List),
        key("activities", List).mandatory(),
        key("on_success", Any),
        key("on_failure", Any),
    ];
    ACTIVITY "an activity": [key("delegate", Any), key("set_state", Text), key("call_operation", Any), key("inline", Any)];
    WORKFLOW_CALL "a call of a workflow": [key("workflow", Text).mandatory(), INPUTS];
    OPERATION_CALL "a call of an operation": [key("operation", Text).mandatory(), INPUTS];

    SUBSTITUTION_MAPPINGS "the substitution mappings": [
        key("node_type", Text).mandatory(),
        key("substitution_filter", Any).since(V1_3),
        PROPERTIES,
        ATTRIBUTES,
        key("capabilities", Map),
        key("requirements", Map).v1(),
        key("requirements", List).v2(),
        INTERFACES,
    ];
    MAPPING "a mapping": [key("mapping", List).v1(), key("value", Any).v1(), key("properties", Any).v1(), key("attributes", Any).v1()];
}
