//! What the stage offers for each thing on it: a few values to change in place, and a few things
//! to do. Everything else is in the forms.

use super::{Gesture, item_of, set, text_at};
use crate::scenario::edit::Edit;
use crate::scenario::scripts::script_path;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::parse_megabytes;
use crate::units::text::{decimal, parse_number};
use crate::views::form_rows::TableKind;
use crate::views::frame::Frame;
use crate::views::frame::agents::{Zone, ZoneId, ZoneKind};
use crate::views::{Action, CodeView, Intervention, LayoutAction};

/// A menu offers to move something to this many other zones or teams.
const MAX_DESTINATIONS: usize = 6;

const MEGABYTES_IN_A_GIGABYTE: f64 = 1024.0;

/// Something on the stage that has a menu.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Zone(ZoneKind),
    /// The agent with this name.
    Agent(String),
    /// The entry of `agents` with this name.
    Group(String),
    /// The entry of `frameworks` with this name.
    Framework(String),
    /// A service or an entry of `work`, by its place in the file.
    Workload(Path),
    Team(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StageMenu {
    pub title: String,
    pub fields: Vec<QuickField>,
    /// The commands, in groups that are drawn apart.
    pub commands: Vec<Vec<Command>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub label: String,
    pub action: Action,
}

/// A value that can be changed in place.
#[derive(Clone, Debug, PartialEq)]
pub struct QuickField {
    pub label: &'static str,
    pub value: String,
    /// The values to choose from, each with its label. With none, any text can be typed.
    pub choices: Vec<(String, String)>,
    path: Path,
    target: FieldTarget,
    /// Whether it holds memory, which is shown and typed in GB.
    is_memory: bool,
}

/// What a field changes at its path.
#[derive(Clone, Copy, Debug, PartialEq)]
enum FieldTarget {
    Name,
    Value,
    /// One item of a list such as `cpus:4;mem:8GB`.
    Item(&'static str),
}

impl QuickField {
    /// The gesture that gives the field this text.
    pub fn gesture(&self, text: &str) -> Gesture {
        let path = self.path.clone();
        let value = match parse_number(text.trim()) {
            Some(_) if self.is_memory => format!("{}GB", text.trim()),
            _ => text.to_owned(),
        };
        match self.target {
            FieldTarget::Name => Gesture::Edit(Edit::Rename { path, to: value }),
            FieldTarget::Value => Gesture::Edit(set(&path, value)),
            FieldTarget::Item(name) => Gesture::SetItem {
                list: path,
                name: name.into(),
                value,
            },
        }
    }

    /// Returns where the subject of the menu goes if the field is given this text.
    pub fn renames(&self, subject: &Subject, text: &str) -> Option<Subject> {
        let name = text.trim().to_owned();
        match subject {
            _ if self.target != FieldTarget::Name => None,
            Subject::Group(_) => Some(Subject::Group(name)),
            Subject::Framework(_) => Some(Subject::Framework(name)),
            Subject::Team(_) => Some(Subject::Team(name)),
            Subject::Workload(path) => Some(Subject::Workload(path.parent().child(&name))),
            Subject::Zone(_) | Subject::Agent(_) => None,
        }
    }

    fn in_gigabytes(mut self) -> Self {
        self.is_memory = true;
        if let Ok(megabytes) = parse_megabytes(&self.value) {
            self.value = decimal(megabytes.as_f64() / MEGABYTES_IN_A_GIGABYTE, 3);
        }
        self
    }
}

impl StageMenu {
    /// Returns `None` if the subject is no longer there. `scenario` is as its what-if has it.
    pub fn new(subject: &Subject, scenario: &Node, frame: &Frame) -> Option<Self> {
        let menus = Menus { scenario, frame };
        match subject {
            Subject::Zone(kind) => Some(zone_menu(menus.zones().find(|zone| zone.kind == *kind)?)),
            Subject::Agent(name) => menus.agent(name),
            Subject::Group(name) => menus.group(name),
            Subject::Framework(name) => menus.framework(name),
            Subject::Workload(path) => menus.workload(path),
            Subject::Team(name) => {
                let is_written = scenario
                    .find(&Path::new(&[tables::ROLES.name, name]).0)
                    .is_some();
                (is_written || frame.teams().contains(&name.as_str())).then(|| menus.team(name))
            }
        }
    }
}

struct Menus<'a> {
    scenario: &'a Node,
    frame: &'a Frame,
}

impl Menus<'_> {
    fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.frame.agents.zones.iter()
    }

    fn agent(&self, name: &str) -> Option<StageMenu> {
        let (zone, tile) = self
            .zones()
            .find_map(|zone| Some((zone, zone.tiles.iter().find(|tile| tile.name == name)?)))?;
        let target = Path::new(&[tables::AGENTS.name, name]);
        let mut faults = Intervention::on_one_agent(&target);
        faults.splice(..0, recovery(tile.trouble.as_deref(), &target, ""));
        let moves = self.moves_from(&zone.kind, |to| Gesture::MoveAgent {
            agent: name.into(),
            group: tile.entry.clone(),
            to,
        });
        Some(StageMenu {
            title: name.into(),
            fields: Vec::new(),
            commands: vec![interventions(faults), moves],
        })
    }

    fn group(&self, name: &str) -> Option<StageMenu> {
        let entry = Path::new(&[tables::AGENTS.name, name]);
        self.scenario.find(&entry.0)?;
        let resources = entry.child("resources");
        let zone = self
            .zones()
            .find(|zone| zone.entries.iter().any(|entry| entry.name == name));
        let kind = zone.map_or(&ZoneKind::Everything, |zone| &zone.kind);
        Some(StageMenu {
            title: format!("The agents of group {name}"),
            fields: vec![
                self.value("How many", entry.child("count")),
                self.item("CPUs in each", &resources, "cpus"),
                self.item("GB of memory in each", &resources, "mem")
                    .in_gigabytes(),
            ],
            commands: vec![
                self.moves_from(kind, |to| Gesture::MoveGroup(name.into(), to)),
                entry_commands(&entry),
            ],
        })
    }

    fn framework(&self, name: &str) -> Option<StageMenu> {
        let entry = Path::new(&[tables::FRAMEWORKS.name, name]);
        self.scenario.find(&entry.0)?;
        let mut cards = self.frame.frameworks.iter();
        let card = cards.find(|card| card.entry == name);
        let own_team = card.and_then(|card| Some(card.team.as_ref()?.name.as_str()));
        let join = |label: String, team: Option<&str>| {
            gesture(
                &label,
                Gesture::JoinTeam(name.into(), team.map(String::from)),
            )
        };
        let others = self
            .frame
            .teams()
            .into_iter()
            .filter(|team| Some(*team) != own_team);
        let mut moves: Vec<Command> = others
            .take(MAX_DESTINATIONS)
            .map(|team| join(format!("Move to team {team}"), Some(team)))
            .collect();
        moves.extend(own_team.map(|team| join(format!("Leave team {team}"), None)));
        // A crowded stage has no room for these on the card.
        let workloads = card
            .iter()
            .flat_map(|card| &card.workloads)
            .take(MAX_DESTINATIONS);
        let workloads = workloads.map(|workload| Command {
            label: format!("{}: {}", workload.entry.last(), workload.reading),
            action: LayoutAction::Reveal(workload.entry.clone()).into(),
        });
        let script = self.scenario.find(&script_path(name).0).map(|_| Command {
            label: "Edit its script".into(),
            action: LayoutAction::ShowCode(CodeView::Script(Some(name.into()))).into(),
        });
        Some(StageMenu {
            title: name.into(),
            fields: vec![self.name(&entry)],
            commands: vec![
                Vec::from_iter(script),
                moves,
                workloads.collect(),
                entry_commands(&entry),
            ],
        })
    }

    fn workload(&self, entry: &Path) -> Option<StageMenu> {
        self.scenario.find(&entry.0)?;
        let mut fields = vec![self.name(entry)];
        if entry.parent().last() == tables::APPS.name {
            fields.extend([
                self.value("Instances", entry.child("instances")),
                self.value("CPUs for each", entry.child("cpus")),
                self.value("GB of memory for each", entry.child("mem"))
                    .in_gigabytes(),
                self.spread(entry.child("constraints")),
            ]);
        } else {
            fields.push(self.value("Tasks in a job", entry.child("tasks")));
            // Spark and Jenkins size their workers, and not their tasks.
            if matches!(
                &*text_at(self.scenario, &entry.prefix(2).child("kind")),
                "custom" | "script"
            ) {
                let resources = entry.child("resources");
                fields.push(self.item("CPUs for each", &resources, "cpus"));
                fields.push(
                    self.item("GB of memory for each", &resources, "mem")
                        .in_gigabytes(),
                );
            }
            fields.push(self.value("Each task lasts", entry.child("duration")));
            fields.push(self.value("A new job every", entry.child("every")));
        }
        Some(StageMenu {
            title: entry.last().into(),
            fields,
            commands: vec![entry_commands(entry)],
        })
    }

    fn team(&self, name: &str) -> StageMenu {
        let entry = Path::new(&[tables::ROLES.name, name]);
        let team = || Some(name.to_owned());
        StageMenu {
            title: format!("Team {name}"),
            fields: vec![
                self.name(&entry),
                self.value("Weight", entry.child("weight")),
                self.item("CPUs guaranteed", &entry.child("guarantee"), "cpus"),
                self.item("CPUs at most", &entry.child("limit"), "cpus"),
            ],
            commands: vec![
                vec![
                    gesture("Add a batch job to this team", Gesture::AddBatchJob(team())),
                    gesture("Add Spark to this team", Gesture::AddSpark(team())),
                ],
                vec![gesture("Remove", Gesture::RemoveTeam(name.into()))],
            ],
        }
    }

    fn moves_from(&self, own: &ZoneKind, to_gesture: impl Fn(ZoneId) -> Gesture) -> Vec<Command> {
        let mut moves = Vec::new();
        for zone in self
            .zones()
            .filter(|zone| zone.kind != *own)
            .take(MAX_DESTINATIONS)
        {
            if let ZoneKind::With(to) = &zone.kind {
                moves.push(gesture(
                    &format!("Move to {} {}", to.attribute, to.value),
                    to_gesture(to.clone()),
                ));
            }
        }
        moves
    }

    fn name(&self, entry: &Path) -> QuickField {
        QuickField {
            value: entry.last().into(),
            target: FieldTarget::Name,
            ..self.value("Name", entry.clone())
        }
    }

    fn value(&self, label: &'static str, path: Path) -> QuickField {
        QuickField {
            label,
            value: text_at(self.scenario, &path),
            choices: Vec::new(),
            path,
            target: FieldTarget::Value,
            is_memory: false,
        }
    }

    fn item(&self, label: &'static str, list: &Path, name: &'static str) -> QuickField {
        let whole = self.value(label, list.clone());
        QuickField {
            value: item_of(&whole.value, name).unwrap_or_default().into(),
            target: FieldTarget::Item(name),
            ..whole
        }
    }

    /// The usual constraints in plain words, and whatever else the file has.
    fn spread(&self, constraints: Path) -> QuickField {
        let mut field = self.value("Where they run", constraints);
        field.choices.push((String::new(), "Anywhere".into()));
        field
            .choices
            .push(("hostname:UNIQUE".into(), "One to an agent".into()));
        let zones = self.zones().filter_map(|zone| match &zone.kind {
            ZoneKind::With(zone) => Some(&zone.attribute),
            _ => None,
        });
        if let attributes @ [attribute, _, ..] = &zones.collect::<Vec<_>>()[..] {
            let constraint = format!("{attribute}:GROUP_BY:{}", attributes.len());
            field
                .choices
                .push((constraint, format!("Evenly over the {attribute}s")));
        }
        // A constraint can be written in several ways.
        let rows = TableKind::Constraints.split(&field.value);
        let mut values = field.choices.iter().map(|(value, _)| value);
        match values.find(|value| TableKind::Constraints.split(value) == rows) {
            Some(value) => field.value = value.clone(),
            None => {
                let own = (field.value.clone(), "By its own rules".into());
                field.choices.push(own);
            }
        }
        field
    }
}

