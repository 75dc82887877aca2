//! The paths of TOSCA 2.0, in which a keyword announces each move: `[SELF, RELATIONSHIP, db, 0, TARGET, port]`
//! (section 10.3).

use tela_yaml::Node;

use super::{NamedMember, PathResolver, PathResult, Position, Stop, is_name};
use crate::topology::PathError;

impl<'a> PathResolver<'a> {
    pub(super) fn follow_2_0_path(&mut self, start: &Node, steps: &'a [Node]) -> PathResult<NamedMember<'a>> {
        // Only a 1.x path can start with these.
        if matches!(start.text(), Some("SOURCE" | "TARGET" | "HOST")) {
            return Err(misplaced_keyword(start));
        }
        let position = self.go_to_start(start)?;
        self.follow_2_0_steps(position, steps)
    }

    pub(super) fn follow_2_0_steps(
        &mut self,
        mut position: Position<'a>,
        mut steps: &'a [Node],
    ) -> PathResult<NamedMember<'a>> {
        let mut has_moved = false;
        let mut may_be_list = false;
        let mut is_unknown = false;
        loop {
            match steps {
                // `ALL` makes the result a list.
                [index, ..] if index.text() == Some("ALL") => return Err(Stop::Unknown),
                // An index selects one of several nodes or relationships.
                [index, rest @ ..] if !rest.is_empty() && !is_name(index) => steps = rest,
                // Without an index, some processors read the first of several relationships, and others a list of all.
                _ => {
                    if has_moved
                        && let Position::Relationship(relationship) = position
                        && relationship
                            .requirement
                            .is_some_and(|requirement| requirement.count.max != Some(1))
                    {
                        may_be_list |= relationship.assigned.is_some();
                        is_unknown |= relationship.assigned.is_none();
                    }
                }
            }

            let Some((next_position, rest)) = self.follow_keyword(position, steps)? else {
                break;
            };
            position = next_position;
            steps = rest;
            has_moved = true;
        }

        // A name that does not exist is an error even where the result would be unknown.
        let member = self.find_property(position, steps)?;
        if is_unknown {
            Err(Stop::Unknown)
        } else {
            Ok(NamedMember { may_be_list, ..member })
        }
    }

    /// Makes the move that the first step announces, and returns the new position with the steps that are left. Returns
    /// `None` if the first step is the name of a property or an attribute.
    fn follow_keyword(
        &mut self,
        position: Position<'a>,
        steps: &'a [Node],
    ) -> PathResult<Option<(Position<'a>, &'a [Node])>> {
        let [keyword, rest @ ..] = steps else {
            return Ok(None);
        };
        Ok(Some(match (position, keyword.text().unwrap_or_default(), rest) {
            (Position::Node(node), "RELATIONSHIP", [name, rest @ ..]) => (
                Position::Relationship(self.go_to_relationship(node, name, rest.first())?),
                rest,
            ),
            (Position::Node(node), "CAPABILITY", [name, rest @ ..]) => (self.go_to_capability(node, name)?, rest),
            (Position::Relationship(relationship), "SOURCE", _) => {
                (Position::Node(self.go_to_source(relationship)?), rest)
            }
            (Position::Relationship(relationship), "TARGET", _) => {
                (Position::Node(self.go_to_target(relationship)?), rest)
            }
            (Position::Relationship(relationship), "CAPABILITY", _) => {
                (self.go_to_target_capability(relationship)?, rest)
            }
            // Which relationships end at a capability is not known before deployment.
            (Position::Capability { .. }, "RELATIONSHIP", _) => return Err(Stop::Unknown),
            (_, "SOURCE" | "TARGET" | "CAPABILITY" | "RELATIONSHIP", [_, ..]) => {
                return Err(misplaced_keyword(keyword));
            }
            _ => return Ok(None),
        }))
    }
}

fn misplaced_keyword(keyword: &Node) -> Stop {
    keyword.name().map_or(Stop::Unknown, |keyword| {
        Stop::Error(PathError::MisplacedKeyword(keyword))
    })
}
