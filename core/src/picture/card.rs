//! A node's card. Capabilities are dots on its top edge, and requirements are labelled pills on its bottom edge.

use super::lettering::{pill_width, shortened, text_width};
use super::{Hit, Point, Rect};
use crate::diagnostic::Severity;
use crate::edit::Origin;
use crate::view::{Family, Fulfilment, GraphNode, RequirementPort};

/// A node as it is drawn. Its ports are placed from its top left corner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// The node's name.
    pub name: String,
    /// Where it stands.
    pub rect: Rect,
    /// The name, shortened to fit.
    pub title: String,
    /// The type, shortened to fit.
    pub subtitle: String,
    /// What the node is for.
    pub family: Family,
    /// Its capabilities.
    pub dots: Vec<CapabilityDot>,
    /// Its requirements.
    pub pills: Vec<Pill>,
    /// The optional requirements for which there is no room. They are shown below the card when it is unfolded.
    pub spare_pills: Vec<Pill>,
    /// Its directives.
    pub directives: Vec<String>,
    /// If it is abstract, the implementations that are left for it.
    pub implementations: Option<Vec<String>>,
    /// The policies that reach it.
    pub policies: Vec<String>,
    /// The severity of each problem in it.
    pub problems: Vec<Severity>,
}

/// The port of a capability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CapabilityDot {
    /// The capability's name.
    pub name: String,
    /// From the card's left edge.
    pub x: f64,
}

/// The port of a requirement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pill {
    /// The requirement's name.
    pub name: String,
    /// The name, shortened to fit.
    pub label: String,
    /// From the card's top left corner.
    pub rect: Rect,
    /// Whether it has a target.
    pub fulfilment: Fulfilment,
}

pub(super) const PILL_HEIGHT: f64 = 18.0;
const PILL_GAP: f64 = 4.0;
const DOT_GAP: f64 = 16.0;
const DOT_RADIUS: f64 = 3.5;
/// The icon to the left of the text, and the margin to its right.
const AROUND_TEXT: f64 = 66.0;
/// Optional requirements get a pill while the row is no longer than this.
const USUAL_ROW: f64 = 184.0;

impl Card {
    /// The height of every card.
    pub const HEIGHT: f64 = 60.0;
    /// The width of a card with little on it.
    pub const MIN_WIDTH: f64 = 160.0;

    pub(crate) fn new(node: &GraphNode, (x, y): (i32, i32)) -> Self {
        let (title, subtitle) = (shortened(&node.name, 30), shortened(&node.type_label, 34));
        // A type's own requirements come last, and matter more than those that it inherits.
        let all = node.requirements.iter().rev().map(Pill::new);
        let (mut pills, optional): (Vec<Pill>, Vec<Pill>) =
            all.partition(|pill| pill.fulfilment != Fulfilment::Optional);
        let mut spare_pills = Vec::new();
        for pill in optional {
            let has_room = spare_pills.is_empty() && row_width(&pills) + pill.rect.width() <= USUAL_ROW;
            if has_room { &mut pills } else { &mut spare_pills }.push(pill);
        }
        let text = text_width(&title, 13.5).max(text_width(&subtitle, 11.0)) + AROUND_TEXT;
        let width = (text.max(row_width(&pills) + 16.0).max(Self::MIN_WIDTH) / 10.0).ceil() * 10.0;
        for (row, pills) in (1..).zip(spare_pills.chunks_mut(3)) {
            line_up(pills, width, f64::from(row));
        }
        let mut card = Self {
            name: node.name.clone(),
            rect: Rect::new(Point::new(x.into(), y.into()), width, Self::HEIGHT),
            title,
            subtitle,
            family: node.family,
            dots: node.capabilities.iter().map(|name| CapabilityDot { name: name.clone(), x: 0.0 }).collect(),
            pills,
            spare_pills,
            directives: node.directives.clone(),
            implementations: node.implementations.clone(),
            policies: node.policies.clone(),
            problems: node.problems.clone(),
        };
        card.face(|_| None, |_| None);
        card
    }

