//! Which part of the canvas is in view.

use tela_core::picture::{Point, Rect};

const LEAST_ZOOM: f64 = 0.005;
/// Below this zoom no name can be read.
const SPECKS: f64 = 0.2;
const MOST_ZOOM: f64 = 3.0;
/// The pixels that stay free around what is brought into view.
const MARGIN: f64 = 28.0;
const CONTROLS_HEIGHT: f64 = 34.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the origin of the canvas is on the screen.
    pub offset: Point,
    pub zoom: f64,
    /// The width and height of the view, in pixels.
    pub size: Point,
    /// The area that it keeps in view as its size changes, until the user moves it or changes the design.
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

    pub fn view(self) -> Rect {
        Rect::spanning(self.to_world(Point::default()), self.to_world(self.size))
    }

    pub fn pan(&mut self, by: Point) {
        self.offset = self.offset + by;
        self.fitted.take_if(|_| by != Point::default());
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
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.offset = screen - world * self.zoom;
        self.fitted = None;
    }

    /// What is under each of two fingers stays under it, as far as that can be without turning.
    pub fn pinch(&mut self, before: [Point; 2], after: [Point; 2]) {
        let [(old_middle, old_span), (middle, span)] =
            [before, after].map(|[a, b]| ((a + b) * 0.5, (a - b).length().max(1.0)));
        self.zoom_at(old_middle, span / old_span);
        self.pan(middle - old_middle);
    }

    pub fn zoom_by(&mut self, factor: f64) {
        self.zoom_at(self.size * 0.5, factor);
    }

    /// Centres an area, as large as fits but no larger than life.
    pub fn fit(&mut self, area: Rect) {
        let free = self.size - Point::new(0.0, CONTROLS_HEIGHT);
        let room = free - Point::new(MARGIN, MARGIN) * 2.0;
        self.fitted = Some(area);
        self.zoom = (room.x / area.width())
            .min(room.y / area.height())
            .clamp(LEAST_ZOOM, 1.0);
        let offset = free * 0.5 - area.centre() * self.zoom;
        self.offset = Point::new(offset.x.round(), offset.y.round());
    }

    /// Centres an area that was all of another view.
    pub fn fill(&mut self, area: Rect) {
        self.zoom = (self.size.x / area.width())
            .min(self.size.y / area.height())
            .clamp(LEAST_ZOOM, MOST_ZOOM);
        (self.offset, self.fitted) = (self.size * 0.5 - area.centre() * self.zoom, None);
    }

    /// Pans no further than it takes to show an area, or its top left corner if it is too large. From afar, it zooms in.
    pub fn glimpse(&mut self, area: Rect) {
        if self.zoom < SPECKS {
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
