//! The colours of the plots, in the light theme and in the dark one.

use plotters::style::RGBColor;

use crate::analysis::plots::PALETTE_SIZE;

/// Whether the plots are drawn on light paper or on dark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

/// A colour that has a value for each [`Theme`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint {
    /// Its colour in the light theme, as `0xRRGGBB`.
    light: u32,
    /// Its colour in the dark theme.
    dark: u32,
    /// How much of that colour is mixed into the paper, from 0 to 1.
    strength: f64,
}

/// Okabe and Ito's colours come first, since they stay apart under colour blindness.
const PALETTE: [Paint; PALETTE_SIZE] = [
    Paint::new(0x0072B2, 0x3D9BDB),
    Paint::new(0xE69F00, 0xE69F00),
    Paint::new(0x009E73, 0x1DB589),
    Paint::new(0xCC79A7, 0xD98BB7),
    Paint::new(0x56B4E9, 0x8FD3F7),
    Paint::new(0x7B5CC4, 0xA08AE0),
    Paint::new(0x8C9A1E, 0xB4C23F),
    Paint::new(0x9C5B3C, 0xC4835F),
    Paint::new(0x1B7F8C, 0x3BAAB8),
    Paint::new(0x5B677A, 0x8794A9),
];

/// The colour of data that belongs to no framework in particular.
pub const PRIMARY: Paint = PALETTE[0];
/// The background.
pub const PAPER: Paint = Paint::new(0xFFFFFF, 0x1A1F29);
/// Titles and figures.
pub const INK: Paint = Paint::new(0x1A2233, 0xE4E8F0);
/// Labels, and other text of less weight.
pub const MUTED: Paint = Paint::new(0x5A667A, 0xA3AEC0);
/// Grid lines.
pub const GRID: Paint = Paint::new(0xE6E9EF, 0x2E3644);
/// An executor that is staging, and the lanes of a sequence diagram.
pub const STAGING: Paint = Paint::new(0xC3CBD8, 0x566074);
/// Resources that are out on offer.
pub const OFFERED: Paint = Paint::new(0xB4BECE, 0x566074);
/// Work that is waiting, and an executor that its framework does not count.
pub const WAITING: Paint = Paint::new(0xEE9150, 0xF2A66E);
/// What has gone wrong: a rescinded offer, a lost message, a ghost or a finding.
pub const ALARM: Paint = Paint::new(0xC42B1C, 0xF2695C);
/// What is selected, and the playhead.
pub const ACCENT: Paint = Paint::new(0x2457D6, 0x8AB0FF);
/// The allocator's line. Only frameworks have a place in the palette.
pub const ALLOCATOR: Paint = Paint::new(0x8A94A6, 0x8A94A6);
/// The agents' line.
pub const AGENTS: Paint = Paint::new(0xB09A7A, 0xB09A7A);

/// Returns the colour with this index into the palette.
pub fn palette_colour(index: usize) -> Paint {
    PALETTE[index % PALETTE_SIZE]
}

impl Paint {
    const fn new(light: u32, dark: u32) -> Self {
        Self {
            light,
            dark,
            strength: 1.0,
        }
    }

    /// Returns a paler paint. A `strength` of 0 gives the paper, and 1 gives this paint.
    ///
    /// It is mixed with the paper and not made translucent, so overlapping marks do not darken.
    pub fn tint(self, strength: f64) -> Self {
        Self {
            strength: self.strength * strength,
            ..self
        }
    }

    /// Returns black or white, whichever reads better on this paint in each theme.
    pub fn lettering(self) -> Self {
        let lettering_on = |theme| {
            let RGBColor(red, green, blue) = self.rgb(theme);
            let linear = |channel: u8| libm::pow(f64::from(channel) / 255.0, 2.2);
            let luminance = 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
            // At this luminance, the two have the same contrast by WCAG's measure.
            if luminance < 0.179 {
                0xFFFFFF
            } else {
                0x000000
            }
        };
        Self::new(lettering_on(Theme::Light), lettering_on(Theme::Dark))
    }

    /// Returns a CSS colour that follows the page's theme.
    pub fn css(self) -> String {
        format!(
            "light-dark({},{})",
            self.hex(Theme::Light),
            self.hex(Theme::Dark)
        )
    }

    /// Returns its colour in one theme, as `#rrggbb`.
    pub fn hex(self, theme: Theme) -> String {
        let RGBColor(red, green, blue) = self.rgb(theme);
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub(super) fn rgb(self, theme: Theme) -> RGBColor {
        let RGBColor(red, green, blue) = self.unmixed(theme);
        let RGBColor(paper_red, paper_green, paper_blue) = PAPER.unmixed(theme);
        RGBColor(
            self.mix(red, paper_red),
            self.mix(green, paper_green),
            self.mix(blue, paper_blue),
        )
    }

    fn unmixed(self, theme: Theme) -> RGBColor {
        let packed = match theme {
            Theme::Light => self.light,
            Theme::Dark => self.dark,
        };
        let [_, red, green, blue] = packed.to_be_bytes();
        RGBColor(red, green, blue)
    }

    fn mix(self, channel: u8, paper: u8) -> u8 {
        let paper = f64::from(paper);
        (paper + (f64::from(channel) - paper) * self.strength).round() as u8
    }
}
