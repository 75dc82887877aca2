//! The browser's services. Nothing here knows what is on the screen.

pub mod editor;
pub mod files;
pub mod page;
pub mod storage;
pub mod worker;
