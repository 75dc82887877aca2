//! Lays out a graph of nodes and relationships, and draws it as SVG, DOT or Mermaid.
//!
//! The crate borrows words such as "capability" from TOSCA, but it depends on no crate that reads TOSCA: its input is
//! plain data, which `tela-view` builds. It knows nothing of the DOM either, so the page and the command draw alike.
//!
//! Drawing takes four steps, each with more detail than the one before:
//!
//! | Step | Result | Module |
//! |---|---|---|
//! | [`Graph::arrange`] | [`Positions`], which the user may then change | `layout` |
//! | [`Sketch::flat`] or [`Sketch::nested`] | A rectangle for each node. This is cheap for a large graph. | `sketch` |
//! | [`Sketch::picture`] | A [`Picture`] of the part in view, with ports and routed lines | `picture` |
//! | [`Picture::shapes`] or [`Picture::to_svg`] | SVG elements for the page, or a whole SVG file | `picture::svg` |
//!
//! All steps build on `graph`, on `geometry`, and on `card`, which decides how large a node is and where its ports are.
//! `note` has what the user writes on the canvas.
//!
//! ```
//! use std::sync::Arc;
//!
//! use tela_diagram::{Graph, GraphNode, Sketch};
//!
//! let nodes = vec![GraphNode::named("web"), GraphNode::named("db")];
//! let graph = Arc::new(Graph { nodes, ..Graph::default() });
//! let positions = graph.arrange(16.0 / 9.0, None);
//! let picture = Sketch::flat(graph, &positions).picture(None);
//!
//! assert_eq!(picture.cards.len(), 2);
//! assert!(!picture.cards[0].rect.contains(picture.cards[1].rect.centre()));
//! ```

#![warn(missing_docs)]

mod card;
mod geometry;
mod graph;
mod layout;
mod note;
mod picture;
mod sketch;
mod text_width;

pub use card::Card;
pub use geometry::{Curve, Point, Rect};
pub use graph::{
    BoundaryPort, BoundaryValue, ConnectionStart, DataFlow, DataRead, EdgeKind, Element, Fulfilment, Graph,
    GraphBoundary, GraphEdge, GraphGrouping, GraphNode, NodeFamily, PortMapping, PortSide, Positions, RequirementPort,
    ValueDirection,
};
pub use note::Note;
pub use picture::{
    Appearance, DrawnGroup, FlowPicture, Frame, FramePort, GroupBox, Hit, Images, Line, MAX_IMAGE_BYTES,
    MembershipChanges, Picture, StatusLabel, SvgOptions, SvgShape, escape_xml, image_url,
};
pub use sketch::{Alignment, Block, Sketch, SketchEdge, SnapGuide};
pub use text_width::shortened;
