//! The master, the allocator, agents, frameworks, groups and roles.

use super::{Details, Inspector, executor_path, linked, row};
use crate::analysis::diagnose::explain::{question, why_no_offer};
use crate::analysis::plots::colour_of;
use crate::cluster::AgentState;
use crate::model::FrameworkKind;
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::units::text::{counted, grouped, percent};
use crate::units::{AgentId, RoleId, SchedulerId};
use crate::views::Intervention;
use crate::views::agents::{agent_ailment, bars};
use crate::views::allocation::AllocationView;

impl Inspector<'_> {
    pub(super) fn master(&self) -> Details {
        let ledger = &self.cursor.ledger;
        let fault_status = self.cursor.simulation.fault_status(Actor::Master, self.now);
        let fault_status = fault_status.map_or_else(String::new, |word| format!(", {word}"));
        let totals = [
            row(
                "Agents",
                grouped(
                    ledger
                        .agents
                        .iter()
                        .filter(|agent| agent.is_registered)
                        .count(),
                ),
            ),
            row("Total", self.words(&ledger.total)),
            row("Used", self.words(&ledger.used)),
            row("Offered", self.words(&ledger.offered)),
        ];
        Details {
            entry: Some(Path::new(&["master"])),
            ..Details::new(
                "Master",
                &format!("Mesos {}{fault_status}", self.scenario.master.version),
            )
        }
        .with("", totals)
        .with("Mailbox", self.mailbox(Actor::Master))
        .with("Outstanding offers", self.offer_rows(|_| true))
    }

    pub(super) fn allocator(&self, opened: Option<AgentId>) -> Details {
        let allocator = &self.cursor.simulation.cluster().allocator;
        let rules = &self.scenario.allocator;
        let facts = [
            row("Runs so far", grouped(allocator.runs)),
            row("Interval", rules.interval.in_words()),
            row("Equal shares go by", rules.tie_break.name()),
            row(
                "Filters in force",
                grouped(allocator.core.filters(self.now).count()),
            ),
        ];
        let line = allocator
            .core
            .line()
            .into_iter()
            .filter(|place| place.in_line)
            .map(|place| {
                self.actor_row(
                    Actor::Scheduler(place.framework.scheduler),
                    format!(
                        "share {}, count {}",
                        percent(place.share),
                        grouped(place.count)
                    ),
                )
            });
        let subtitle = "Its shares count offers as well as tasks.";
        Details {
            entry: Some(Path::new(&["master"])),
            allocation: AllocationView::of(self.cursor, self.timeline, opened),
            ..Details::new("Allocator", subtitle)
        }
        .with("", facts)
        .with("The line, as its sorter sees it", line)
        .with("Mailbox", self.mailbox(Actor::Allocator))
    }

    pub(super) fn agent(&self, id: AgentId) -> Details {
        let (agent, cluster) = (self.scenario.agent(id), self.cursor.simulation.cluster());
        let bars = bars(id, true, None, self.cursor);
        let reserved = agent
            .spec
            .resources
            .reserved()
            .iter()
            .map(|(role, portion)| self.role_row(*role, self.words(&portion.scalars)));
        let unacknowledged =
            Some(cluster.agent(id).unacknowledged_updates()).filter(|count| *count > 0);
        let standing = match cluster.master.standing_of(id) {
            AgentState::Unknown => Some("not registered"),
            AgentState::Recovered => Some("yet to register with the new master"),
            AgentState::Unreachable => Some("unreachable"),
            _ => None,
        };
        let mut words: Vec<_> = [Some("Agent"), agent_ailment(id, self.cursor), standing]
            .into_iter()
            .flatten()
            .collect();
        words.dedup();
        let group = Path::new(&["agents", &agent.group]);
        let interventions = vec![Intervention::new(
            "Add another like it",
            "add-agents",
            &group,
            "",
        )];
        Details {
            entry: Some(group),
            interventions,
            ..Details::new(&agent.name, &words.join(", "))
        }
        .with(
            "",
            bars.iter()
                .map(|bar| row(&bar.resource, &bar.reading))
                .chain(unacknowledged.map(|count| row("Updates unacknowledged", count))),
        )
        .with(
            "Attributes",
            agent
                .spec
                .hostnames
                .get(agent.position as usize)
                .map(|name| row("hostname", name))
                .into_iter()
                .chain(
                    agent
                        .spec
                        .attributes
                        .0
                        .iter()
                        .map(|(name, value)| row(name, value)),
                ),
        )
        .with("Reservations", reserved)
        .with(
            "Executors",
            self.executor_rows(|_, executor| executor.agent == id),
        )
        .with(
            "Outstanding offers",
            self.offer_rows(|offer| offer.agent == id),
        )
        .with("Refused by", self.filter_rows(Actor::Agent(id)))
        .with("Mailbox", self.mailbox(Actor::Agent(id)))
    }

    pub(super) fn framework(&self, id: SchedulerId) -> Details {
        let (member, tally) = (self.scenario.framework(id), self.cursor.ledger.tally(id));
        let cluster = self.cursor.simulation.cluster();
        let line = cluster.allocator.core.line();
        let in_line = line.iter().filter(|place| place.in_line).count();
        let places = (1..)
            .zip(&line)
            .filter(|(_, place)| place.framework.scheduler == id)
            .map(|(position, place)| {
                self.role_row(
                    place.role,
                    match (place.in_line, place.suppressed) {
                        (true, _) => format!("place {position} of {in_line}"),
                        (false, true) => "suppressed".into(),
                        (false, false) => "inactive".into(),
                    },
                )
            });
        let waiting = match tally.waiting {
            0 => "none".into(),
            count => format!(
                "{}, for {}",
                grouped(count),
                (self.now - tally.waiting_since).roughly()
            ),
        };
        let facts = [
            row(
                "Dominant share in use",
                percent(self.cursor.ledger.share_in_use(&tally.used)),
            ),
            row("Using", self.words(&tally.used)),
            row("Work waiting", waiting),
            row("Work finished", grouped(tally.work_finished)),
            row("Mesos tasks running", grouped(tally.running)),
            row("Mesos tasks launched", grouped(tally.launched)),
        ];
        let fates = [
            ("Accepted", tally.accepted),
            ("Declined", tally.declined),
            ("Rescinded", tally.rescinded),
            ("Discarded unsaid", tally.discarded),
        ];
        let offers = std::iter::once(row("Received", grouped(tally.offers)))
            .chain(
                fates
                    .iter()
                    .filter(|(_, count)| *count > 0)
                    .map(|(fate, count)| row(fate, grouped(count))),
            )
            .chain(
                tally
                    .last_offer
                    .map(|at| row("Latest", format!("{} ago", (self.now - at).roughly()))),
            );
        let beliefs = cluster
            .driver(id)
            .scheduler()
            .map(|scheduler| scheduler.beliefs())
            .unwrap_or_default();
        let version = member
            .spec
            .version
            .map_or_else(String::new, |version| format!(" {version}"));
        let subtitle = format!(
            "{}{version}, {}",
            member.spec.kind.name(),
            cluster.driver(id).state().in_words()
        );
        let entry = Some(Path::new(&["frameworks", &member.group]));
        let apps = if let FrameworkKind::Marathon(marathon) = &member.spec.kind {
            &marathon.apps[..]
        } else {
            &[]
        };
        let scalings = apps.iter().map(|app| {
            let (target, most) = (
                Path::new(&["frameworks", &member.name, "apps", &app.name]),
                app.sizes.iter().map(|(_, size)| *size).max(),
            );
            let instances = (most.unwrap_or(0) * 2).clamp(1, 1_000_000);
            Intervention::new(
                &format!("Scale {} to {instances}", app.name),
                "scale",
                &target,
                &format!(", instances = {instances}"),
            )
        });
        let gaps = [
            ("Counted, but ended", tally.ghosts),
            ("Alive, but not counted", tally.strays),
            ("Tasks lost", tally.lost),
        ];
        let ghosts = self
            .cursor
            .ledger
            .ghosts
            .iter()
            .filter(|(ghost, _)| ghost.framework.scheduler == id)
            .map(|(ghost, executor)| {
                linked(
                    &format!(
                        "#{} on {}",
                        ghost.number,
                        self.scenario.agent(executor.agent).name
                    ),
                    "ended",
                    executor_path(*ghost),
                )
            });
        Details {
            colour: Some(colour_of(id, self.scenario)),
            entry,
            interventions: scalings.collect(),
            why: Some((
                question(id, &self.cursor.ledger).into(),
                why_no_offer(id, self.cursor, self.timeline),
            )),
            ..Details::new(&member.name, &subtitle)
        }
        .with("", places.chain(facts))
        .with("Offers", offers)
        .with(
            "What it believes",
            beliefs.iter().map(|(label, value)| row(label, value)),
        )
        .with(
            "What is true",
            gaps.iter()
                .filter(|(_, count)| *count > 0)
                .map(|(label, count)| row(label, grouped(count)))
                .chain(ghosts),
        )
        .with(
            "Executors",
            self.executor_rows(|executor, _| executor.framework.scheduler == id),
        )
        .with(
            "Outstanding offers",
            self.offer_rows(|offer| offer.framework.scheduler == id),
        )
        .with("Its filters", self.filter_rows(Actor::Scheduler(id)))
        .with("Mailbox", self.mailbox(Actor::Scheduler(id)))
    }

    pub(super) fn group(&self, path: &Path, members: &[Actor]) -> Details {
        let ledger = &self.cursor.ledger;
        let rows = members.iter().map(|&member| match member {
            Actor::Agent(agent) => self.actor_row(
                member,
                format!("{} in use", self.words(&ledger.agents[agent.index()].used)),
            ),
            Actor::Scheduler(scheduler) => {
                self.actor_row(member, counted(ledger.tally(scheduler).offers, "offer"))
            }
            _ => self.actor_row(member, ""),
        });
        Details {
            entry: Some(path.clone()),
            ..Details::new(path.last(), &counted(members.len() as u64, "member"))
        }
        .with("", rows)
    }

    pub(super) fn role(&self, role: RoleId) -> Details {
        let (catalog, name) = (
            &self.scenario.catalog,
            self.scenario.catalog.role_name(role),
        );
        let spec = self.scenario.roles.iter().find(|spec| spec.role == role);
        let mut line = self.cursor.simulation.cluster().allocator.core.line();
        line.retain(|place| place.role == role);
        let mut facts = vec![row("Weight", spec.map_or(1.0, |spec| spec.weight))];
        facts.extend(
            line.first()
                .map(|place| row("Share, offers included", percent(place.role_share))),
        );
        if let Some(quota) = spec.map(|spec| &spec.quota) {
            facts.extend(
                (!quota.guarantees.is_empty())
                    .then(|| row("Guarantee", self.words(&quota.guarantees))),
            );
            facts.extend(
                quota
                    .limits
                    .iter()
                    .map(|(kind, limit)| row("Limit", catalog.amount_in_words(*kind, *limit))),
            );
        }
        let members = line.iter().map(|place| {
            self.actor_row(
                Actor::Scheduler(place.framework.scheduler),
                percent(place.share),
            )
        });
        let (path, weight) = (
            Path::new(&["roles", name]),
            spec.map_or(2.0, |spec| (spec.weight * 2.0).min(1e6)),
        );
        let mut interventions = vec![Intervention::new(
            &format!("Set its weight to {weight}"),
            "set-weight",
            &path,
            &format!(", weight = {weight}"),
        )];
        interventions.extend((name != "*" && !name.contains('/')).then(|| {
            Intervention::new(
                "Change its quota",
                "set-quota",
                &path,
                r#", guarantee = "cpus:1""#,
            )
        }));
        Details {
            entry: spec.map(|_| path),
            interventions,
            ..Details::new(name, "Role")
        }
        .with("", facts)
        .with("Frameworks, in order", members)
    }
}
