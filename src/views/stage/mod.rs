//! Lays a [`Frame`] out on the stage: the frameworks, the master and the zones, with wires between
//! them and a course for each message.
//!
//! [`StageLayout::new`] is a pure function of the frame and the room that there is, so it is tested
//! without a browser. It first chooses a size of type, and everything else is measured in ems of
//! that. The components only draw the boxes that it gives them.
//!
//! Two things always hold. Everything is in view, because detail is given up until it fits. And
//! nothing moves as time passes, except the messages.

mod frameworks;
mod geometry;
mod targets;
#[cfg(test)]
mod tests;
mod titles;
mod zones;

pub use self::frameworks::{CardDetail, FrameworksLayout};
pub use self::geometry::{Point, Rect};
pub use self::targets::Cargo;
pub use self::titles::short_title;
pub use self::zones::{TileDetail, ZonesLayout};
use super::frame::{FarEnd, Frame, MessageCard};

/// The type is as large as it can be while the stage is this many ems wide and high.
const COMFORTABLE_SIZE: (f64, f64) = (62.0, 29.0);

/// A lesson's few agents and frameworks need less.
const COMFORTABLE_SIZE_FOR_FEW: (f64, f64) = (52.0, 23.0);
const FEW: usize = 2;

/// A presentation makes do with this part of either, in order to fill the screen with larger type.
const PRESENTED_COMFORT: f64 = 0.8;

/// The smallest and the largest type, in pixels.
const TYPE_SIZES: (f64, f64) = (12.0, 16.0);
const PRESENTED_TYPE_SIZES: (f64, f64) = (24.0, 34.0);

const SMALL_TYPE: f64 = 0.86;

/// A narrower stage, in ems, reads from top to bottom instead of from left to right.
const MIN_WIDTH_FOR_ROW: f64 = 33.0;

/// A presentation in a narrower window than this, in pixels, is not on a projector.
const MIN_PROJECTOR_WIDTH: f64 = 560.0;

/// The lane is at least this wide if there is room, which is enough for most messages.
const LANE_WIDTH: f64 = 11.5;
const MESSAGE_HEIGHT: f64 = 3.3;

/// A pile stands above the master and the allocator's label below it, each within this distance.
const MASTER_MARGIN: f64 = 1.2;

/// The room that the stage has, and what it is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    /// In pixels.
    pub width: f64,
    pub height: f64,
    pub is_presenting: bool,
    /// Whether it needs room for the controls that change the cluster.
    pub can_build: bool,
}

/// Where everything is on the stage, in ems from its top left corner.
#[derive(Clone, Debug, PartialEq)]
pub struct StageLayout {
    /// The length of an em, in pixels.
    pub type_size: f64,
    /// The size of secondary text, in ems.
    pub small_type: f64,
    pub bounds: Rect,
    /// Whether the frameworks are above the master, and not to its left.
    pub is_column: bool,
    pub frameworks: FrameworksLayout,
    /// The box around the master's circle.
    pub master: Rect,
    pub zones: ZonesLayout,
    /// The room between the frameworks and the agents, where messages come to rest.
    lane: Rect,
}

/// A line from the edge of the master to a framework or to some agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wire {
    pub at_master: Point,
    pub far_end: Point,
}

/// The course of a message's card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flight {
    pub from: Point,
    /// Where the card lingers, or stands while nothing moves. It covers nothing else there.
    pub rest: Rect,
    pub to: Point,
    pub wire: Wire,
}

impl StageLayout {
    pub fn new(frame: &Frame, room: Room) -> Self {
        let is_projected = room.is_presenting && room.width >= MIN_PROJECTOR_WIDTH;
        let (smallest, largest) = if is_projected {
            PRESENTED_TYPE_SIZES
        } else {
            TYPE_SIZES
        };
        let has_few = frame.agents.shown.max(frame.frameworks.len()) <= FEW;
        let (width, height) = if has_few {
            COMFORTABLE_SIZE_FOR_FEW
        } else {
            COMFORTABLE_SIZE
        };
        let comfortable = (room.width / width).min(room.height / height);
        let comfortable = if is_projected {
            comfortable / PRESENTED_COMFORT
        } else {
            comfortable
        };
        let type_size = comfortable.floor().clamp(smallest, largest);
        let bounds = Rect::new(0.0, 0.0, room.width / type_size, room.height / type_size);
        let is_column = bounds.width < MIN_WIDTH_FOR_ROW && bounds.height > bounds.width * 0.8;
        let [frameworks, lane, agents] = match is_column {
            true => divide_downwards(bounds, frame),
            false => divide_across(bounds, frame),
        };
        let across_lane = if is_column { lane.height } else { lane.width };
        let diameter = (across_lane * 0.42).clamp(5.8, 8.6);
        Self {
            type_size,
            bounds,
            is_column,
            small_type: if is_projected { 1.0 } else { SMALL_TYPE },
            frameworks: FrameworksLayout::new(frame, frameworks),
            master: Rect::around(lane.centre(), diameter, diameter),
            zones: ZonesLayout::new(&frame.agents, agents, room.can_build),
            lane,
        }
    }

