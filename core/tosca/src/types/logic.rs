//! Three-valued logic, in which `None` means that it is not known whether something is true.

/// "And": false if any operand is false, and otherwise unknown if any is unknown.
pub(super) fn all_true(operands: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(true);
    for operand in operands {
        match operand {
            Some(false) => return Some(false),
            Some(true) => {}
            None => result = None,
        }
    }
    result
}

/// "Or": true if any operand is true, and otherwise unknown if any is unknown.
pub(super) fn any_true(operands: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    not(all_true(operands.into_iter().map(not)))
}

fn not(operand: Option<bool>) -> Option<bool> {
    operand.map(|is_true| !is_true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_operand_matters_only_if_no_other_decides() {
        assert_eq!(all_true([None, Some(false)]), Some(false));
        assert_eq!(all_true([None, Some(true)]), None);
        assert_eq!(all_true([]), Some(true));
        assert_eq!(any_true([None, Some(true)]), Some(true));
        assert_eq!(any_true([None, Some(false)]), None);
        assert_eq!(any_true([]), Some(false));
    }
}
