//! Function definitions (2.0 section 10.4).

use tela_yaml::{Name, Node};

use super::reader::Reader;
use super::{ArtifactDefinition, SchemaDefinition};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct FunctionDefinition {
    pub name: Name,
    pub signatures: Vec<SignatureDefinition>,
}

#[derive(Clone, Debug)]
pub struct SignatureDefinition {
    pub arguments: Vec<SchemaDefinition>,
    pub optional_arguments: Vec<SchemaDefinition>,
    pub is_variadic: bool,
    pub result: SchemaDefinition,
    /// The artifacts that its implementation defines in place.
    pub artifacts: Vec<ArtifactDefinition>,
    pub body: Node,
}

impl Reader {
    pub(super) fn function(&mut self, name: Name, node: &Node) -> FunctionDefinition {
        let fields = self.fields(&sections::FUNCTION, name.span(), node);
        if let Some(list) = fields.node("signatures").filter(|list| list.items().is_empty()) {
            self.report(Diagnostic::error(
                Rule::InvalidDefinition,
                list.span(),
                format!("`{name}` needs at least one signature"),
            ));
        }
        if name.contains('$') {
            let diagnostic = Diagnostic::error(
                Rule::InvalidDefinition,
                name.span(),
                "the name of a function has no `$`",
            );
            self.report(diagnostic.help("only a call starts with `$`"));
        }
        FunctionDefinition {
            signatures: fields
                .items("signatures")
                .iter()
                .map(|node| self.signature(&name, node))
                .collect(),
            name,
        }
    }

    fn signature(&mut self, function: &Name, node: &Node) -> SignatureDefinition {
        let fields = self.fields(&sections::SIGNATURE, function.span(), node);
        SignatureDefinition {
            arguments: fields.items("arguments").iter().map(|node| self.schema(node)).collect(),
            optional_arguments: fields
                .items("optional_arguments")
                .iter()
                .map(|node| self.schema(node))
                .collect(),
            is_variadic: fields.node("variadic").and_then(Node::boolean).unwrap_or_default(),
            result: fields.node("result").map(|node| self.schema(node)).unwrap_or_default(),
            artifacts: fields
                .node("implementation")
                .map_or(Vec::new(), |node| self.implementation(function, node)),
            body: node.clone(),
        }
    }
}
