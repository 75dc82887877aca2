//! The variables of a Compose file, and the inputs that stand for them.
//!
//! | Compose | Input |
//! |---|---|
//! | `${TAG}` | `TAG`, with no default |
//! | `${TAG:-latest}` | `TAG`, with that default |
//! | `TAG` with no value, under `environment` | `TAG`, not required |
//! | `$TAG`, `${TAG-latest}`, `${TAG:?message}` | The same, with `compose_syntax` in the metadata |
//!
//! A variable that is written in several of these ways has an input for each, and `compose_variable` names it.

use tela_text::is_variable_name;
use tela_tosca::compose::{Text, TextPart};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Name, Node};

/// The key in an input's metadata for the name of its variable, if that is not the name of the input.
pub(super) const VARIABLE_KEY: &str = "compose_variable";
/// The key in an input's metadata for what follows the name inside the braces, without any default.
pub(super) const SYNTAX_KEY: &str = "compose_syntax";
/// The value of [`SYNTAX_KEY`] for a variable without braces.
pub(super) const NO_BRACES: &str = "no braces";

/// One use of a variable, as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variable<'a> {
    pub name: &'a str,
    pub syntax: Syntax<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Syntax<'a> {
    /// `$NAME`
    NoBraces,
    /// `${NAME}`, with what follows the name, such as `:-latest`.
    Braces(&'a str),
    /// An entry with no value, which takes that of the variable if it is set.
    PassedThrough,
}

/// A part of a string in a Compose file.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Piece<'a> {
    Literal(&'a str),
    /// A `$` that is not doubled, and starts no variable.
    SingleDollar,
    Variable(Variable<'a>),
}

/// Splits a string at its variables. Returns `None` if one is malformed.
pub(super) fn parse(mut text: &str) -> Option<Vec<Piece<'_>>> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once('$') {
        pieces.push(Piece::Literal(before));
        let (piece, length) = match rest.chars().next() {
            Some('$') => (Piece::Literal("$"), 1),
            Some('{') => {
                let end = closing_brace(rest)?;
                let (name, suffix) = split_after_name(&rest[1..end]);
                let has_operator = suffix.strip_prefix(':').unwrap_or(suffix).starts_with(['-', '?', '+']);
                let syntax =
                    (!name.is_empty() && (suffix.is_empty() || has_operator)).then_some(Syntax::Braces(suffix))?;
                (Piece::Variable(Variable { name, syntax }), end + 1)
            }
            _ => match split_after_name(rest) {
                ("", _) => (Piece::SingleDollar, 0),
                (name, _) => (
                    Piece::Variable(Variable {
                        name,
                        syntax: Syntax::NoBraces,
                    }),
                    name.len(),
                ),
            },
        };
        pieces.push(piece);
        text = &rest[length..];
    }
    pieces.push(Piece::Literal(text));
    Some(pieces)
}

/// The offset of the brace that closes the one with which a text starts.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    })
}

fn split_after_name(text: &str) -> (&str, &str) {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return ("", text);
    }
    text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Writes a text as a string of Compose, with a variable for each input. The error says why that cannot be done.
pub(super) fn write(model: SemanticModel, text: &[TextPart], single_dollars: bool) -> Result<String, String> {
    // How a part is written depends on the character after it, so this goes from the end.
    let mut reversed: Vec<char> = Vec::new();
    for part in text.iter().rev() {
        match part {
            TextPart::Literal(literal) => {
                for character in literal.chars().rev() {
                    let would_start_variable =
                        |next: &char| matches!(next, '$' | '{' | '_') || next.is_ascii_alphabetic();
                    if character == '$' && (!single_dollars || reversed.last().is_some_and(would_start_variable)) {
                        reversed.push('$');
                    }
                    reversed.push(character);
                }
            }
            TextPart::Input(input, default) => {
                let needs_braces = reversed.last().copied().is_some_and(is_in_name);
                reversed.extend(
                    write_variable(model, input, default.as_ref(), needs_braces)?
                        .chars()
                        .rev(),
                );
            }
        }
    }
    Ok(reversed.into_iter().rev().collect())
}

fn write_variable(
    model: SemanticModel,
    input: &Name,
    default: Option<&Text>,
    needs_braces: bool,
) -> Result<String, String> {
    let name = variable_of(model, input);
    if !is_variable_name(name) {
        return Err(format!(
            "the input `{name}` needs a name of letters, digits and `_` to be a variable"
        ));
    }
    let suffix = match (default, metadata(model, input, SYNTAX_KEY)) {
        (Some(default), Some("-")) => format!("-{}", write(model, default, false)?),
        (Some(default), _) => format!(":-{}", write(model, default, false)?),
        (None, Some(NO_BRACES)) if !needs_braces => return Ok(format!("${name}")),
        (None, None | Some(NO_BRACES | "-")) => String::new(),
        (None, Some(suffix)) => suffix.to_owned(),
    };

    let written = format!("${{{name}{suffix}}}");
    let expected = Piece::Variable(Variable {
        name,
        syntax: Syntax::Braces(&suffix),
    });
    if parse(&written).is_none_or(|pieces| pieces.get(1) != Some(&expected)) {
        return Err(format!(
            "the input `{input}` would be `{written}`, which Compose reads in another way"
        ));
    }
    Ok(written)
}

/// Whether a text is just the variable `key`, and the entry that has it is to be left out if that is not set.
pub(super) fn is_passed_through(model: SemanticModel, text: &[TextPart], key: &str) -> bool {
    let [TextPart::Input(input, None)] = text else {
        return false;
    };
    let is_optional = model.topology.inputs.get(input).is_some_and(|input| !input.is_required);
    is_optional && variable_of(model, input) == key && metadata(model, input, SYNTAX_KEY).is_none()
}

fn variable_of<'a>(model: SemanticModel<'a>, input: &'a Name) -> &'a str {
    metadata(model, input, VARIABLE_KEY).unwrap_or(input)
}

fn metadata<'a>(model: SemanticModel<'a>, input: &str, key: &str) -> Option<&'a str> {
    let inputs = model.entry().document().service_node()?.get("inputs")?;
    inputs.get(input)?.get("metadata")?.get(key).and_then(Node::text)
}
