//! A picture as SVG elements. The page shows these, and an export is made of them. `picture.css` styles both.

use icondata_core::Icon;
use icondata_lu as lucide;
use tela_text::Severity;

use super::svg::{Markup, Text, n};
use super::{Arrow, Card, Chip, Curve, FlowPicture, Frame, Line, Picture, Pill, Point, Rect, Zone};
use crate::graph::{Element, Family, Fulfilment, Side, Stroke};

/// How things are to look, beyond what they are. `()` adds nothing.
pub trait Looks {
    /// More CSS classes for a card, a line, a group or the frame.
    fn classes(&self, _element: &Element) -> String {
        String::new()
    }

    /// Whether a subject is selected, which brings out the lines that touch it.
    fn is_selected(&self, _element: &Element) -> bool {
        false
    }

    /// A word over a node's card.
    fn flag(&self, _node: &str) -> Option<Flag> {
        None
    }

    /// Whether a node shows the requirements for which it has no room.
    fn shows_spare(&self, _node: &str) -> bool {
        false
    }

    /// Whether the line that is being drawn may end at a port of a node, or with None of the boundary.
    fn fits(&self, _node: Option<&str>, _side: Side, _port: &str) -> bool {
        false
    }
}

impl Looks for () {}

/// What a rehearsal or a comparison says of a node. Icons are SVG elements on a square of 24.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Flag {
    /// The word.
    pub word: String,
    /// Its icon.
    pub icon: &'static str,
    /// More icons after it, each with its meaning.
    pub marks: Vec<(&'static str, &'static str)>,
}

/// One `<g>` element.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// What tells it from the others, from one picture to the next.
    pub key: String,
    /// Its CSS classes.
    pub class: String,
    /// Its name for a screen reader, if it is one thing.
    pub label: Option<String>,
    /// The node, if it is a card.
    pub node: Option<String>,
    /// The origin of its content.
    pub at: Point,
    /// Its content, in which all text is escaped.
    pub markup: String,
}

const TINTS: [&str; 5] = ["compute", "application", "network", "storage", "container"];
const BADGE_PITCH: f64 = 21.0;

fn problem(severity: Option<Severity>) -> &'static str {
    severity.map_or("", |severity| {
        if severity == Severity::Error {
            "error"
        } else {
            "warning"
        }
    })
}

