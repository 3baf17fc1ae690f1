//! The palette, and the few strokes that the plots are made of.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Drawn;
use crate::analysis::plots::COLOURS;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// A colour for each theme, and how much of it is mixed into the paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint([u32; 2], f64);

pub const fn paint(light: u32, dark: u32) -> Paint {
    Paint([light, dark], 1.0)
}

/// Okabe and Ito's colours first, since they stay apart under colour blindness.
const PALETTE: [Paint; COLOURS] = [
    paint(0x0072B2, 0x3D9BDB),
    paint(0xE69F00, 0xE69F00),
    paint(0x009E73, 0x1DB589),
    paint(0xCC79A7, 0xD98BB7),
    paint(0x56B4E9, 0x8FD3F7),
    paint(0x7B5CC4, 0xA08AE0),
    paint(0x8C9A1E, 0xB4C23F),
    paint(0x9C5B3C, 0xC4835F),
    paint(0x1B7F8C, 0x3BAAB8),
    paint(0x5B677A, 0x8794A9),
];
pub const PAPER: Paint = paint(0xFFFFFF, 0x1A1F29);
pub const INK: Paint = paint(0x1A2233, 0xE4E8F0);
pub const MUTED: Paint = paint(0x5A667A, 0xA3AEC0);
pub const GRID: Paint = paint(0xE6E9EF, 0x2E3644);
pub const STAGING: Paint = paint(0xC3CBD8, 0x566074);
pub const WAITING: Paint = paint(0xEE9150, 0xF2A66E);
pub const ALARM: Paint = paint(0xC42B1C, 0xF2695C);
pub const ACCENT: Paint = paint(0x2457D6, 0x8AB0FF);
const FONT: &str = "Inter, system-ui, sans-serif";
/// On the wide side, in tenths of a pixel.
const LETTER_WIDTH: usize = 63;

pub fn colour(index: usize) -> Paint {
    PALETTE[index % COLOURS]
}

/// Mixed with the paper rather than made translucent, so that overlapping marks do not darken.
pub fn tint(Paint(colours, own): Paint, strength: f64) -> Paint {
    Paint(colours, own * strength)
}

impl Paint {
    fn on(self, theme: Theme) -> RGBColor {
        let [own, paper] = [self, PAPER].map(|paint| paint.0[theme as usize].to_be_bytes());
        let mixed = |channel: usize| {
            (f64::from(paper[channel])
                + (f64::from(own[channel]) - f64::from(paper[channel])) * self.1)
                .round() as u8
        };
        RGBColor(mixed(1), mixed(2), mixed(3))
    }

    pub fn css(self) -> String {
        let [light, dark] = [Theme::Light, Theme::Dark]
            .map(|theme| self.on(theme))
            .map(|RGBColor(red, green, blue)| format!("#{red:02x}{green:02x}{blue:02x}"));
        format!("light-dark({light},{dark})")
    }
}

pub struct Pen<Backend: DrawingBackend> {
    area: DrawingArea<Backend, Shift>,
    theme: Theme,
}

impl<Backend: DrawingBackend> Pen<Backend> {
    pub fn new(backend: Backend, theme: Theme) -> Self {
        Self {
            area: backend.into_drawing_area(),
            theme,
        }
    }

    /// For what stands below this height.
    pub fn below(&self, top: i32) -> Self {
        Self {
            area: self.area.margin(top, 0, 0, 0),
            theme: self.theme,
        }
    }

    pub fn block(
        &self,
        (left, right): (i32, i32),
        (top, bottom): (i32, i32),
        paint: Paint,
    ) -> Drawn<Backend> {
        self.area.draw(&Rectangle::new(
            [(left, top), (right, bottom)],
            paint.on(self.theme).filled(),
        ))
    }

    /// Blocks from left to right. Those that touch are drawn as one.
    pub fn runs(
        &self,
        spans: impl Iterator<Item = (i32, i32)>,
        rows: (i32, i32),
        paint: Paint,
    ) -> Drawn<Backend> {
        let mut merged: Vec<(i32, i32)> = Vec::new();
        for (left, right) in spans {
            match merged.last_mut().filter(|last| left <= last.1) {
                Some(last) => last.1 = last.1.max(right),
                None => merged.push((left, right)),
            }
        }
        merged
            .into_iter()
            .try_for_each(|span| self.block(span, rows, paint))
    }

    pub fn line(&self, points: Vec<(i32, i32)>, paint: Paint, width: u32) -> Drawn<Backend> {
        self.area.draw(&PathElement::new(
            without_straight_runs(points),
            paint.on(self.theme).stroke_width(width),
        ))
    }

    pub fn area(&self, points: Vec<(i32, i32)>, paint: Paint) -> Drawn<Backend> {
        self.area.draw(&Polygon::new(
            without_straight_runs(points),
            paint.on(self.theme).filled(),
        ))
    }

    pub fn text(&self, text: &str, at: (i32, i32), anchor: HPos, paint: Paint) -> Drawn<Backend> {
        self.area.draw_text(
            text,
            &(FONT, 11)
                .into_font()
                .color(&paint.on(self.theme))
                .pos(Pos::new(anchor, VPos::Center)),
            at,
        )
    }

    /// A line's name beside a dab of its colour.
    pub fn key(&self, name: &str, (x, y): (i32, i32), paint: Paint) -> Drawn<Backend> {
        self.block((x, x + 3), (y - 4, y + 4), paint)?;
        self.text(
            &tail(name, self.area.dim_in_pixel().0 as i32 - x - 4),
            (x + 6, y),
            HPos::Left,
            MUTED,
        )
    }

    /// Set right, and shortened to fit.
    pub fn label(&self, name: &str, at: (i32, i32), paint: Paint) -> Drawn<Backend> {
        self.text(
            &shortened(name, letters_within(at.0 - 4)),
            at,
            HPos::Right,
            paint,
        )
    }
}

/// It keeps the numbers at either end, which are what tell rows apart.
pub(super) fn shortened(name: &str, room: usize) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    if letters.len() > room {
        let numbers = letters
            .iter()
            .rev()
            .take_while(|letter| !letter.is_alphabetic())
            .count();
        let usual = if letters[0].is_ascii_digit() {
            0
        } else {
            room / 2 - 1
        };
        let end = numbers.max(usual).min(room - 3);
        // The ellipsis is as wide as two letters.
        letters.splice(room - 2 - end..letters.len() - end, ['…']);
    }
    String::from_iter(letters)
}

fn letters_within(pixels: i32) -> usize {
    (pixels.max(0) as usize * 10 / LETTER_WIDTH).max(4)
}

/// As much as fits. Names in a group differ at the end.
pub fn tail(name: &str, pixels: i32) -> String {
    let (letters, room) = (Vec::from_iter(name.chars()), letters_within(pixels));
    if letters.len() > room {
        format!(
            "…{}",
            String::from_iter(&letters[letters.len() + 2 - room..])
        )
    } else {
        name.into()
    }
}

fn without_straight_runs(points: Vec<(i32, i32)>) -> Vec<(i32, i32)> {
    let mut kept: Vec<(i32, i32)> = Vec::new();
    for point in points {
        if matches!(kept[..], [.., before, last] if last == point || (before.1 == last.1 && last.1 == point.1 && before.0 <= last.0 && last.0 <= point.0))
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept
}
