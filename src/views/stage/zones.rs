//! Places every zone, and the agents within it, however many there are.
//!
//! The heights here are those that `stage-zones.css` gives to the parts of a zone and of a tile.

use super::geometry::{Grid, Point, Rect};
use crate::views::frame::agents::{AgentsView, Zone, ZoneKind};

const PADDING: f64 = 0.55;
const TITLE_LINE: f64 = 1.9;
const ENTRY_LINE: f64 = 2.2;

/// A smaller zone gives all its room to its agents.
const MIN_WIDTH_FOR_TITLE: f64 = 4.5;
const MIN_HEIGHT_FOR_TITLE: f64 = 4.2;
const MIN_WIDTH_FOR_ENTRIES: f64 = 7.5;
const MIN_HEIGHT_FOR_ENTRIES: f64 = 8.5;

/// A zone that is narrower than this has its status on a line of its own, if it is high enough.
const MIN_WIDTH_FOR_ONE_LINE: f64 = 15.0;
const STATUS_LINE: f64 = 1.2;

const TILE_ASPECT: f64 = 3.0;
const NAMED_TILE_HEADER: f64 = 2.6;
const NAMED_TILE_BAR: f64 = 3.3;
const MIN_NAMED_TILE_WIDTH: f64 = 9.0;
const MAX_LABELLED_TILE_HEIGHT: f64 = 5.2;
const MAX_CELL_SIZE: f64 = 3.0;

/// How much an agent's tile says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TileDetail {
    /// Its name, the size of each resource, and the name of each task.
    Named,
    /// Its name, over a bar for CPUs and one for memory.
    Labelled,
    /// The two bars alone.
    Bars,
    /// One bar.
    Square,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ZonesLayout {
    pub detail: TileDetail,
    /// What every zone has besides its agents.
    pub trim: Trim,
    /// The grid of tiles, or of heat cells, which is the same in every zone.
    pub grid: Grid,
    /// One for each of the frame's zones.
    pub zones: Vec<Rect>,
    /// How many zones stand side by side.
    pub columns: usize,
    /// The box around all the zones.
    pub bounds: Rect,
}

/// The lines above and below a zone's agents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Trim {
    /// Whether the zone has no box of its own, because it is the only one and has no controls.
    pub is_bare: bool,
    pub has_title: bool,
    /// Whether the status has a line of its own under the title.
    pub has_status_line: bool,
    /// For how many entries there is a line.
    pub entry_lines: usize,
    pub padding: f64,
}

impl Trim {
    fn new(agents: &AgentsView, zone: Grid, can_build: bool) -> Self {
        let (width, height) = (zone.cell_width, zone.cell_height);
        let has_title = width >= MIN_WIDTH_FOR_TITLE && height >= MIN_HEIGHT_FOR_TITLE;
        let is_roomy = width >= MIN_WIDTH_FOR_ENTRIES && height >= MIN_HEIGHT_FOR_ENTRIES;
        let most_entries = agents
            .zones
            .iter()
            .map(|zone| zone.entries.len())
            .max()
            .unwrap_or(0);
        let spare_lines = ((height - MIN_HEIGHT_FOR_ENTRIES) / (2.0 * ENTRY_LINE)) as usize;
        // An undivided cluster needs no heading, unless that carries its menu.
        let is_undivided = agents
            .zones
            .iter()
            .all(|zone| zone.kind == ZoneKind::Everything);
        let is_bare = is_undivided && !can_build && agents.shown <= 6;
        Self {
            is_bare,
            has_title: has_title && !is_bare,
            has_status_line: is_roomy && !is_bare && width < MIN_WIDTH_FOR_ONE_LINE,
            entry_lines: if can_build && is_roomy {
                most_entries.min(1 + spare_lines)
            } else {
                0
            },
            padding: match (is_bare, has_title) {
                (true, _) => 0.0,
                (false, true) => PADDING,
                (false, false) => PADDING / 3.0,
            },
        }
    }

    /// The distance from a zone's top to its first row of agents.
    pub fn above(self) -> f64 {
        let title = if self.has_title { TITLE_LINE } else { 0.0 };
        let status = if self.has_status_line {
            STATUS_LINE
        } else {
            0.0
        };
        self.padding + title + status
    }