fn zone_menu(zone: &Zone) -> StageMenu {
    let all_agents = Path::new(&[tables::AGENTS.name]);
    let faults = |noun: &str, target: &Path, attributes: &str| {
        let mut faults = Intervention::on_zone(noun, target, attributes, zone.agents);
        faults.splice(..0, recovery(zone.trouble.as_deref(), target, attributes));
        interventions(faults)
    };
    let add_agents =
        |zone: Option<&ZoneId>| gesture("Add other agents", Gesture::AddAgents(zone.cloned()));
    // A small zone has no room for its entries, so they are here as well.
    let group_settings = zone.entries.iter().map(|entry| Command {
        label: format!("All settings of group {}", entry.name),
        action: LayoutAction::Reveal(all_agents.child(&entry.name)).into(),
    });
    let mut commands = match &zone.kind {
        ZoneKind::With(id) => vec![
            faults(
                &format!("this {}", id.attribute),
                &all_agents,
                &format!("{}:{}", id.attribute, id.value),
            ),
            vec![
                add_agents(Some(id)),
                gesture("Duplicate", Gesture::DuplicateZone(id.clone())),
                gesture("Remove", Gesture::RemoveZone(id.clone())),
            ],
        ],
        ZoneKind::Entry(name) => vec![faults("this group", &all_agents.child(name), "")],
        ZoneKind::Everything => vec![
            faults("every agent", &all_agents, ""),
            vec![add_agents(None)],
        ],
        ZoneKind::Without(_) => vec![vec![add_agents(None)]],
    };
    commands.push(group_settings.collect());
    StageMenu {
        title: zone.title.clone(),
        fields: Vec::new(),
        commands,
    }
}

/// The way out of a fault that acts on the target now, if there is one.
fn recovery(trouble: Option<&str>, target: &Path, attributes: &str) -> Option<Intervention> {
    match trouble? {
        "down" => Some(Intervention::bring_back(target, attributes)),
        "cut off" => Some(Intervention::reconnect(target, attributes)),
        _ => None,
    }
}

fn interventions(interventions: Vec<Intervention>) -> Vec<Command> {
    let command = |intervention: Intervention| Command {
        label: intervention.label.clone(),
        action: Action::Intervene(intervention),
    };
    interventions.into_iter().map(command).collect()
}

fn gesture(label: &str, gesture: Gesture) -> Command {
    Command {
        label: label.into(),
        action: gesture.into(),
    }
}

fn entry_commands(entry: &Path) -> Vec<Command> {
    vec![
        Command {
            label: "All its settings".into(),
            action: LayoutAction::Reveal(entry.clone()).into(),
        },
        gesture("Duplicate", Gesture::Edit(Edit::Duplicate(entry.clone()))),
        gesture("Remove", Gesture::Edit(Edit::Remove(entry.clone()))),
    ]
}
