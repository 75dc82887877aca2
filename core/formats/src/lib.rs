//! The forms in which a user's work is kept and exchanged: stored designs, links, layout files, folders and archives.
//!
//! - [`design`] has the [`Design`](design::Design), which is a project as a user has it open, and the formats that are
//!   Tela's own: the JSON in browser storage, links, and layout files.
//! - [`package`] has the [`Package`](package::Package), which is the files of a folder or an archive, and the formats of
//!   others: zip, tar, CSAR, manifests and git's ignore files. It converts between packages and designs, and decides
//!   what of a design may be shared.
//!
//! The crate does no I/O: it is given bytes, and reads a folder through [`FolderAccess`](package::FolderAccess). It asks
//! `tela-tosca` which files a service imports and names, but it knows nothing of types, checks or edits.
//!
//! Links, archives and folders come from other people, so their sizes are limited before they are unpacked, and the
//! paths in an archive may not lead out of it.

#![warn(missing_docs)]

pub mod design;
pub mod package;
