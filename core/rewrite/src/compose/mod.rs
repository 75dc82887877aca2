//! Translates between a Docker Compose file and a TOSCA 2.0 service on the built-in profile for it.
//!
//! The profile's definitions drive both directions: a key of Compose is the property of the same name if its value fits
//! that property's type, and is kept under `other_keys` otherwise. So nothing is lost, whatever keys a file has.
//!
//! | Module | Job |
//! |---|---|
//! | `import`, `export` | The two directions |
//! | `detection` | Tells Compose files from others |
//! | `references` | The keys that name another part of the application, and so are relationships |
//! | `variables` | `${NAME}` and its kin, which are inputs |
//! | `notation` | What a node's metadata records of how the Compose file was written |
//! | `places` | Which entry of one file is which of the other, so that comments go along |
//! | `equivalence` | Compares a Compose file with the export of its import |

mod detection;
mod equivalence;
mod export;
mod import;
mod notation;
mod places;
mod references;
mod variables;

pub use self::detection::{compose_files, opens_services};
pub use self::export::{ComposeExport, export_compose};
pub use self::import::{ComposeImport, import_compose};

/// The name that Compose looks for first, and that an export gets.
pub const COMPOSE_FILE_NAME: &str = "compose.yaml";

/// The name of the file that an import makes.
pub const IMPORTED_FILE_NAME: &str = "service.yaml";

/// The policy type whose properties are the keys at the top of a Compose file.
const PROJECT_TYPE: &str = "Project";