fn class_if(holds: bool, class: &'static str) -> &'static str {
    if holds { class } else { "" }
}

impl Family {
    /// Its icon, and the CSS class that gives its colour.
    #[doc(hidden)]
    pub fn sign(self) -> (Icon, &'static str) {
        match self {
            Self::Compute => (lucide::LuServer, "compute"),
            Self::Container => (lucide::LuContainer, "container"),
            Self::Software => (lucide::LuCog, "software"),
            Self::Application => (lucide::LuAppWindow, "application"),
            Self::Database => (lucide::LuDatabase, "database"),
            Self::Storage => (lucide::LuHardDrive, "storage"),
            Self::Network => (lucide::LuNetwork, "network"),
            Self::Other => (lucide::LuBox, "other"),
        }
    }
}

impl Picture {
    /// Its shapes, with those of a data flow, from the back to the front.
    pub fn shapes(&self, flow: Option<&FlowPicture>, looks: &dyn Looks) -> Vec<Shape> {
        let cards = |is_open: bool| {
            self.cards
                .iter()
                .filter(move |card| card.is_open() == is_open)
                .map(|shown| card(shown, looks))
        };
        let mut shapes = Vec::from_iter(self.frame.iter().map(|frame| outline(frame, looks)).chain(cards(true)));
        let (regions, labels): (Vec<Shape>, Vec<Shape>) =
            self.zones.iter().rev().map(|shown| zone(shown, looks)).unzip();
        shapes.extend(regions);
        shapes.extend(self.frame.iter().map(|frame| values("values", &frame.chips, looks)));
        shapes.extend(flow.map(|flow| values("flow", &flow.chips, looks)));
        shapes.extend(
            self.lines
                .iter()
                .map(|shown| line(shown, flow.is_some(), looks))
                .chain(labels),
        );
        shapes.extend(
            self.frame
                .iter()
                .map(|frame| outer_ports(frame, looks))
                .chain(cards(false)),
        );
        shapes.extend(flow.iter().flat_map(|flow| &flow.arrows).map(arrow));
        shapes
    }
}

impl Curve {
    /// The content of a line's shape. Every line arrives going down.
    pub fn markup(&self) -> String {
        let (mut markup, end) = (Markup::default(), self.end());
        markup.way(
            self,
            format_args!(
                "M {} {} h 8 l -4 {} z",
                n(end.x) - 4,
                n(end.y) - 1,
                n(Picture::ARROW) + 1
            ),
        );
        markup.0
    }
}

fn line(line: &Line, is_faint: bool, looks: &dyn Looks) -> Shape {
    /// A browser works out every dash of a line in each frame, also of those far out of view.
    const LONGEST_DASHED: f64 = 3000.0;
    let stroke = match line.stroke {
        Stroke::Connecting | Stroke::Depending if (line.curve.end() - line.curve.start()).length() > LONGEST_DASHED => {
            "far"
        }
        Stroke::Hosting => "hosting",
        Stroke::Connecting => "connecting",
        Stroke::Depending => "depending",
        Stroke::Mapping => "mapping",
    };
    let is_related = line
        .nodes
        .iter()
        .any(|name| looks.is_selected(&Element::Node(name.clone())));
    let states = [
        class_if(is_faint, "faint"),
        class_if(is_related, "related"),
        problem(line.problem),
        &looks.classes(&line.element),
    ];
    let key = match &line.element {
        Element::Relationship { source, position } => format!("line {position} {source}"),
        Element::Mapping(number) => format!("mapping {number} {}", line.title),
        _ => String::new(),
    };
    Shape {
        key,
        class: format!("line {stroke} {}", states.join(" ")),
        label: Some(line.title.clone()),
        markup: line.curve.markup(),
        ..Shape::default()
    }
}

fn card(card: &Card, looks: &dyn Looks) -> Shape {
    let (mut markup, (icon, family)) = (Markup::default(), card.family.sign());
    let body = Rect::new(Point::default(), card.rect.width(), card.rect.height());
    if card.implementations.is_some() || card.is_folded {
        markup.rect(
            if card.is_folded { "stack folded" } else { "stack" },
            body.shifted(Point::new(5.0, 5.0)),
            10.0,
        );
    }
    markup.rect(
        &format!("body {}", problem(card.problems.iter().max().copied())),
        body,
        10.0,
    );
    let flag = looks.flag(&card.name);
    if card.is_open() || flag.is_some() {
        markup.rect(
            &if flag.is_some() {
                "tint".to_owned()
            } else {
                format!("tint family {family}")
            },
            body,
            10.0,
        );
    }
    markup.group(&format!("family {family}"), None, |markup| {
        markup.rect("tile", Rect::new(Point::new(11.0, 11.0), 32.0, 32.0), 8.0);
        markup.glyph(icon.data, Point::new(27.0, 27.0), 16.0);
    });
    markup.text("title", Point::new(52.0, 25.0), &card.title);
    markup.text("subtitle", Point::new(52.0, 40.0), &card.subtitle);
    for dot in &card.dots {
        let (fits, name) = (
            class_if(looks.fits(Some(&card.name), Side::Capability, &dot.name), "fits"),
            Text(&dot.name),
        );
        write!(
            markup,
            r#"<circle class="dot {fits}" data-capability="{name}" cx="{}" r="3"><title>Capability: {name}</title></circle>"#,
            n(dot.x)
        );
    }
    let shows_spare = looks.shows_spare(&card.name);
    for own in card.pills.iter().chain(card.spare_pills.iter().filter(|_| shows_spare)) {
        pill(
            &mut markup,
            own,
            looks.fits(Some(&card.name), Side::Requirement, &own.name),
        );
    }
    if !shows_spare && !card.spare_pills.is_empty() {
        markup.text(
            "spare",
            body.max - Point::new(8.0, 13.0),
            &format!("+{}", card.spare_pills.len()),
        );
    }
    if let Some(button) = card.fold_button() {
        let (verb, icon) = if card.is_folded {
            ("Unfold", lucide::LuChevronRight)
        } else {
            ("Fold", lucide::LuChevronDown)
        };
        markup.group("fold", Some(&format!("{verb} {}", card.name)), |markup| {
            markup.rect("", button, 6.0);
            markup.text(
                "",
                Point::new(button.max.x - 18.0, button.max.y - 6.0),
                &card.holds.to_string(),
            );
            markup.glyph(icon.data, Point::new(button.max.x - 9.0, button.centre().y), 13.0);
        });
    }
    for (index, (icon, class, meaning)) in badges(card).into_iter().enumerate() {
        badge(
            &mut markup,
            class,
            &meaning,
            icon.data,
            Point::new(body.max.x - 14.0 - index as f64 * BADGE_PITCH, 0.0),
        );
    }
    flag.into_iter()
        .for_each(|flag| self::flag(&mut markup, &card.name, &flag));
    let origin = card
        .parent
        .as_ref()
        .map(|parent| format!(", from {parent}"))
        .unwrap_or_default();
    Shape {
        key: format!("card {}", card.name),
        class: format!(
            "card {} {} {}",
            class_if(card.is_open(), "host"),
            class_if(card.parent.is_some(), "inherited"),
            looks.classes(&Element::Node(card.name.clone()))
        ),
        label: Some(format!("{}, {}{origin}", card.name, card.subtitle)),
        node: Some(card.name.clone()),
        at: card.rect.min,
        markup: markup.0,
    }
}

fn pill(
    markup: &mut Markup,
    Pill {
        name,
        label,
        rect,
        fulfilment,
    }: &Pill,
    fits: bool,
) {
    let (class, hint) = match fulfilment {
        Fulfilment::Fulfilled => ("fulfilled", "Drag to choose a target."),
        Fulfilment::Dangling => (
            "dangling",
            "It has no target yet. Drag it to one, or leave that to deployment.",
        ),
        Fulfilment::Optional => ("", "It is optional. Drag it to a target."),
    };
    let (name, fits) = (Text(name), class_if(fits, "fits"));
    write!(
        markup,
        r#"<g class="pill {class} {fits}" data-requirement="{name}"><title>Requirement: {name}. {hint}</title>"#
    );
    markup.tag(*rect, label);
    write!(markup, "</g>");
}

fn badges(card: &Card) -> Vec<(Icon, &'static str, String)> {
    let problems = card.problems.iter().max().map(|&worst| {
        let (class, count) = (
            problem(Some(worst)),
            card.problems.iter().filter(|&&severity| severity == worst).count(),
        );
        let icon = if worst == Severity::Error {
            lucide::LuCircleAlert
        } else {
            lucide::LuTriangleAlert
        };
        (icon, class, format!("{count} {class}{}", class_if(count > 1, "s")))
    });
    let substitution = card.implementations.as_deref().map(|paths| match paths {
        [] => (lucide::LuLayers, "open", "No implementation matches".to_owned()),
        [only] => (lucide::LuLayers, "note", format!("Implemented by {only}")),
        _ => (
            lucide::LuLayers,
            "open",
            format!("{} implementations match", paths.len()),
        ),
    });
    let is_selected = card
        .directives
        .iter()
        .any(|directive| matches!(directive.as_str(), "select" | "selectable"));
    let selection = is_selected.then(|| {
        (
            lucide::LuCrosshair,
            "note",
            "An existing node is selected for this one".to_owned(),
        )
    });
    let policies = (!card.policies.is_empty()).then(|| {
        (
            lucide::LuShield,
            "note",
            format!("Policies: {}", card.policies.join(", ")),
        )
    });
    let parent = card
        .parent
        .as_ref()
        .map(|parent| (lucide::LuFileUp, "note", format!("From the parent, {parent}")));
    [problems, substitution, selection, policies, parent]
        .into_iter()
        .flatten()
        .collect()
}

fn badge(markup: &mut Markup, class: &str, meaning: &str, icon: &str, centre: Point) {
    markup.group(&format!("badge {class}"), Some(meaning), |markup| {
        write!(
            markup,
            r#"<circle class="disc" cx="{}" cy="{}" r="9.5"/>"#,
            n(centre.x),
            n(centre.y)
        );
        markup.glyph(icon, centre, 12.0);
    });
}

fn flag(markup: &mut Markup, node: &str, Flag { word, icon, marks }: &Flag) {
    let rect = Rect::new(Point::new(-6.0, -18.0), word.chars().count() as f64 * 7.6 + 30.0, 18.0);
    markup.group("flag", Some(&format!("{node}: {word}")), |markup| {
        markup.rect("", rect, 9.0);
        markup.glyph(icon, Point::new(6.0, -9.0), 12.0);
        markup.text("", Point::new(15.0, -5.0), word);
    });
    for (index, (icon, meaning)) in marks.iter().enumerate() {
        badge(
            markup,
            "note",
            meaning,
            icon,
            Point::new(rect.max.x + 12.0 + index as f64 * BADGE_PITCH, -9.0),
        );
    }
}

/// The regions, which lie under the lines, and the labels, which lie over them.
fn zone(zone: &Zone, looks: &dyn Looks) -> (Shape, Shape) {
    let (mut regions, mut labels) = (Markup::default(), Markup::default());
    for island in &zone.islands {
        regions.rect("outline", island.rect, 14.0);
        labels.group("tab", Some(&format!("Group {}", zone.name)), |markup| {
            markup.tag(island.label, &zone.title)
        });
    }
    let colour = if zone.problem.is_some() {
        problem(zone.problem).to_owned()
    } else {
        format!("family {}", TINTS[zone.number % TINTS.len()])
    };
    let class = format!("zone {colour} {}", looks.classes(&Element::Group(zone.name.clone())));
    let shape = |kind: &str, markup: Markup| Shape {
        key: format!("{kind} {}", zone.name),
        class: class.clone(),
        markup: markup.0,
        ..Shape::default()
    };
    (shape("zone", regions), shape("label", labels))
}

fn outline(frame: &Frame, looks: &dyn Looks) -> Shape {
    let mut markup = Markup::default();
    markup.rect("outline", frame.rect, 18.0);
    markup.group("tab", None, |markup| markup.tag(frame.tab, &frame.title));
    let class = format!("frame {} {}", problem(frame.problem), looks.classes(&Element::Boundary));
    Shape {
        key: "frame".to_owned(),
        class,
        label: Some(format!("Boundary of {}", frame.title)),
        markup: markup.0,
        ..Shape::default()
    }
}

fn outer_ports(frame: &Frame, looks: &dyn Looks) -> Shape {
    let mut markup = Markup::default();
    for port in &frame.ports {
        let noun = if port.side == Side::Capability {
            "capability"
        } else {
            "requirement"
        };
        let class = [
            "pill outer",
            class_if(port.is_mapped, "fulfilled"),
            class_if(looks.fits(None, port.side, &port.name), "fits"),
        ];
        markup.group(
            &class.join(" "),
            Some(&format!("Outer {noun} {}", port.name)),
            |markup| markup.tag(port.rect, &port.label),
        );
    }
    Shape {
        key: "ports".to_owned(),
        markup: markup.0,
        ..Shape::default()
    }
}

fn values(key: &str, chips: &[Chip], looks: &dyn Looks) -> Shape {
    let mut markup = Markup::default();
    for chip in chips {
        markup.group(
            &["value", problem(chip.problem), class_if(chip.is_mapped, "mapped")].join(" "),
            None,
            |markup| {
                for (node, curve) in &chip.threads {
                    let is_related =
                        looks.is_selected(&Element::Node(node.clone())) || looks.is_selected(&Element::Boundary);
                    markup.group(if is_related { "thread related" } else { "thread" }, None, |markup| {
                        markup.level_way(curve, true)
                    });
                }
                markup.group("", Some(&chip.meaning), |markup| {
                    markup.rect("", chip.rect, 6.0);
                    markup.text(
                        "title",
                        Point::new(chip.rect.centre().x, chip.rect.min.y + 13.0),
                        &chip.title,
                    );
                    markup.text(
                        "subtitle",
                        Point::new(chip.rect.centre().x, chip.rect.min.y + 26.0),
                        &chip.subtitle,
                    );
                });
            },
        );
    }
    Shape {
        key: key.to_owned(),
        class: key.to_owned(),
        markup: markup.0,
        ..Shape::default()
    }
}

fn arrow(arrow: &Arrow) -> Shape {
    let mut markup = Markup::default();
    write!(markup, "<title>{}</title>", Text(&arrow.meaning));
    markup.level_way(&arrow.curve, arrow.points_right);
    markup.group("tab", None, |markup| markup.tag(arrow.tag, &arrow.label));
    let class = format!("arrow {}", class_if(arrow.is_early, "warning"));
    Shape {
        key: format!("arrow {}", arrow.meaning),
        class,
        label: Some(arrow.meaning.clone()),
        markup: markup.0,
        ..Shape::default()
    }
}
