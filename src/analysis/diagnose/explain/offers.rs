//! Why a framework has no offer, or what it did with its last.

use super::{Allocation, Sentence, Step, refusal_words};
use crate::analysis::{Cursor, Ledger, Timeline};
use crate::cluster::DriverState;
use crate::model::{ShareBase, SorterKind, TieBreak};
use crate::protocol::{Actor, Grant, SkipReason, SorterEntry, WithholdReason};
use crate::scenario::Scenario;
use crate::units::Order;
use crate::units::text::{counted, grouped, percent};
use crate::units::{Duration, RoleId, SchedulerId, Time};

/// What became of one agent, as far as one framework is concerned.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Offered(Option<WithholdReason>),
    Filtered,
    KeptForGpus,
    Withheld(WithholdReason),
    Taken,
    Full,
}

/// The agents with one outcome.
struct Group {
    outcome: Outcome,
    agents: Vec<Actor>,
    /// Who took or holds them.
    holders: Vec<Actor>,
    filters_end: Option<(Time, Time)>,
}

struct Explainer<'a> {
    id: SchedulerId,
    cursor: &'a Cursor,
    scenario: &'a Scenario,
    now: Time,
}

pub fn why_no_offer(id: SchedulerId, cursor: &Cursor, timeline: &Timeline) -> Vec<Sentence> {
    let explainer = Explainer {
        id,
        cursor,
        scenario: &cursor.ledger.scenario,
        now: cursor.moment.time,
    };
    let mut sentences = Vec::from_iter(explainer.holding());
    match explainer.absence() {
        Some(why) => sentences.push(Sentence::new(why)),
        None => sentences.extend(explainer.allocation(Allocation::last_full(cursor, timeline))),
    }
    let place = if was_just_offered(id, &cursor.ledger) {
        usize::from(cursor.ledger.tally(id).outstanding > 0)
    } else {
        sentences.len()
    };
    sentences.splice(place..place, explainer.last_answer());
    sentences
}

/// What `why_no_offer` answers first.
pub fn question(id: SchedulerId, ledger: &Ledger) -> &'static str {
    match ledger.tally(id).outstanding {
        0 if was_just_offered(id, ledger) => "What did it do with its offers?",
        0 => "Why no offer?",
        _ => "Why this offer?",
    }
}

fn was_just_offered(id: SchedulerId, ledger: &Ledger) -> bool {
    let tally = ledger.tally(id);
    tally
        .last_offer
        .is_some_and(|at| Some(at) >= ledger.last_full_allocation() && tally.last_response.at >= at)
        && !tally.is_down
}