    fn height(self) -> f64 {
        self.above() + ENTRY_LINE * self.entry_lines as f64 + self.padding
    }
}

/// One way of dividing the area among the zones, and what it leaves for their agents.
struct Arrangement {
    zone: Grid,
    trim: Trim,
    members: Grid,
}

impl ZonesLayout {
    pub fn new(agents: &AgentsView, area: Rect, can_build: bool) -> Self {
        let count = agents.zones.len();
        let most_members = agents.zones.iter().map(members_of).max().unwrap_or(1);
        let is_heat_map = agents.zones.iter().any(|zone| !zone.cells.is_empty());
        let aspect = if is_heat_map { 1.0 } else { TILE_ASPECT };
        let zone_gap = if count > 9 { 0.3 } else { 0.7 };
        let member_gap = match agents.shown {
            ..=12 => 0.5,
            13..=100 => 0.25,
            _ => 0.12,
        };

        let arrangements = (1..=count.max(1)).map(|columns| {
            let zone = Grid::dividing(area.width, area.height, count, columns, zone_gap);
            let trim = Trim::new(agents, zone, can_build);
            let (width, height) = (
                zone.cell_width - 2.0 * trim.padding,
                zone.cell_height - trim.height(),
            );
            let members = Grid::best(width, height, most_members, aspect, member_gap);
            Arrangement {
                zone,
                trim,
                members,
            }
        });
        let best = arrangements.reduce(|best, next| {
            if next.merit(aspect) > best.merit(aspect) {
                next
            } else {
                best
            }
        });
        let Arrangement {
            mut zone,
            trim,
            mut members,
        } = best.expect("there is at least one column");

        let (detail, max_height) = match is_heat_map {
            true => (TileDetail::Square, members.cell_width.min(MAX_CELL_SIZE)),
            false => TileDetail::fitting(members, agents),
        };
        members.cell_height = members.cell_height.min(max_height);
        zone.cell_height = zone
            .cell_height
            .min(members.height_for(most_members) + trim.height());
        let bounds = Rect::around(area.centre(), area.width, zone.height_for(count));
        let origin = Point {
            x: bounds.x,
            y: bounds.y,
        };
        Self {
            detail,
            trim,
            grid: members,
            zones: (0..count).map(|index| zone.cell(index, origin)).collect(),
            columns: zone.columns,
            bounds,
        }
    }

    /// The place of a tile or a cell, by its zone's index and its own within that.
    pub fn member(&self, zone: usize, index: usize) -> Rect {
        let zone = self.zones[zone];
        let origin = Point {
            x: zone.x + self.trim.padding,
            y: zone.y + self.trim.above(),
        };
        self.grid.cell(index, origin)
    }
}

impl Arrangement {
    /// Larger tiles are better, but not at the price of a zone's name, or of its controls.
    fn merit(&self, aspect: f64) -> (bool, bool, f64) {
        (
            self.trim.has_title,
            self.trim.entry_lines > 0,
            self.members.scale(aspect),
        )
    }
}

impl TileDetail {
    /// The most that a cell of this grid can say, and the height beyond which it gains nothing.
    fn fitting(grid: Grid, agents: &AgentsView) -> (Self, f64) {
        let tiles = agents.zones.iter().flat_map(|zone| &zone.tiles);
        let bars = tiles.map(|tile| tile.bars.len()).max().unwrap_or(0);
        let named_height = NAMED_TILE_HEADER + NAMED_TILE_BAR * bars as f64;
        let (width, height) = (grid.cell_width, grid.cell_height);
        if height >= named_height && width >= MIN_NAMED_TILE_WIDTH {
            (Self::Named, named_height + 0.5 * bars as f64)
        } else if height >= 2.9 && width >= 4.5 {
            (Self::Labelled, MAX_LABELLED_TILE_HEIGHT)
        } else if height >= 1.0 && width >= 1.8 {
            (Self::Bars, 2.9)
        } else {
            (Self::Square, width.max(1.0))
        }
    }
}

fn members_of(zone: &Zone) -> usize {
    zone.tiles.len() + zone.cells.len()
}