    /// Orders the ports by where the other ends of their lines are, so that the lines do not cross at the card.
    ///
    /// The dots that are in use go in the middle.
    pub(super) fn face(&mut self, of_pill: impl Fn(&str) -> Option<f64>, of_dot: impl Fn(&str) -> Option<f64>) {
        let centre = self.rect.centre().x;
        let place = |x: Option<f64>, unused: f64| x.unwrap_or(unused);
        let goes_right = self
            .pills
            .iter()
            .filter_map(|pill| of_pill(&pill.name))
            .reduce(f64::min)
            .is_some_and(|x| x > centre + 40.0);
        let aside = if goes_right { f64::NEG_INFINITY } else { f64::INFINITY };
        self.pills.sort_by(|a, b| place(of_pill(&a.name), aside).total_cmp(&place(of_pill(&b.name), aside)));
        line_up(&mut self.pills, self.rect.width(), 0.0);

        self.dots
            .sort_by(|a, b| place(of_dot(&a.name), f64::INFINITY).total_cmp(&place(of_dot(&b.name), f64::INFINITY)));
        let unused = self.dots.iter().filter(|dot| of_dot(&dot.name).is_none()).count();
        if unused < self.dots.len() {
            self.dots.rotate_right(unused / 2);
        }
        let gaps = self.dots.len().saturating_sub(1) as f64;
        let gap = DOT_GAP.min((self.rect.width() - 70.0) / gaps.max(1.0));
        for (index, dot) in self.dots.iter_mut().enumerate() {
            dot.x = (self.rect.width() / 2.0 + (index as f64 - gaps / 2.0) * gap).round();
        }
    }

    /// Where a line leaves for a requirement.
    pub(super) fn outlet(&self, requirement: Option<&str>) -> Point {
        let pill = self.pills.iter().chain(&self.spare_pills).find(|pill| Some(pill.name.as_str()) == requirement);
        pill.map_or(self.rect.bottom_centre(), |pill| self.rect.min + pill.rect.bottom_centre())
    }

    /// Where a line arrives at a capability.
    pub(super) fn inlet(&self, capability: Option<&str>) -> Point {
        let dot = self.dots.iter().find(|dot| Some(dot.name.as_str()) == capability);
        dot.map_or(self.rect.top_centre(), |dot| self.rect.min + Point::new(dot.x, -DOT_RADIUS))
    }

    pub(super) fn hit(&self, point: Point) -> Option<Hit> {
        if !self.rect.grown(PILL_HEIGHT).contains(point) {
            return None;
        }
        let dot =
            self.dots.iter().find(|dot| (point - self.rect.min - Point::new(dot.x, 0.0)).length() <= DOT_GAP / 2.0);
        let on_body = || {
            (dot.is_some() || self.rect.contains(point))
                .then(|| Hit::Node(self.name.clone(), dot.map(|dot| dot.name.clone())))
        };
        self.hit_among(&self.pills, point).or_else(on_body)
    }

    pub(super) fn hit_among(&self, pills: &[Pill], point: Point) -> Option<Hit> {
        let pill = pills.iter().find(|pill| pill.rect.grown(PILL_GAP / 2.0).contains(point - self.rect.min))?;
        Some(Hit::Port(Origin::Requirement { node: self.name.clone(), name: pill.name.clone() }))
    }
}

impl Pill {
    fn new(port: &RequirementPort) -> Self {
        let label = shortened(&port.name, 22);
        Self {
            name: port.name.clone(),
            rect: Rect::new(Point::default(), pill_width(&label), PILL_HEIGHT),
            label,
            fulfilment: port.fulfilment,
        }
    }
}

fn row_width(pills: &[Pill]) -> f64 {
    pills.iter().map(|pill| pill.rect.width() + PILL_GAP).sum::<f64>() - PILL_GAP
}

/// Centres pills in a row. Row 0 is on the card's bottom edge.
fn line_up(pills: &mut [Pill], card_width: f64, row: f64) {
    let top = Card::HEIGHT - PILL_HEIGHT / 2.0 + row * (PILL_HEIGHT + PILL_GAP);
    let mut left = ((card_width - row_width(pills)) / 2.0).round();
    for pill in pills {
        pill.rect = Rect::new(Point::new(left, top), pill.rect.width(), PILL_HEIGHT);
        left = pill.rect.max.x + PILL_GAP;
    }
}
