//! Lines for the user that a command's work does not depend on. The standard macros panic once their reader has left.

use std::fmt::Display;
use std::io::Write;

/// On standard error.
pub fn note(message: impl Display) {
    _ = writeln!(std::io::stderr(), "note: {message}");
}

/// On standard error.
pub fn error(message: impl Display) {
    _ = writeln!(std::io::stderr(), "tela: {message}");
}

/// On standard output, of a change that has been made.
pub fn done(message: impl Display) {
    _ = writeln!(std::io::stdout(), "{message}");
}
