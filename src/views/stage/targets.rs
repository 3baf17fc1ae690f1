//! Where things are for the pointer: what a menu opens beside, and where something may be dropped.

use super::{Rect, StageLayout};
use crate::views::frame::agents::ZoneKind;
use crate::views::frame::{Frame, FrameworkCard};
use crate::views::gestures::{Gesture, Subject};

/// Something that can be dragged, by its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Cargo {
    Agent(String),
    Framework(String),
}

/// A place where some cargo may be dropped, and what that would do.
#[derive(Clone, Debug, PartialEq)]
pub struct DropTarget {
    pub rect: Rect,
    pub gesture: Gesture,
}

impl StageLayout {
    /// The box of the thing that a menu is about, or of the card or the zone that it is in.
    pub fn place_of(&self, subject: &Subject, frame: &Frame) -> Option<Rect> {
        let mut zones = frame.agents.zones.iter().zip(&self.zones.zones);
        let card_with = |test: &dyn Fn(&FrameworkCard) -> bool| {
            Some(self.frameworks.cards[frame.frameworks.iter().position(test)?])
        };
        match subject {
            Subject::Zone(kind) => zones
                .find(|(zone, _)| zone.kind == *kind)
                .map(|(_, rect)| *rect),
            Subject::Group(name) => {
                let found =
                    zones.find(|(zone, _)| zone.entries.iter().any(|entry| entry.name == *name));
                found.map(|(_, rect)| *rect)
            }
            Subject::Agent(name) => self.tile_of(name, frame),
            Subject::Framework(entry) => card_with(&|card| card.entry == *entry),
            Subject::Workload(path) => card_with(&|card| {
                card.workloads
                    .iter()
                    .any(|row| row.entry.parent() == path.parent())
            }),
            Subject::Team(name) => self
                .teams(frame)
                .find(|(team, _)| team == name)
                .map(|(_, rect)| rect),
        }
    }

    pub fn drop_targets(&self, cargo: &Cargo, frame: &Frame) -> Vec<DropTarget> {
        let targets = match cargo {
            Cargo::Agent(name) => self.zones_for(name, frame),
            Cargo::Framework(name) => self.teams_for(name, frame),
        };
        targets.unwrap_or_default()
    }

    fn zones_for(&self, agent: &str, frame: &Frame) -> Option<Vec<DropTarget>> {
        let mut tiles = frame.agents.zones.iter().flat_map(|zone| &zone.tiles);
        let tile = tiles.find(|tile| tile.name == agent)?;
        let mut targets = Vec::new();
        for (zone, &rect) in frame.agents.zones.iter().zip(&self.zones.zones) {
            if let ZoneKind::With(to) = &zone.kind
                && !zone.tiles.contains(tile)
            {
                let gesture = Gesture::MoveAgent {
                    agent: agent.into(),
                    group: tile.entry.clone(),
                    to: to.clone(),
                };
                targets.push(DropTarget { rect, gesture });
            }
        }
        Some(targets)
    }

    fn teams_for(&self, framework: &str, frame: &Frame) -> Option<Vec<DropTarget>> {
        let card = frame
            .frameworks
            .iter()
            .find(|card| card.name == framework)?;
        let own_team = card.team.as_ref().map(|team| team.name.as_str());
        let others = self
            .teams(frame)
            .filter(|(team, _)| Some(*team) != own_team);
        let targets = others.map(|(team, rect)| DropTarget {
            rect,
            gesture: Gesture::JoinTeam(card.entry.clone(), Some(team.into())),
        });
        Some(targets.collect())
    }

    /// Each card that is in a team, and each empty team, with that team's name.
    fn teams<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = (&'a str, Rect)> {
        let of_cards = frame.frameworks.iter().map(|card| card.team.as_ref());
        let teams = of_cards.chain(frame.empty_teams.iter().map(Some));
        teams
            .zip(&self.frameworks.cards)
            .filter_map(|(team, rect)| Some((team?.name.as_str(), *rect)))
    }
}