    /// The wires that are always drawn. Boxes that stand behind others share their wires.
    pub fn wires(&self, frame: &Frame) -> Vec<Wire> {
        let cards = &self.frameworks.cards[..frame.frameworks.len()];
        let mut ends: Vec<Rect> = Vec::new();
        if self.frameworks.detail.is_card() && !self.is_column {
            ends.extend(
                cards
                    .iter()
                    .filter(|card| card.right() >= self.lane.x - 0.01),
            );
        } else if !cards.is_empty() {
            ends.push(self.frameworks.bounds);
        }
        let to_frameworks = ends.into_iter().map(|end| self.wire_to(end));
        to_frameworks.chain(self.zone_wires()).collect()
    }

    /// A wire goes to each zone that faces the master.
    fn zone_wires(&self) -> impl Iterator<Item = Wire> {
        let columns = self.zones.columns;
        let faces_master = move |index: usize| {
            if self.is_column {
                index < columns
            } else {
                index.is_multiple_of(columns)
            }
        };
        let zones = self.zones.zones.iter().enumerate();
        zones
            .filter(move |(index, _)| faces_master(*index))
            .map(|(_, zone)| self.wire_to(*zone))
    }

    fn zone_wire_nearest(&self, point: Point) -> Option<Wire> {
        let distance = |wire: &Wire| wire.far_end.distance_to(point);
        self.zone_wires()
            .min_by(|left, right| distance(left).total_cmp(&distance(right)))
    }

    /// Gives each of the frame's messages a course, unless there is no room left for its card.
    pub fn flights(&self, frame: &Frame) -> Vec<Option<Flight>> {
        let height = self.master.height + 2.0 * MASTER_MARGIN;
        let mut taken = vec![Rect::around(
            self.master.centre(),
            self.master.width,
            height,
        )];
        let mut flights = Vec::new();
        for card in &frame.messages {
            let flight = self.flight(card, frame, &taken);
            taken.extend(flight.map(|flight| flight.rest));
            flights.push(flight);
        }
        flights
    }

    /// The tile of the agent with this name, if it has one.
    pub fn tile_of(&self, agent: &str, frame: &Frame) -> Option<Rect> {
        let mut zones = frame.agents.zones.iter().enumerate();
        zones.find_map(|(index, zone)| {
            let position = zone.tiles.iter().position(|tile| tile.name == agent)?;
            Some(self.zones.member(index, position))
        })
    }

    fn flight(&self, card: &MessageCard, frame: &Frame, taken: &[Rect]) -> Option<Flight> {
        let (far_box, area) = match &card.far_end {
            FarEnd::Framework(name) => {
                let index = frame.frameworks.iter().position(|card| card.name == *name);
                (
                    index.map(|index| self.frameworks.cards[index]),
                    self.frameworks.bounds,
                )
            }
            FarEnd::Agent(name) => (self.tile_of(name, frame), self.zones.bounds),
            FarEnd::SeveralAgents => (None, self.zones.bounds),
        };
        let far_box = far_box.unwrap_or(area);
        let wire = match card.far_end {
            // A wire to a chip stops at the edge of them all, and so crosses none.
            FarEnd::Framework(_) if self.is_column => self.wire_to(Rect {
                x: far_box.x,
                width: far_box.width,
                ..area
            }),
            FarEnd::Framework(_) => self.wire_to(Rect {
                y: far_box.y,
                height: far_box.height,
                ..area
            }),
            FarEnd::Agent(_) | FarEnd::SeveralAgents => self.zone_wire_nearest(far_box.centre())?,
        };
        let rest = self.resting_place(
            wire.at_master.halfway_to(wire.far_end),
            self.width_of(card),
            taken,
        )?;
        let (master, far_end) = (self.master.centre(), far_box.centre());
        let (from, to) = if card.is_to_master {
            (far_end, master)
        } else {
            (master, far_end)
        };
        Some(Flight {
            from,
            rest,
            to,
            wire,
        })
    }

