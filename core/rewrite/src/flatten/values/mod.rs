//! Rewrites a YAML value for its place in the result.
//!
//! Each name gets its new spelling, and each function that reads across the boundary of an abstract node is replaced by
//! what it would read:
//!
//! | Before                            | After                                       | Module      |
//! |-----------------------------------|---------------------------------------------|-------------|
//! | `{ get_input: db_port }`          | `5432`, which the abstract node passes in   | [`inputs`]  |
//! | `{ get_attribute: [db, host] }`   | The output that `host` of `db` is mapped to | [`paths`]   |
//! | `$node_index` in an abstract node | `0`                                         | [`indexes`] |
//!
//! The replacement is rewritten too, in its own context. [`data_types`] then adds what its data type implies, and
//! picks the nested value if the function asks for one.
//!
//! The methods here return `Ok(None)` for a value that reads an optional value which is not given. The caller leaves
//! such a value out.

mod data_types;
mod indexes;
mod inputs;
mod paths;

use tela_text::path;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{Feature, MemberPath, NodeId, Owner, PATH_KEYWORDS};
use tela_tosca::types::Schema;
use tela_yaml::{Node, Value};

use super::{FlattenError, FlattenResult, Flattener};

/// The most values that are written. Each function that is replaced may double the size of the text.
const MAX_VALUES: usize = 2_000_000;
/// The deepest nesting of values. A function that is replaced may lead back to itself.
const MAX_DEPTH: usize = 200;

/// Where a value was written. This decides what its names, its indexes and `SELF` mean.
#[derive(Clone, Copy)]
struct ValueContext {
    instance: InstanceId,
    owner: Owner,
    /// Whether the value replaces a function somewhere else, where `SELF` is not its owner.
    is_moved: bool,
}

impl ValueContext {
    fn in_place(instance: InstanceId, owner: Owner) -> Self {
        Self {
            instance,
            owner,
            is_moved: false,
        }
    }

    fn moved(instance: InstanceId, owner: Owner) -> Self {
        Self {
            instance,
            owner,
            is_moved: true,
        }
    }
}

/// What becomes of a map or a list if one of its children has no value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OnMissingChild {
    /// The collection is data, and goes on without the child.
    Skip,
    /// The collection is a call or its arguments. A call that lacks an argument has no value either.
    DropCall,
}

