//! The SVG shape of a card. All coordinates here are relative to the card's top left corner.

use icondata_core::Icon;
use icondata_lu as lucide;
use tela_text::Severity;

use super::icon::draw_tile;
use super::markup::{Escaped, Markup, class_if, px, severity_class};
use super::{Appearance, StatusLabel, SvgShape};
use crate::card::RequirementLabel;
use crate::{Card, Element, Fulfilment, Point, PortSide, Rect};

const CORNER_RADIUS: f64 = 10.0;
/// The distance between the centres of two badges.
const BADGE_SPACING: f64 = 21.0;

pub(super) fn card_shape(card: &Card, appearance: &dyn Appearance) -> SvgShape {
    let status = appearance.status(&card.name);
    let mut markup = Markup::default();
    draw_body(&mut markup, card, status.as_ref());
    draw_tile(&mut markup, card, appearance);
    draw_heading(&mut markup, card);
    draw_capabilities(&mut markup, card, appearance);
    draw_requirements(&mut markup, card, appearance);
    draw_fold_button(&mut markup, card);
    for (index, badge) in badges(card).iter().enumerate() {
        let x = card.rect.width() - 14.0 - index as f64 * BADGE_SPACING;
        badge.draw(&mut markup, Point::new(x, 0.0));
    }
    if let Some(status) = &status {
        draw_status(&mut markup, &card.name, status);
    }

    let host = class_if(card.shows_nested_cards(), "host");
    let inherited = class_if(card.parent.is_some(), "inherited");
    let from_parent = card.parent.as_ref().map(|parent| format!(", from {parent}"));
    SvgShape {
        key: format!("card {}", card.name),
        class: format!(
            "card {host} {inherited} {}",
            appearance.classes(&Element::Node(card.name.clone()))
        ),
        label: Some(format!(
            "{}, {}{}",
            card.name,
            card.subtitles.join(", "),
            from_parent.unwrap_or_default()
        )),
        node: Some(card.name.clone()),
        origin: card.rect.min,
        markup: markup.finish(),
    }
}

fn draw_body(markup: &mut Markup, card: &Card, status: Option<&StatusLabel>) {
    let body = Rect::new(Point::default(), card.rect.width(), card.rect.height());

    // A second outline behind the card shows that there are more nodes in it.
    if card.is_folded || card.implementations.is_some() {
        let class = if card.is_folded { "stack folded" } else { "stack" };
        markup.rect(class, body.shifted(Point::new(5.0, 5.0)), CORNER_RADIUS);
    }

    let worst_problem = card.problems.iter().max().copied();
    markup.rect(&format!("body {}", severity_class(worst_problem)), body, CORNER_RADIUS);

    if status.is_some() {
        markup.rect("tint", body, CORNER_RADIUS);
    } else if card.shows_nested_cards() {
        let (_, family) = card.family.icon_and_class();
        markup.rect(&format!("tint family {family}"), body, CORNER_RADIUS);
    }
}

