//! Reads function definitions.

use tela_yaml::{Name, Node};

use super::Reader;
use crate::ast::{FunctionDefinition, SchemaDefinition, SignatureDefinition};
use crate::diagnostic::{Diagnostic, Rule};
use crate::grammar::sections;

impl Reader {
    pub(super) fn function(&mut self, name: Name, node: &Node) -> FunctionDefinition {
        let fields = self.fields(&sections::FUNCTION, name.span(), node);
        if let Some(list) = fields.get("signatures")
            && list.items().is_empty()
        {
            let message = format!("`{name}` needs at least one signature");
            self.report(Diagnostic::error(Rule::InvalidDefinition, list.span(), message));
        }
        if name.contains('$') {
            let message = "the name of a function has no `$`";
            let diagnostic = Diagnostic::error(Rule::InvalidDefinition, name.span(), message);
            self.report(diagnostic.help("only a call starts with `$`"));
        }

        let items = fields.items("signatures");
        let signatures = items.iter().map(|node| self.signature(&name, node)).collect();
        FunctionDefinition { name, signatures }
    }

    fn signature(&mut self, function: &Name, node: &Node) -> SignatureDefinition {
        let fields = self.fields(&sections::SIGNATURE, function.span(), node);
        SignatureDefinition {
            arguments: self.schemas(fields.items("arguments")),
            optional_arguments: self.schemas(fields.items("optional_arguments")),
            is_variadic: fields.is_true("variadic"),
            result: fields.get("result").map(|node| self.schema(node)).unwrap_or_default(),
            artifacts: self.implementation_artifacts(function, &fields),
            body: node.clone(),
        }
    }

    fn schemas(&mut self, items: &[Node]) -> Vec<SchemaDefinition> {
        items.iter().map(|node| self.schema(node)).collect()
    }
}
