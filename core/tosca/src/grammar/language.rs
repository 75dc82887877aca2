//! The features of each version of TOSCA, as one [`Language`] record for each version.
//!
//! Checks, edits and forms ask this record, and never compare versions. The keynames of each section are in
//! [`sections`](super::sections).

/// The features of one version of TOSCA.
#[derive(Debug)]
pub struct Language {
    /// Whether deployment tools accept many departures from the specification, which are then only warnings.
    pub is_lenient: bool,
    /// Whether a file may be written in the [dialect](crate::dialect) of one family of tools.
    pub has_dialects: bool,
    /// Whether types such as `tosca.nodes.Compute` exist with no import, also under short names such as `Compute`.
    pub has_normative_types: bool,
    /// Whether the states of a node are a fixed list, from `initial` to `error`.
    pub has_normative_states: bool,
    /// Whether `template_name`, `template_author` and `template_version` in `metadata` have a meaning. An archive with
    /// no `TOSCA.meta` needs the first and the last.
    pub has_template_metadata: bool,
    /// Whether a file can import a profile by its name.
    pub has_profiles: bool,
    /// Whether importing a service with substitution mappings is enough to make the nodes of that type abstract.
    pub imports_imply_substitution: bool,
    /// Whether the name of a function starts with `$`. A string that starts with `$` is then written with `$$`.
    pub has_dollar_functions: bool,
    /// Whether the types of the arguments and of the result of each function are specified.
    pub has_typed_functions: bool,
    /// Whether the path of a function starts at `SELF` or at a template, and goes on with the keywords `RELATIONSHIP`,
    /// `CAPABILITY`, `SOURCE` and `TARGET`. Otherwise it may start at `HOST`, `SOURCE` or `TARGET`, and has only names.
    pub has_traversal_paths: bool,
    /// Whether `INDEX` in a path is the position of a node among those made from its template (1.3 section 2.20).
    pub has_index_keyword: bool,
    /// Whether constraints, filters and conditions are boolean functions such as `$and`, as opposed to lists of
    /// clauses.
    pub has_condition_expressions: bool,
    /// Whether tools read the file as YAML 1.1, in which `1_000` is a number and any key is taken as a string.
    pub has_yaml_1_1_values: bool,
    /// Whether `nil`, `bytes` and `timestamp` values each have one prescribed notation (2.0 section 9.1).
    pub has_exact_literals: bool,
    /// Whether `scalar-unit.size` and the like are primitive types. Otherwise they are data types derived from
    /// `scalar`.
    pub has_scalar_unit_types: bool,
    /// Whether the version `0.0.0` means that there is no version (1.3 section 3.3.2.5).
    pub has_null_version: bool,
    /// Whether a property with nothing after its name counts as not assigned.
    pub null_means_unassigned: bool,
    /// Whether a list or a map needs an `entry_schema`, and a schema needs a `type`.
    pub requires_schemas: bool,
    /// Whether a bare value in place of a property definition fixes the value. Otherwise it is a default.
    pub has_fixed_values: bool,
    /// Whether a value is also final where it is given in the short notation of a parameter, or as an attribute
    /// mapping.
    pub fixes_short_parameters: bool,
    /// Whether only outgoing parameters may have a `value`, and only incoming ones outside interface types a `mapping`.
    pub separates_parameter_kinds: bool,
    /// Whether the output of an operation may be stored in an attribute of another node.
    pub outputs_reach_other_nodes: bool,
    /// Whether the required properties of a capability need values even if the template does not mention it.
    pub requires_capability_properties: bool,
    /// Whether node templates and requirement assignments have `count`, and the latter also `optional`. Otherwise
    /// a requirement assignment has `occurrences`.
    pub has_count: bool,
    /// Whether a node template has `occurrences` and `instance_count`.
    pub has_node_occurrences: bool,
    /// Whether `create` is a directive, so that a node filter has an effect only together with `select`.
    pub has_create_directive: bool,
    /// Whether a requirement may ask for a capability that only a type derived from its node type has.
    pub matches_derived_targets: bool,
    /// Whether the relationship type of a requirement definition must suit its source, its target and its capability.
    pub restricts_relationship_ends: bool,
    /// Whether a template or a substitution mapping may name an interface that its type lacks.
    pub templates_add_interfaces: bool,
    /// Whether the implementation of an operation may be a whole artifact definition.
    pub has_inline_artifacts: bool,
    /// Whether the operations of an interface are under `operations`, as opposed to beside its keynames.
    pub has_operations_keyname: bool,
    /// Whether an interface may have `notifications`.
    pub has_notifications: bool,
    /// Whether an operation may have `outputs`.
    pub has_operation_outputs: bool,
    /// Whether an implementation and a workflow step say with `operation_host` where they run.
    pub has_operation_host: bool,
    /// Whether only an operation, and not a notification, may have a `timeout`.
    pub has_operation_timeout_only: bool,
    /// Whether a service may have `workflows`.
    pub has_workflows: bool,
    /// Whether `call_operation` may pass `inputs`.
    pub has_activity_inputs: bool,
    /// Whether the event of a trigger has to be a notification of a target. Otherwise it may be any name.
    pub events_are_notifications: bool,
    /// Whether the condition of a trigger has `period`, `evaluations` and `method`.
    pub has_trigger_settings: bool,
    /// Whether a policy type may not change the triggers that it inherits (2.0 section 16.3).
    pub inherited_triggers_are_final: bool,
    /// Whether a group may be a member of a group.
    pub has_nested_groups: bool,
    /// Whether substitution mappings have `substitution_filter`. Otherwise a property that is mapped to a constant says
    /// which nodes a service implements.
    pub has_substitution_filter: bool,
    /// Whether a property may be mapped to a constant.
    pub has_constant_mappings: bool,
    /// Whether properties and attributes are mapped to inputs and outputs, and not directly to those of a node.
    pub maps_values_to_parameters: bool,
    /// Whether a mapping names an input or an output directly, as opposed to in a list of one.
    pub maps_by_bare_name: bool,
    /// Whether the key of a mapping may be a list, such as `[CAPABILITY, host, num_cpus]`.
    pub has_mapping_paths: bool,
    /// Whether requirement mappings are a list, in which a requirement may have several mappings, and one may lead to a
    /// selectable node.
    pub has_requirement_mapping_list: bool,
    /// The keyname of an import for the file to import.
    pub import_location_keyname: &'static str,
    /// The keyname of an import for the prefix of the imported names.
    pub import_namespace_keyname: &'static str,
    /// The keyname under which a definition restricts its values.
    pub constraint_keyname: &'static str,
    /// The text that the name of a function starts with: `$`, or nothing.
    pub function_prefix: &'static str,
}