fn draw_heading(markup: &mut Markup, card: &Card) {
    let baselines: &[f64] = if card.subtitles.len() > 1 {
        &[19.0, 33.0, 46.0]
    } else {
        &[25.0, 40.0]
    };
    // The page enlarges the text when it is zoomed out. These are the limits in percent.
    let [title, subtitle] = card.room_for_text().map(|factor| px(factor * 100.0));
    write!(markup, r#"<g style="--title-room:{title};--subtitle-room:{subtitle}">"#);
    markup.text("title", Point::new(52.0, baselines[0]), &card.title);
    for (subtitle, &baseline) in card.subtitles.iter().zip(&baselines[1..]) {
        markup.text("subtitle", Point::new(52.0, baseline), subtitle);
    }
    write!(markup, "</g>");
}

fn draw_capabilities(markup: &mut Markup, card: &Card, appearance: &dyn Appearance) {
    let is_expanded = appearance.is_expanded(&card.name);
    for dot in &card.capabilities {
        let fits = appearance.accepts_connection(Some(&card.name), PortSide::Capability, &dot.name);
        if !dot.is_used && !is_expanded && !fits {
            continue;
        }
        let (fits, name) = (class_if(fits, "fits"), Escaped(&dot.name));
        write!(
            markup,
            r#"<circle class="dot {fits}" data-capability="{name}" cx="{}" r="3">"#,
            px(dot.x)
        );
        write!(markup, "<title>Capability: {name}</title></circle>");
    }
}

fn draw_requirements(markup: &mut Markup, card: &Card, appearance: &dyn Appearance) {
    for label in &card.requirements {
        draw_requirement(markup, &card.name, label, appearance);
    }

    let is_expanded = appearance.is_expanded(&card.name);
    for label in &card.optional_requirements {
        if is_expanded || appearance.accepts_connection(Some(&card.name), PortSide::Requirement, &label.name) {
            draw_requirement(markup, &card.name, label, appearance);
        }
    }
}

fn draw_requirement(markup: &mut Markup, node: &str, label: &RequirementLabel, appearance: &dyn Appearance) {
    let (class, hint) = match label.fulfilment {
        Fulfilment::Fulfilled => ("fulfilled", "Drag to choose a target."),
        Fulfilment::Dangling => (
            "dangling",
            "It has no target yet. Drag it to one, or leave that to deployment.",
        ),
        Fulfilment::Optional => ("", "It is optional. Drag it to a target."),
    };
    let fits = class_if(
        appearance.accepts_connection(Some(node), PortSide::Requirement, &label.name),
        "fits",
    );
    let name = Escaped(&label.name);
    write!(
        markup,
        r#"<g class="requirement-port {class} {fits}" data-requirement="{name}">"#
    );
    write!(markup, "<title>Requirement: {name}. {hint}</title>");
    markup.label(label.rect, &label.text);
    write!(markup, "</g>");
}

fn draw_fold_button(markup: &mut Markup, card: &Card) {
    let Some(button) = card.fold_button() else { return };
    let (verb, icon) = if card.is_folded {
        ("Unfold", lucide::LuChevronRight)
    } else {
        ("Fold", lucide::LuChevronDown)
    };
    markup.described_group("fold", &format!("{verb} {}", card.name), |markup| {
        markup.rect("", button, 6.0);
        markup.text("", button.max - Point::new(18.0, 6.0), &card.nested_count.to_string());
        markup.icon(icon.data, Point::new(button.max.x - 9.0, button.centre().y), 13.0);
    });
}

/// Draws a status above the card's top left corner, with its badges to the right of it.
fn draw_status(markup: &mut Markup, node: &str, status: &StatusLabel) {
    let width = status.word.chars().count() as f64 * 7.6 + 30.0;
    let rect = Rect::new(Point::new(-6.0, -18.0), width, 18.0);
    markup.described_group("flag", &format!("{node}: {}", status.word), |markup| {
        markup.rect("", rect, 9.0);
        markup.icon(status.icon, Point::new(6.0, -9.0), 12.0);
        markup.text("", Point::new(15.0, -5.0), &status.word);
    });

    for (index, &(icon, description)) in status.badges.iter().enumerate() {
        let badge = Badge {
            icon,
            class: "note",
            meaning: description,
            description: description.to_owned(),
        };
        badge.draw(
            markup,
            Point::new(rect.max.x + 12.0 + index as f64 * BADGE_SPACING, -9.0),
        );
    }
}

/// An icon in a small circle, with a tooltip.
pub(super) struct Badge {
    icon: &'static str,
    class: &'static str,
    /// What a legend says of all badges of this kind.
    pub meaning: &'static str,
    description: String,
}

impl Badge {
    fn new(icon: Icon, class: &'static str, meaning: &'static str, description: impl Into<String>) -> Self {
        Self {
            icon: icon.data,
            class,
            meaning,
            description: description.into(),
        }
    }

    pub fn draw(&self, markup: &mut Markup, centre: Point) {
        markup.described_group(&format!("badge {}", self.class), &self.description, |markup| {
            write!(
                markup,
                r#"<circle class="disc" cx="{}" cy="{}" r="9.5"/>"#,
                px(centre.x),
                px(centre.y)
            );
            markup.icon(self.icon, centre, 12.0);
        });
    }
}

/// The badges on the top edge of a card, from right to left.
pub(super) fn badges(card: &Card) -> Vec<Badge> {
    let mut badges = Vec::new();
    badges.extend(problem_badge(&card.problems));
    badges.extend(card.implementations.as_deref().map(substitution_badge));
    if card
        .directives
        .iter()
        .any(|directive| matches!(directive.as_str(), "select" | "selectable"))
    {
        badges.push(Badge::new(
            lucide::LuCrosshair,
            "note",
            "is selected at deployment",
            "An existing node is selected for this one",
        ));
    }
    if !card.policies.is_empty() {
        badges.push(Badge::new(
            lucide::LuShield,
            "note",
            "has policies",
            format!("Policies: {}", card.policies.join(", ")),
        ));
    }
    if let Some(parent) = &card.parent {
        badges.push(Badge::new(
            lucide::LuFileUp,
            "note",
            "comes from the parent",
            format!("From the parent, {parent}"),
        ));
    }
    badges
}

/// The badge that counts the errors, or the warnings if there are no errors.
fn problem_badge(problems: &[Severity]) -> Option<Badge> {
    let worst = *problems.iter().max()?;
    let (icon, noun) = match worst {
        Severity::Error => (lucide::LuCircleAlert, "error"),
        Severity::Warning => (lucide::LuTriangleAlert, "warning"),
    };
    let count = problems.iter().filter(|&&severity| severity == worst).count();
    let plural = if count > 1 { "s" } else { "" };
    Some(Badge::new(
        icon,
        severity_class(Some(worst)),
        noun,
        format!("{count} {noun}{plural}"),
    ))
}

fn substitution_badge(implementations: &[String]) -> Badge {
    match implementations {
        [] => Badge::new(
            lucide::LuLayers,
            "open",
            "has no single implementation",
            "No implementation matches",
        ),
        [only] => Badge::new(
            lucide::LuLayers,
            "note",
            "is implemented by a service",
            format!("Implemented by {only}"),
        ),
        several => Badge::new(
            lucide::LuLayers,
            "open",
            "has no single implementation",
            format!("{} implementations match", several.len()),
        ),
    }
}