impl Flattener<'_> {
    /// Rewrites a value that stays with the node, the relationship or the section that it belongs to.
    pub(super) fn rewrite(&mut self, instance: InstanceId, node: &Node, owner: Owner) -> FlattenResult<Option<Value>> {
        self.rewrite_in(ValueContext::in_place(instance, owner), node)
    }

    /// Rewrites a value that replaces a function somewhere else. `schema` is its schema where it was written.
    fn rewrite_moved(
        &mut self,
        instance: InstanceId,
        node: &Node,
        owner: Owner,
        schema: &Schema,
    ) -> FlattenResult<Option<Value>> {
        match self.rewrite_in(ValueContext::moved(instance, owner), node)? {
            Some(value) => self.make_type_explicit(instance, value, schema).map(Some),
            None => Ok(None),
        }
    }

    fn rewrite_in(&mut self, context: ValueContext, node: &Node) -> FlattenResult<Option<Value>> {
        let version = self.tree.model(context.instance).entry_version();
        self.within_limits(|flattener| {
            if let Some(call) = Call::from_node(node, version) {
                flattener.rewrite_call(context, &call)
            } else if flattener.output_paths.contains(&node.span()) {
                flattener.rewrite_output_path(context, node).map(Some)
            } else {
                flattener.rewrite_children(context, node, OnMissingChild::Skip)
            }
        })
    }

    /// Rewrites several values, and leaves out those that have no value.
    fn rewrite_all(&mut self, context: ValueContext, nodes: &[Node]) -> FlattenResult<Vec<Value>> {
        let mut values = Vec::new();
        for node in nodes {
            values.extend(self.rewrite_in(context, node)?);
        }
        Ok(values)
    }

    /// Runs one recursive step of the rewriting, unless it would exceed [`MAX_VALUES`] or [`MAX_DEPTH`].
    fn within_limits<T>(&mut self, step: impl FnOnce(&mut Self) -> FlattenResult<T>) -> FlattenResult<T> {
        self.value_count += 1;
        self.value_depth += 1;
        if self.value_count > MAX_VALUES || self.value_depth > MAX_DEPTH {
            return Err(FlattenError::new(
                "a value depends on itself, or the values are past the limit of 2,000,000 parts and 200 levels",
            ));
        }
        let result = step(self);
        self.value_depth -= 1;
        result
    }

    fn rewrite_call(&mut self, context: ValueContext, call: &Call) -> FlattenResult<Option<Value>> {
        match (call.function(), context.owner) {
            (FunctionKind::GetInput, _) => self.rewrite_get_input(context, call),
            (FunctionKind::GetProperty, _) => self.rewrite_read(context, Feature::Property, call.node, call.arguments),
            (FunctionKind::GetAttribute, _) => {
                self.rewrite_read(context, Feature::Attribute, call.node, call.arguments)
            }
            (FunctionKind::GetArtifact | FunctionKind::GetOperationOutput | FunctionKind::AvailableAllocation, _)
                if self.starts_at_abstract_node(context, call) =>
            {
                Err(self.error_at(
                    context,
                    call.node,
                    "is about an abstract node itself, which will be gone",
                ))
            }
            (FunctionKind::Other, _) if call.bare_name() == "node_index" && self.belongs_to_abstract_node(context) => {
                Ok(Some(indexes::index_of_abstract_node()))
            }
            (FunctionKind::Other, Owner::Relationship(id))
                if call.bare_name() == "relationship_index" && self.belongs_to_abstract_node(context) =>
            {
                self.rewrite_relationship_index(context, id, call.node).map(Some)
            }
            _ => self.keep_call(context, call.node),
        }
    }

    /// Keeps a call as it is written, and rewrites only its name and its arguments.
    fn keep_call(&mut self, context: ValueContext, call: &Node) -> FlattenResult<Option<Value>> {
        self.rewrite_children(context, call, OnMissingChild::DropCall)
    }

    /// Rewrites the items of a list or the entries of a map. A scalar only gets its new spelling.
    fn rewrite_children(
        &mut self,
        context: ValueContext,
        node: &Node,
        on_missing: OnMissingChild,
    ) -> FlattenResult<Option<Value>> {
        if node.scalar().is_some() {
            return Ok(Some(self.rewrite_scalar(context.instance, node)));
        }

        let is_call = on_missing == OnMissingChild::DropCall;
        let flow = node.is_flow();
        if let Some(written_items) = node.as_list() {
            let items = self.rewrite_all(context, written_items)?;
            let lacks_argument = is_call && items.len() < written_items.len();
            return Ok((!lacks_argument).then_some(Value::List { items, flow }));
        }

        let mut entries = Vec::new();
        for entry in node.entries() {
            let value = if is_call && entry.value.as_list().is_some() {
                self.rewrite_children(context, &entry.value, on_missing)?
            } else {
                self.rewrite_in(context, &entry.value)?
            };
            if let Some(value) = value {
                entries.push((self.rewrite_scalar(context.instance, &entry.key), value));
            }
        }
        let lacks_argument = is_call && entries.is_empty();
        Ok((!lacks_argument).then_some(Value::Map { entries, flow }))
    }

    /// Gives a scalar its new spelling, if it names something that has another name or path in the result.
    pub(super) fn rewrite_scalar(&self, instance: InstanceId, scalar: &Node) -> Value {
        self.definitions
            .new_spelling(scalar.span())
            .or_else(|| self.new_template_name(instance, scalar))
            .map_or_else(|| Value::of(scalar), Value::text)
    }

    /// The result's name for the template that a scalar refers to. For an abstract node, that is its first part.
    fn new_template_name(&self, instance: InstanceId, scalar: &Node) -> Option<&str> {
        let tree = self.tree;
        let model = tree.model(instance);
        let definition = self.definitions.referenced_template(model.entry().id, scalar.span())?;
        match model.topology.node_id(scalar.text()?) {
            Some(node) if model.topology.name(node).span() == definition => {
                let parts = tree.leaf_nodes(tree.resolve_selection(NodeInstance { instance, node }));
                parts.first().map(|&part| tree.flat_node_name(part))
            }
            _ => tree.flat_name_at(instance, definition),
        }
    }

    /// The value that an abstract node gives to one of its properties, rewritten for use somewhere else.
    pub(super) fn property_value(
        &mut self,
        node_instance: NodeInstance,
        member: &MemberPath,
    ) -> FlattenResult<Option<Value>> {
        let model = self.tree.model(node_instance.instance);
        let mut values = Vec::new();
        if let Some((property, written_values)) = model.property_with_values(node_instance.node, member) {
            let implied_value = model.implied_value(property);
            // A default that does not apply, such as that of an optional property in 2.0.
            let unused_default = if implied_value.is_none() {
                property.fixed_or_default().map(Node::span)
            } else {
                None
            };

            for (written, owner) in written_values {
                // Tools for 1.x take a property with nothing after its name as not given.
                let is_unassigned = written.is_null() && model.language().null_means_unassigned;
                let value = if is_unassigned { implied_value } else { Some(written) };
                if let Some(value) = value
                    && Some(value.span()) != unused_default
                {
                    values.extend(self.rewrite_moved(node_instance.instance, value, owner, &property.schema)?);
                }
            }
        }
        Ok(if member.is_list() {
            Some(Value::list(values).in_flow())
        } else {
            values.pop()
        })
    }

    /// Whether a value is written in an abstract node, or in one of its requirement assignments.
    fn belongs_to_abstract_node(&self, context: ValueContext) -> bool {
        let instance = context.instance;
        let node = self.tree.model(instance).topology.owning_node(context.owner);
        node.is_some_and(|node| self.is_abstract(NodeInstance { instance, node }))
    }

    fn starts_at_abstract_node(&self, context: ValueContext, call: &Call) -> bool {
        let instance = context.instance;
        let node = self.start_node(context, call);
        node.is_some_and(|node| self.is_abstract(self.tree.resolve_selection(NodeInstance { instance, node })))
    }

    /// The node that the first argument of a call refers to, by its name or by a keyword such as `SELF`.
    fn start_node(&self, context: ValueContext, call: &Call) -> Option<NodeId> {
        let model = self.tree.model(context.instance);
        match (call.head()?.as_str(), context.owner) {
            ("TARGET", Owner::Relationship(id)) => model.topology.relationships[id.0].target.node(),
            (word, owner) if PATH_KEYWORDS.contains(&word) => model.topology.owning_node(owner),
            (name, _) => model.topology.node_id(name),
        }
    }

    /// An error that quotes a value with its line and its file. `reason` is the rest of the sentence.
    fn error_at(&self, context: ValueContext, value: &Node, reason: &str) -> FlattenError {
        let region = self.tree.model(context.instance).region(value.span());
        let file = path::file_name(&region.file);
        let line = region.start.line;
        FlattenError::new(format!("`{}` in line {line} of `{file}` {reason}", Value::of(value)))
    }
}
