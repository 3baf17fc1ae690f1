//! Places the frameworks, with as much on each card as there is room for.
//!
//! The heights here are those that `stage-frameworks.css` gives to the parts of a card.

use super::geometry::{Grid, Point, Rect};
use crate::views::frame::{Frame, FrameworkCard};

const MIN_CARD_WIDTH: f64 = 12.0;
const GAP: f64 = 0.9;
/// Cards that have room to spare move apart, up to this distance.
const MAX_GAP: f64 = 2.6;

const PADDING: f64 = 1.5;
const TEAM_LINE: f64 = 1.3;
const NAME_LINE: f64 = 1.7;
const SHARE_LINE: f64 = 1.4;
const SHARE_BAR: f64 = 0.9;
const FULL_WORKLOAD: f64 = 2.9;
const BRIEF_WORKLOAD: f64 = 2.1;
const MORE_LINE: f64 = 1.3;
const EMPTY_TEAM: f64 = 3.6;

const CHIP_ASPECT: f64 = 4.0;
const CHIP_GAP: f64 = 0.25;
const MAX_CHIP_HEIGHT: f64 = 2.6;
/// A smaller chip has no room for a name.
const MIN_NAMED_CHIP: f64 = 1.35;

/// How much a framework's card says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CardDetail {
    /// Its share in words, and each workload with its queue.
    Full,
    /// Its share, and up to this many workloads.
    Brief(usize),
    /// Its name and a bar for its share.
    Chip,
    /// The bar alone.
    Dot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FrameworksLayout {
    pub detail: CardDetail,
    /// One for each of the frame's frameworks, and then one for each of its empty teams.
    pub cards: Vec<Rect>,
    /// The box around all the cards.
    pub bounds: Rect,
}

impl FrameworksLayout {
    pub fn new(frame: &Frame, area: Rect) -> Self {
        let most_workloads = frame
            .frameworks
            .iter()
            .map(|card| card.workloads.len())
            .max();
        let brief = (0..=most_workloads.unwrap_or(0))
            .rev()
            .map(CardDetail::Brief);
        let max_columns = (((area.width + GAP) / (MIN_CARD_WIDTH + GAP)) as usize).max(1);
        for detail in [CardDetail::Full].into_iter().chain(brief) {
            let mut heights: Vec<f64> = frame
                .frameworks
                .iter()
                .map(|card| detail.height_of(card))
                .collect();
            heights.extend(frame.empty_teams.iter().map(|_| EMPTY_TEAM));
            let columns = max_columns.min(heights.len()).max(1);
            if let Some(layout) = Self::stacked(detail, &heights, columns, area) {
                return layout;
            }
        }
        Self::chips(frame.frameworks.len() + frame.empty_teams.len(), area)
    }

    /// Returns `None` if cards of these heights do not fit.
    fn stacked(detail: CardDetail, heights: &[f64], columns: usize, area: Rect) -> Option<Self> {
        let rows = heights.chunks(columns);
        let row_heights: Vec<f64> = rows
            .map(|row| row.iter().copied().fold(0.0, f64::max))
            .collect();
        let spare = area.height - row_heights.iter().sum::<f64>();
        let gaps = row_heights.len().saturating_sub(1) as f64;
        if spare < GAP * gaps {
            return None;
        }
        let gap = (spare / (gaps + 1.0)).clamp(GAP, MAX_GAP);
        let margin = (spare - gap * gaps) / 2.0;
        let across = Grid::dividing(area.width, 0.0, columns, columns, GAP);

        let mut cards = Vec::new();
        let mut origin = Point {
            x: area.x,
            y: area.y + margin,
        };
        for (row, row_height) in heights.chunks(columns).zip(row_heights) {
            for (column, &height) in row.iter().enumerate() {
                cards.push(Rect {
                    height,
                    ..across.cell(column, origin)
                });
            }
            origin.y += row_height + gap;
        }
        let bounds = Rect::around(area.centre(), area.width, area.height - 2.0 * margin);
        Some(Self {
            detail,
            cards,
            bounds,
        })
    }

    fn chips(count: usize, area: Rect) -> Self {
        let mut grid = Grid::best(area.width, area.height, count, CHIP_ASPECT, CHIP_GAP);
        grid.cell_height = grid.cell_height.min(MAX_CHIP_HEIGHT);
        let bounds = Rect::around(area.centre(), area.width, grid.height_for(count));
        let origin = Point {
            x: bounds.x,
            y: bounds.y,
        };
        let has_names = grid.cell_height >= MIN_NAMED_CHIP && grid.scale(CHIP_ASPECT) >= 1.1;
        Self {
            detail: if has_names {
                CardDetail::Chip
            } else {
                CardDetail::Dot
            },
            cards: (0..count).map(|index| grid.cell(index, origin)).collect(),
            bounds,
        }
    }
}

impl CardDetail {
    pub fn is_card(self) -> bool {
        matches!(self, Self::Full | Self::Brief(_))
    }

    /// How many of a framework's workloads its card lists.
    pub fn workloads_of(self, card: &FrameworkCard) -> usize {
        match self {
            Self::Full => card.workloads.len(),
            Self::Brief(most) => card.workloads.len().min(most),
            Self::Chip | Self::Dot => 0,
        }
    }

    /// How many of its workloads the card counts under those that it lists.
    pub fn workloads_left_out_of(self, card: &FrameworkCard) -> usize {
        match self.workloads_of(card) {
            0 => 0,
            listed => card.workloads.len() - listed + card.workloads_left_out,
        }
    }

    /// This depends on nothing that changes as time passes, so that no card moves while playing.
    fn height_of(self, card: &FrameworkCard) -> f64 {
        let (share, workload) = match self {
            Self::Full => (SHARE_LINE + SHARE_BAR, FULL_WORKLOAD),
            _ => (SHARE_BAR, BRIEF_WORKLOAD),
        };
        let team = if card.team.is_some() { TEAM_LINE } else { 0.0 };
        let more = if self.workloads_left_out_of(card) > 0 {
            MORE_LINE
        } else {
            0.0
        };
        PADDING + team + NAME_LINE + share + workload * self.workloads_of(card) as f64 + more
    }
}
