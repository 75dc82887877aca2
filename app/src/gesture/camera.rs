//! Which part of the canvas is in view.

use tela_core::diagram::{Point, Rect};

const MIN_ZOOM: f64 = 0.005;
/// Below this zoom no name can be read.
const MIN_LEGIBLE_ZOOM: f64 = 0.2;
const MAX_ZOOM: f64 = 3.0;
/// The pixels that stay free around what is brought into view.
const MARGIN: f64 = 24.0;
/// The pixels at the bottom that the zoom buttons cover.
const CONTROLS_HEIGHT: f64 = 34.0;
/// Within this many pixels of the edge, a drag scrolls the view.
const SCROLLING_EDGE: f64 = 28.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the origin of the canvas is on the screen.
    pub offset: Point,
    pub zoom: f64,
    /// The width and height of the view, in pixels.
    pub size: Point,
    /// The area that is fitted again whenever the size changes, until the user moves the camera or changes the design.
    pub fitted: Option<Rect>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            offset: Point::default(),
            zoom: 1.0,
            size: Point::default(),
            fitted: None,
        }
    }
}

impl Camera {
    pub fn to_world(self, screen: Point) -> Point {
        (screen - self.offset) * self.zoom.recip()
    }

    pub fn to_screen(self, world: Point) -> Point {
        world * self.zoom + self.offset
    }

    /// The part of the canvas that is in view.
    pub fn view(self) -> Rect {
        Rect::spanning(self.to_world(Point::default()), self.to_world(self.size))
    }

    /// Whether a point of the screen is on the canvas.
    pub fn shows(self, screen: Point) -> bool {
        Rect::spanning(Point::default(), self.size).contains(screen)
    }

    /// How far to pan in one frame while a drag is held at a point. It grows towards the edge, and is zero outside.
    pub fn edge_scroll(self, screen: Point) -> Point {
        let depth = |distance: f64| (SCROLLING_EDGE - distance).max(0.0);
        let along = |at: f64, size: f64| (depth(at) - depth(size - at)) / 2.0;
        let step = Point::new(along(screen.x, self.size.x), along(screen.y, self.size.y));
        if self.shows(screen) { step } else { Point::default() }
    }

    pub fn pan(&mut self, offset: Point) {
        self.offset = self.offset + offset;
        if offset != Point::default() {
            self.fitted = None;
        }
    }

    /// What is in the middle stays there when a pane beside the canvas changes its width.
    pub fn resize(&mut self, size: Point) {
        self.offset.x += ((size.x - self.size.x) / 2.0).trunc();
        self.size = size;
        if let Some(area) = self.fitted {
            self.fit(area);
        }
    }

    /// Zooms so that what is at a point of the screen stays there.
    pub fn zoom_at(&mut self, screen: Point, factor: f64) {
        let world = self.to_world(screen);
        self.zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.offset = screen - world * self.zoom;
        self.fitted = None;
    }

    /// Follows two fingers, so that what is under each stays under it, as far as that is possible without rotating.
    pub fn pinch(&mut self, before: [Point; 2], after: [Point; 2]) {
        let middle = |[first, second]: [Point; 2]| (first + second) * 0.5;
        let span = |[first, second]: [Point; 2]| (first - second).length().max(1.0);
        self.zoom_at(middle(before), span(after) / span(before));
        self.pan(middle(after) - middle(before));
    }

    /// Zooms about the middle of the view.
    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom_at(self.size * 0.5, factor);
    }

    /// Centres an area, as large as fits but at no more than 100%.
    pub fn fit(&mut self, area: Rect) {
        let free = self.size - Point::new(0.0, CONTROLS_HEIGHT);
        let room = free - Point::new(MARGIN, MARGIN) * 2.0;
        self.fitted = Some(area);
        self.zoom = (room.x / area.width()).min(room.y / area.height()).clamp(MIN_ZOOM, 1.0);
        let offset = free * 0.5 - area.centre() * self.zoom;
        self.offset = Point::new(offset.x.round(), offset.y.round());
    }

    /// Fills the view with an area, without a margin. This restores someone else's view.
    pub fn fill(&mut self, area: Rect) {
        self.zoom = (self.size.x / area.width())
            .min(self.size.y / area.height())
            .clamp(MIN_ZOOM, MAX_ZOOM);
        self.offset = self.size * 0.5 - area.centre() * self.zoom;
        self.fitted = None;
    }

    /// Pans no further than it takes to show an area, or its top left corner if it is too large. If the zoom is
    /// too low for names to be read, this zooms in on the area.
    pub fn reveal(&mut self, area: Rect) {
        if self.zoom < MIN_LEGIBLE_ZOOM {
            return self.fit(area);
        }
        let (min, max) = (self.to_screen(area.min), self.to_screen(area.max));
        let shift = |min: f64, max: f64, size: f64| {
            if min >= 0.0 && max <= size {
                0.0
            } else {
                (size - MARGIN - max).min(0.0).max(MARGIN - min)
            }
        };
        self.pan(Point::new(
            shift(min.x, max.x, self.size.x),
            shift(min.y, max.y, self.size.y),
        ));
    }
}
