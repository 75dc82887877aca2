//! A template assigns a property, an attribute, a capability or an operation that its type lacks, or gives no value to
//! a required property.

use tela_tosca::ast::{Interface, TypeKind};
use tela_tosca::topology::{Entity, Feature, NodeId, Owner, SemanticModel};
use tela_tosca::types::Members;

use crate::Report;
use crate::messages::{type_label, unknown_interface, unknown_member, unknown_operation};
use crate::value_checker::{PropertyOwner, check_assigned_properties};

pub(crate) fn check_entity(model: SemanticModel, entity: &Entity, report: &mut Report) {
    if !entity.members.is_complete {
        return;
    }
    check_properties(model, entity, report);
    check_attributes(model, entity, report);
    for interface in &entity.assignments.interfaces {
        check_interface(model, interface, &entity.members, report);
    }
}

fn check_properties(model: SemanticModel, entity: &Entity, report: &mut Report) {
    let must_be_complete = entity.needs_values && !entity.assignments.is_incomplete;
    let owner = must_be_complete.then(|| property_owner(model, entity));
    check_assigned_properties(model, &entity.members, &entity.assignments.properties, owner, report);
}

fn property_owner<'a>(model: SemanticModel, entity: &'a Entity) -> PropertyOwner<'a> {
    if let Some(capability) = &entity.implicit_capability {
        PropertyOwner::capability(&entity.name, capability)
    } else if let Owner::Relationship(id) = entity.owner
        && model.topology.relationships[id.0].assignment.key.span() == entity.name.span()
    {
        PropertyOwner::relationship(&entity.name)
    } else {
        PropertyOwner::template(&entity.name)
    }
}

fn check_attributes(model: SemanticModel, entity: &Entity, report: &mut Report) {
    let members = &entity.members;
    for (name, _) in &entity.assignments.attributes {
        if members.attribute(name).is_none() {
            let label = type_label(model.types, members);
            report.push(unknown_member(
                &label,
                Feature::Attribute,
                name,
                members.attributes.keys(),
            ));
        }
    }
}

fn check_interface(model: SemanticModel, interface: &Interface, members: &Members, report: &mut Report) {
    let name = &interface.name;
    let Some(defined) = members.interfaces.get(name) else {
        // A 1.x template may add an interface if it gives the interface's `type`, or uses that type as its name.
        let has_type = interface.type_name.is_some() || model.types.lookup(name, TypeKind::Interface).found().is_some();
        let is_added = has_type && model.language_at(name.span()).templates_add_interfaces;
        if !is_added {
            report.push(unknown_interface(&type_label(model.types, members), name, members));
        }
        return;
    };

    if !defined.is_complete || interface.type_name.is_some() {
        return;
    }
    for operation in interface.operations_and_notifications() {
        if !defined.operations.contains_key(&operation.name) {
            report.push(unknown_operation(
                &format!("the interface `{name}`"),
                &operation.name,
                defined,
            ));
        }
    }
}

pub(crate) fn check_node(model: SemanticModel, node: NodeId, report: &mut Report) {
    let Some(node_type) = model.type_of(node) else { return };
    if !node_type.members.is_complete {
        return;
    }
    for (name, _) in &model.topology[node].template.capabilities {
        if !node_type.capabilities.contains_key(name) {
            let label = type_label(model.types, &node_type.members);
            report.push(unknown_member(
                &label,
                Feature::Capability,
                name,
                node_type.capabilities.keys(),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn a_misspelt_property_is_not_also_missing() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                misspelt:
                  type: Database
                  properties:
                    nmae: shop  #! unknown-property: `tosca.nodes.Database` has no property `nmae` | did you mean `name`?
                misspelt_keyname:
                  type: Database
                  propertys:  #! unknown-keyname: `propertys` is not a keyname of a node template | did you mean `properties`?
                    name: shop
                bare:  #! missing-property: `bare` needs the property `name`
                  type: Database
                  capabilities:
                    database_endpont: {}  #! unknown-capability: `tosca.nodes.Database` has no capability `database_endpont` | did you mean `database_endpoint`?
                  interfaces:
                    Standard:
                      operations:
                        craete: create.sh  #! unknown-operation: the interface `Standard` has no operation `craete` | did you mean `create`?
                chosen_later:
                  type: Database
                  directives: [select]
        "});
    }
}