pub(super) const V1_0: Language = Language {
    is_lenient: true,
    has_dialects: true,
    has_normative_types: true,
    has_normative_states: true,
    has_template_metadata: true,
    has_profiles: false,
    imports_imply_substitution: true,
    has_dollar_functions: false,
    has_typed_functions: false,
    has_traversal_paths: false,
    has_index_keyword: false,
    has_condition_expressions: false,
    has_yaml_1_1_values: true,
    has_exact_literals: false,
    has_scalar_unit_types: true,
    has_null_version: true,
    null_means_unassigned: true,
    requires_schemas: false,
    has_fixed_values: false,
    fixes_short_parameters: false,
    separates_parameter_kinds: false,
    outputs_reach_other_nodes: false,
    requires_capability_properties: false,
    has_count: false,
    has_node_occurrences: false,
    has_create_directive: false,
    matches_derived_targets: true,
    restricts_relationship_ends: false,
    templates_add_interfaces: true,
    has_inline_artifacts: false,
    has_operations_keyname: false,
    has_notifications: false,
    has_operation_outputs: false,
    has_operation_host: true,
    has_operation_timeout_only: true,
    has_workflows: false,
    has_activity_inputs: false,
    events_are_notifications: false,
    has_trigger_settings: false,
    inherited_triggers_are_final: false,
    has_nested_groups: false,
    has_substitution_filter: false,
    has_constant_mappings: true,
    maps_values_to_parameters: false,
    maps_by_bare_name: false,
    has_mapping_paths: false,
    has_requirement_mapping_list: false,
    import_location_keyname: "file",
    import_namespace_keyname: "namespace_prefix",
    constraint_keyname: "constraints",
    function_prefix: "",
};

pub(super) const V1_1: Language = Language {
    has_workflows: true,
    ..V1_0
};

pub(super) const V1_2: Language = Language {
    has_inline_artifacts: true,
    ..V1_1
};

pub(super) const V1_3: Language = Language {
    has_index_keyword: true,
    has_fixed_values: true,
    has_node_occurrences: true,
    has_operations_keyname: true,
    has_notifications: true,
    has_operation_outputs: true,
    has_activity_inputs: true,
    has_trigger_settings: true,
    has_substitution_filter: true,
    maps_values_to_parameters: true,
    ..V1_2
};

pub(super) const V2_0: Language = Language {
    is_lenient: false,
    has_dialects: false,
    has_normative_types: false,
    has_normative_states: false,
    has_template_metadata: false,
    has_profiles: true,
    imports_imply_substitution: false,
    has_dollar_functions: true,
    has_typed_functions: true,
    has_traversal_paths: true,
    has_index_keyword: false,
    has_condition_expressions: true,
    events_are_notifications: true,
    has_yaml_1_1_values: false,
    has_exact_literals: true,
    has_scalar_unit_types: false,
    has_null_version: false,
    null_means_unassigned: false,
    requires_schemas: true,
    fixes_short_parameters: true,
    separates_parameter_kinds: true,
    outputs_reach_other_nodes: true,
    requires_capability_properties: true,
    has_count: true,
    has_node_occurrences: false,
    has_create_directive: true,
    matches_derived_targets: false,
    restricts_relationship_ends: true,
    templates_add_interfaces: false,
    has_operation_host: false,
    has_operation_timeout_only: false,
    has_trigger_settings: false,
    inherited_triggers_are_final: true,
    has_nested_groups: true,
    has_constant_mappings: false,
    maps_by_bare_name: true,
    has_mapping_paths: true,
    has_requirement_mapping_list: true,
    import_location_keyname: "url",
    import_namespace_keyname: "namespace",
    constraint_keyname: "validation",
    function_prefix: "$",
    ..V1_3
};