    /// A wire ends on the side of its box that faces the master.
    fn wire_to(&self, far_box: Rect) -> Wire {
        let (centre, far) = (self.master.centre(), far_box.centre());
        let far_end = match self.is_column {
            true => Point {
                x: far.x,
                y: centre.y.clamp(far_box.y, far_box.bottom()),
            },
            false => Point {
                x: centre.x.clamp(far_box.x, far_box.right()),
                y: far.y,
            },
        };
        let radius = self.master.width / 2.0;
        let at_master = match self.is_column {
            true => Point {
                x: centre.x,
                y: centre.y + radius.copysign(far.y - centre.y),
            },
            false => Point {
                x: centre.x + radius.copysign(far.x - centre.x),
                y: centre.y,
            },
        };
        Wire { at_master, far_end }
    }

    /// A card's title. A phone has room for a task's state only without its prefix.
    pub fn title_of<'a>(&self, card: &'a MessageCard) -> &'a str {
        let brief = card.title.strip_prefix("TASK_").filter(|_| self.is_column);
        brief.unwrap_or(&card.title)
    }

    /// Estimates how wide a card must be. Its title is mostly capitals, with an arrow before it.
    fn width_of(&self, card: &MessageCard) -> f64 {
        let title = 0.76 * self.small_type * (self.title_of(card).chars().count() + 2) as f64;
        let detail = 0.66 * card.detail.chars().count() as f64;
        let beside_master = (self.lane.width - self.master.width) / 2.0 - 0.6;
        let widest = if self.is_column { beside_master } else { 18.0 };
        (title.max(detail) + 1.5).min(widest).max(7.0)
    }

    /// The free place in the lane for a card of this `width` that is nearest to `wanted`.
    fn resting_place(&self, wanted: Point, width: f64, taken: &[Rect]) -> Option<Rect> {
        let middle = self.lane.centre();
        let mut best: Option<Rect> = None;
        for x in offsets(self.lane.width - width - 0.6) {
            for y in offsets(self.lane.height - MESSAGE_HEIGHT) {
                let centre = Point {
                    x: middle.x + x,
                    y: middle.y + y,
                };
                let place = Rect::around(centre, width, MESSAGE_HEIGHT);
                let with_margin = Rect::around(centre, width + 0.3, MESSAGE_HEIGHT + 0.3);
                let is_nearer = best.is_none_or(|best| {
                    centre.distance_to(wanted) < best.centre().distance_to(wanted)
                });
                if is_nearer && !taken.iter().any(|other| other.overlaps(with_margin)) {
                    best = Some(place);
                }
            }
        }
        best
    }
}

/// Points about half an em apart along a stretch of this length, counted from its middle.
fn offsets(length: f64) -> impl Iterator<Item = f64> {
    let length = length.max(0.0);
    let steps = (2.0 * length).ceil().max(1.0);
    (0..=steps as u32).map(move |step| length * (f64::from(step) / steps - 0.5))
}

/// Shares the width among the frameworks, the master's lane and the agents.
fn divide_across(bounds: Rect, frame: &Frame) -> [Rect; 3] {
    let width = bounds.width;
    let frameworks = match frame.frameworks.len() {
        ..=12 => (width * 0.24).clamp(13.5, 18.0),
        _ => width * 0.33,
    };
    let frameworks = frameworks.min(width * 0.36);
    let wanted_by_agents = match frame.agents.shown {
        ..=2 => (width * 0.33).max(11.0),
        3..=6 => width * 0.42,
        7..=24 => width * 0.5,
        _ => width,
    };
    let narrowest_lane = (width * 0.24).clamp(7.0, LANE_WIDTH);
    let lane = (width - frameworks - wanted_by_agents).max(narrowest_lane);
    // A note hangs from the foot of a framework's card.
    let height = bounds.height - 0.7;
    [
        Rect::new(0.0, 0.0, frameworks, height),
        Rect::new(frameworks, 0.0, lane, height),
        Rect::new(frameworks + lane, 0.0, width - frameworks - lane, height),
    ]
}

/// Shares the height in the same way.
fn divide_downwards(bounds: Rect, frame: &Frame) -> [Rect; 3] {
    let lane = 2.0 * MESSAGE_HEIGHT + 2.0;
    let share = match frame.frameworks.len() {
        ..=2 if frame.agents.shown > 2 => 0.36,
        _ => 0.46,
    };
    let frameworks = (bounds.height - lane) * share;
    [
        Rect::new(0.0, 0.0, bounds.width, frameworks),
        Rect::new(0.0, frameworks, bounds.width, lane),
        Rect::new(
            0.0,
            frameworks + lane,
            bounds.width,
            bounds.height - frameworks - lane,
        ),
    ]
}