impl Explainer<'_> {
    fn holding(&self) -> Option<Sentence> {
        let (tally, backlog) = (
            self.cursor.ledger.tally(self.id),
            self.cursor.ledger.backlog(Actor::Scheduler(self.id)),
        );
        let age = self.now - tally.oldest_offer()?;
        let held = format!(
            "It holds {} of {}, the oldest for {}.",
            counted(tally.outstanding, "offer"),
            self.scenario.catalog.in_words(&tally.offered),
            age.in_words()
        );
        let lag = Some(self.now - backlog.oldest)
            .filter(|lag| backlog.depth > 0 && *lag > Duration::from_secs(1));
        Some(
            Sentence::new(held).text(lag.map_or_else(String::new, |lag| {
                format!(" Its driver is {} behind its mailbox.", lag.in_words())
            })),
        )
    }

    /// Why it is not in the allocator's line at all.
    fn absence(&self) -> Option<&'static str> {
        let (simulation, id) = (&self.cursor.simulation, self.id);
        let line = simulation.cluster().allocator.core.line();
        let mut own = line.iter().filter(|place| place.framework.scheduler == id);
        Some(match simulation.cluster().driver(id).state() {
            DriverState::NotStarted => "It has not started yet.",
            DriverState::Stopped => "Its process is not running.",
            DriverState::Unsubscribed => {
                "It is not subscribed, and Mesos makes offers only to frameworks that are."
            }
            _ if simulation.mailbox(Actor::Master).is_down => "The master is down.",
            _ if own.clone().any(|place| place.in_line) => return None,
            _ if own.any(|place| place.suppressed) => {
                "It has sent SUPPRESS, so it is out of the line until it sends REVIVE."
            }
            _ => "Its SUBSCRIBE has not reached the allocator yet.",
        })
    }

    fn allocation(&self, allocation: Option<Allocation>) -> Vec<Sentence> {
        let is_own = |place: &SorterEntry| place.framework.scheduler == self.id && place.in_line;
        let Some((allocation, position)) = allocation.and_then(|run| {
            run.line
                .iter()
                .position(is_own)
                .map(|position| (run, position))
        }) else {
            return vec![Sentence::new(
                "No allocation has run since it joined the line.",
            )];
        };
        let groups = self.groups(&allocation);
        let mut sentences = vec![self.place(
            &allocation,
            position,
            groups.iter().any(|group| group.outcome == Outcome::Taken),
        )];
        sentences.extend(
            groups
                .iter()
                .map(|group| self.outcome(group, allocation.line[position].role)),
        );
        let inactive = self.scenario.agents.len() - allocation.agents.len();
        let more = (inactive > 0).then(|| {
            format!(
                "{} inactive, drained, disconnected or not registered.",
                agents_were(inactive)
            )
        });
        sentences.extend(
            more.or_else(|| {
                self.scenario
                    .agents
                    .is_empty()
                    .then(|| "The cluster has no agents.".into())
            })
            .map(Sentence::new),
        );
        sentences
    }

    fn place(&self, allocation: &Allocation, position: usize, lost_to_others: bool) -> Sentence {
        let (line, own) = (&allocation.line, allocation.line[position]);
        let count = line.iter().filter(|place| place.in_line).count();
        let base =
            if self.scenario.allocator.framework_share_of == ShareBase::Role && own.share > 0.0 {
                " of what its role held"
            } else {
                ""
            };
        let opening = format!(
            "At the allocation of {} it was number {} of {count} in line, with a share of {}{base}, offers included.",
            allocation.at.clock(3),
            position + 1,
            percent(own.share)
        );
        if position == 0 || !lost_to_others {
            return Sentence::new(opening);
        }
        let ahead: Vec<Actor> = line[..position]
            .iter()
            .map(|place| Actor::Scheduler(place.framework.scheduler))
            .collect();
        let (first, rules) = (line[0], &self.scenario.allocator);
        let why = match if first.role == own.role {
            rules.framework_sorter
        } else {
            rules.role_sorter
        } {
            SorterKind::Random => " The order is drawn at random.",
            _ if first.role != own.role => {
                " Roles go first by their share, divided by their weight."
            }
            _ if first.share < own.share => " The lowest share goes first.",
            _ if rules.tie_break == TieBreak::Name => {
                " Equal shares go by framework id alone, so their order never changes."
            }
            _ => " Among equal shares, whoever has had the fewest allocations goes first.",
        };
        Sentence::new(opening)
            .text(" Ahead of it: ")
            .names(&ahead, self.scenario)
            .text(".")
            .text(why)
    }

    fn groups(&self, allocation: &Allocation) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for (agent, steps) in &allocation.agents {
            let (outcome, holders, until) = self.outcome_on(steps);
            let index = groups
                .iter()
                .position(|group| group.outcome == outcome)
                .unwrap_or_else(|| {
                    groups.push(Group {
                        outcome,
                        agents: Vec::new(),
                        holders: Vec::new(),
                        filters_end: None,
                    });
                    groups.len() - 1
                });
            let group = &mut groups[index];
            group.agents.push(Actor::Agent(*agent));
            group.holders.extend(
                holders
                    .into_iter()
                    .map(|grant| Actor::Scheduler(grant.framework.scheduler)),
            );
            group.filters_end = until.map(|until| {
                group.filters_end.map_or((until, until), |(first, last)| {
                    (first.min(until), last.max(until))
                })
            });
        }
        for group in &mut groups {
            group.agents.order();
            group.holders.order();
            group.holders.dedup();
        }
        groups.order_by_key(|group| {
            (
                !matches!(group.outcome, Outcome::Offered(_)),
                std::cmp::Reverse(group.agents.len()),
            )
        });
        groups
    }

    fn outcome_on<'a>(&self, steps: &'a [Step]) -> (Outcome, Vec<&'a Grant>, Option<Time>) {
        let roles = &self.scenario.framework(self.id).spec.info.roles;
        let (mut takers, mut chopped, mut refused) = (Vec::new(), None, None);
        for step in steps {
            match step {
                Step::Granted { grant, .. } if grant.framework.scheduler == self.id => {
                    return (Outcome::Offered(chopped), Vec::new(), None);
                }
                Step::Granted { grant, .. } => takers.push(grant),
                Step::Chopped(role, why) if roles.contains(role) => chopped = Some(*why),
                // Once another has taken its fill, what is said of the crumbs explains nothing.
                _ if !takers.is_empty() => {}
                Step::Full(holdings) => return (Outcome::Full, holdings.iter().collect(), None),
                Step::Withheld(role, why) if roles.contains(role) => {
                    refused = Some((Outcome::Withheld(*why), None))
                }
                Step::Passed(framework, why) if framework.scheduler == self.id => {
                    refused = Some(match (*why, chopped) {
                        (SkipReason::KeptForGpus, _) => (Outcome::KeptForGpus, None),
                        // It has refused only the remainder that a rule had left.
                        (
                            _,
                            Some(why @ (WithholdReason::QuotaLimit | WithholdReason::Headroom)),
                        ) => (Outcome::Withheld(why), None),
                        (SkipReason::Filtered { until }, _) => (Outcome::Filtered, Some(until)),
                    });
                }
                _ => {}
            }
        }
        refused.map_or((Outcome::Taken, takers, None), |(outcome, until)| {
            (outcome, Vec::new(), until)
        })
    }

    fn outcome(&self, group: &Group, role: RoleId) -> Sentence {
        let scenario = self.scenario;
        let agents = || Sentence::default().names(&group.agents, scenario);
        match group.outcome {
            Outcome::Offered(None) => Sentence::new("It was offered ")
                .names(&group.agents, scenario)
                .text("."),
            Outcome::Offered(Some(why)) => self.rule(
                Sentence::new("It was offered part of ")
                    .names(&group.agents, scenario)
                    .text(", since "),
                why,
                role,
            ),
            Outcome::Withheld(why) => {
                self.rule(agents().text(": nothing it could use, since "), why, role)
            }
            Outcome::Filtered => {
                let clock = |time: Time| {
                    if time == Time::NEVER {
                        "it sends REVIVE".into()
                    } else {
                        time.clock(1)
                    }
                };
                let ends = group.filters_end.map_or_else(String::new, |(first, last)| {
                    match (clock(first), clock(last)) {
                        (first, last) if first == last => first,
                        (first, last) => format!("{first} on some and {last} on others"),
                    }
                });
                agents()
                    .text(format!(": passed over by its own filter, set when it last turned them down, until {ends}."))
            }
            Outcome::KeptForGpus => {
                agents().text(": agents with GPUs are kept for frameworks with the GPU capability.")
            }
            Outcome::Taken => agents()
                .text(" went to ")
                .names(&group.holders, scenario)
                .text(" before its turn came."),
            Outcome::Full => {
                let offered_to = |actor: &&Actor| {
                    actor
                        .scheduler()
                        .is_some_and(|holder| self.cursor.ledger.tally(holder).outstanding > 0)
                };
                let (holding, using): (Vec<Actor>, Vec<Actor>) =
                    group.holders.iter().partition(offered_to);
                let mut sentence = agents().text(": nothing worth offering was free.");
                for (holders, words) in [
                    (using, " In use by "),
                    (holding, " Used or held in unanswered offers by "),
                ]
                .into_iter()
                .filter(|(holders, _)| !holders.is_empty())
                {
                    sentence = sentence.text(words).names(&holders, scenario).text(".");
                }
                sentence
            }
        }
    }

    fn rule(&self, opening: Sentence, why: WithholdReason, role: RoleId) -> Sentence {
        let scenario = self.scenario;
        match why {
            WithholdReason::Reserved(owner) => opening
                .text("the rest is reserved for role ")
                .role(owner, scenario)
                .text("."),
            WithholdReason::QuotaLimit => opening
                .text("its role ")
                .role(role, scenario)
                .text(" may not pass its quota limit."),
            WithholdReason::PastGuarantee => opening
                .text("this Mesos gives its role ")
                .role(role, scenario)
                .text(" no more than its guarantee."),
            WithholdReason::Headroom => {
                let guaranteed = self
                    .cursor
                    .ledger
                    .roles
                    .iter()
                    .filter(|spec| !spec.quota.guarantees.is_empty() && spec.role != role);
                let joints = std::iter::once(" of role ").chain(std::iter::repeat(" and "));
                let opening = opening.text("the rest is headroom for the quota guarantee");
                guaranteed
                    .zip(joints)
                    .take(3)
                    .fold(opening, |sentence, (spec, joint)| {
                        sentence.text(joint).role(spec.role, scenario)
                    })
                    .text(".")
            }
            WithholdReason::TooSmall | WithholdReason::NoGuaranteeToMeet => {
                opening.text("what is free is below the smallest offer.")
            }
        }
    }

    fn last_answer(&self) -> Vec<Sentence> {
        let tally = self.cursor.ledger.tally(self.id);
        let answer = &tally.last_response;
        if answer.offers == 0 {
            return Vec::new();
        }
        let launched = if answer.tasks == 0 {
            "nothing".into()
        } else {
            counted(answer.tasks, "task")
        };
        let opening = format!(
            "It last looked at {} at {}, and launched {launched}.",
            counted(answer.offers as u64, "offer"),
            answer.at.clock(3)
        );
        let refusals = answer.refusals.iter().map(|r| {
            let (why, count) = (&r.example, &r.count);
            format!(
                " It did not use {}: {}.",
                counted(*count, "offer"),
                refusal_words(*why, self.scenario)
            )
        });
        let lost = (answer.tasks > 0 && tally.lost > 0).then(|| {
            format!(
                " Of its {} so far, {} ended as lost.",
                counted(tally.launched, "task"),
                grouped(tally.lost)
            )
        });
        let ghosts = (tally.ghosts > 0 && answer.tasks == 0).then(|| {
            format!(
                " Of the {} that it counts, {} had ended without its knowing.",
                counted(tally.believed, "task"),
                grouped(tally.ghosts)
            )
        });
        vec![
            refusals
                .chain(lost)
                .chain(ghosts)
                .fold(Sentence::new(opening), Sentence::text),
        ]
    }
}

fn agents_were(count: usize) -> String {
    format!(
        "{} {}",
        counted(count as u64, "agent"),
        if count == 1 { "was" } else { "were" }
    )
}
