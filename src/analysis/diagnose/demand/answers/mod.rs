//! The reason for a wait and its words, for each way in which a funnel can end.
//!
//! The first sentence of every answer stands by itself, uses the user's own names, and needs no
//! knowledge of Mesos beyond what the user wrote. Later sentences add the figures.
//!
//! | File | The obstacles that it covers |
//! |---|---|
//! | `suitability` | The agent's size, its GPUs and its reservations |
//! | `constraints` | The rules by which a scheduler rules out agents |
//! | `quota` | Limits and headroom |
//! | `room` | Agents that are full |
//! | `offers` | Room that is held, refused, or offered to others |
//! | `policy` | A scheduler that holds itself back |
//! | `services` | Volumes, maintenance and deployments |
//! | `outage` | Whatever is down or behind, and tasks that are launched but not running |

mod constraints;
mod offers;
mod outage;
mod policy;
mod quota;
mod room;
mod services;
mod suitability;

use super::Reason;
use super::funnel::{Funnel, Stopped};
use super::inquiry::Inquiry;
use super::stop::Stop;
use super::survey::Survey;
use crate::analysis::diagnose::explain::Sentence;
use crate::units::text::{capitalised, counted, grouped, listed};
use crate::units::{AgentId, Catalog, Ports, ResourceKind, Scalar};
pub use outage::{for_service, for_slow_tasks, for_unsubmitted_jobs};
pub use services::{capacity_rule, for_deployment, for_unhealthy};

/// A sentence names this many ports, and counts the rest.
const MAX_PORTS_NAMED: usize = 4;

/// A reason, with the sentences that explain it.
pub struct Answer {
    pub reason: Reason,
    pub sentences: Vec<Sentence>,
}

impl Answer {
    fn new(reason: Reason, first: Sentence) -> Self {
        Self {
            reason,
            sentences: vec![first],
        }
    }

    /// Adds a sentence, if there is one to add.
    fn and(mut self, sentence: impl Into<Option<Sentence>>) -> Self {
        self.sentences.extend(sentence.into());
        self
    }
}

/// Why the task is not being launched, given what became of the agents.
pub fn for_funnel(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    // A master that is down has no agents, so the funnel says nothing.
    if let Some(answer) = outage::master_down(inquiry.survey, inquiry.id) {
        return answer;
    }
    if inquiry.scenario().agents.is_empty() {
        let sentence = inquiry
            .about()
            .text(" cannot run, because the cluster has no agents.");
        return Answer::new(Reason::TooLarge, sentence);
    }
    if let Some(answer) = services::volume_away(inquiry).or_else(|| for_gang(inquiry, funnel)) {
        return answer;
    }
    let Some(last) = funnel.last_stop() else {
        return quota::cut_offers(inquiry).unwrap_or_else(|| offers::not_offered(inquiry, funnel));
    };

    let are_all_away = matches!(last.stop, Stop::Away(_));
    if are_all_away || funnel.ends_at_size_or_role() {
        if !funnel.suitable_absentees.is_empty() {
            return outage::agents_away(inquiry, &funnel.suitable_absentees);
        }
        if are_all_away && let Some(would_stop) = funnel.unsuitable_absentees.last() {
            return for_stop(inquiry, funnel, would_stop);
        }
    }
    for_stop(inquiry, funnel, last)
}

fn for_stop(inquiry: &Inquiry, funnel: &Funnel, stopped: &Stopped) -> Answer {
    let agents = &stopped.agents;
    match stopped.stop {
        Stop::Away(_) => outage::agents_away(inquiry, agents),
        Stop::TooSmall => suitability::too_large(inquiry),
        Stop::TooFewPorts => suitability::too_few_ports(inquiry, agents),
        Stop::KeptForGpus => suitability::kept_for_gpus(inquiry, agents),
        Stop::Reserved(owner) => suitability::reserved(inquiry, funnel, owner),
        Stop::NotAccepted => suitability::not_accepted(inquiry, funnel),
        Stop::Attributes => constraints::attributes(inquiry, funnel, agents),
        Stop::Constraint(position) => constraints::constraint(inquiry, funnel, position, agents),
        Stop::NotLaunching => why_not_launching(inquiry).expect("it stopped these agents"),
        // The agent of its volume is up, or `volume_away` would have answered. So that agent too
        // has a stop.
        Stop::NotItsVolume => match funnel
            .steps
            .iter()
            .rfind(|step| step.stop != Stop::NotItsVolume)
        {
            Some(other) => for_stop(inquiry, funnel, other),
            None => offers::not_offered(inquiry, funnel),
        },
        Stop::Maintenance => services::maintenance(inquiry, funnel, agents),
        Stop::HasGpus => services::avoids_gpus(inquiry, agents),
        Stop::Barred => policy::barred(inquiry, funnel, agents),
        Stop::HasExecutor => policy::has_executor(inquiry, funnel, agents),
        Stop::NotPreferred => policy::not_preferred(inquiry, funnel),
        Stop::PassedOver => policy::passed_over(inquiry, funnel, agents),
        Stop::OwnQuota => quota::own_quota(inquiry),
        Stop::Occupied(kind) => room::occupied(inquiry, kind, &funnel.without_room())
            .and(room::withheld(inquiry, funnel))
            .and(constraints::absentees(inquiry, funnel)),
        Stop::PortsTaken => room::ports_taken(inquiry, agents),
        Stop::Headroom => quota::headroom(inquiry, agents),
        Stop::BelowMinimumOffer => offers::below_minimum(inquiry, agents),
        Stop::NotAllocating => why_not_allocating(inquiry).expect("it stopped these agents"),
        Stop::HeldBy(holder) => offers::held(inquiry, holder, agents),
        Stop::Split => offers::split(inquiry, agents),
        Stop::Filtered => {
            quota::cut_offers(inquiry).unwrap_or_else(|| offers::filtered(inquiry, funnel, agents))
        }
    }
}

/// Why a gang cannot start although one of its tasks could, if that is so.
fn for_gang(inquiry: &Inquiry, funnel: &Funnel) -> Option<Answer> {
    let size = inquiry.gang_size();
    let room = &funnel.room;
    if size == 1 || room.when_empty == 0 {
        return None;
    }
    if room.ever < size {
        return Some(suitability::gang_too_large(inquiry, room.ever));
    }
    if room.when_empty < size {
        return Some(outage::gang_needs_absentees(inquiry, funnel));
    }
    if room.unused == 0 {
        return None;
    }
    if room.unused < size {
        return Some(room::no_room_for_gang(inquiry, funnel));
    }
    if inquiry.is_not_allocating {
        return None;
    }
    if room.unheld < size {
        return offers::held_from_gang(inquiry, funnel);
    }
    policy::gang_scattered(inquiry)
}

/// Why nothing would be launched whatever were offered, if that is so.
pub fn why_not_launching(inquiry: &Inquiry) -> Option<Answer> {
    outage::not_answering(inquiry.survey, inquiry.id).or_else(|| policy::restraint(inquiry))
}

/// Why the framework would be offered nothing whatever were free, if that is so.
pub fn why_not_allocating(inquiry: &Inquiry) -> Option<Answer> {
    outage::allocator(inquiry).or_else(|| policy::suppressed(inquiry))
}

/// A few words for the agents that an obstacle stopped.
pub fn label(stop: Stop, inquiry: &Inquiry) -> String {
    let scenario = inquiry.scenario();
    let catalog = &scenario.catalog;
    let need = inquiry.matcher.need();
    let fixed_ports = &need.fixed_ports;
    match stop {
        Stop::Away(absence) => capitalised(absence.in_words()),
        Stop::TooSmall => "Too small even when empty".into(),
        Stop::TooFewPorts if !fixed_ports.is_empty() => {
            format!("Do not offer {}", ports_in_words(fixed_ports))
        }
        Stop::PortsTaken if !fixed_ports.is_empty() => {
            format!("Have {} in use", ports_in_words(fixed_ports))
        }
        Stop::TooFewPorts => "Too few ports".into(),
        Stop::NotItsVolume => "Do not have its volume".into(),
        Stop::Maintenance => "Scheduled for maintenance".into(),
        Stop::HasGpus => "Have GPUs free".into(),
        Stop::KeptForGpus => "Kept for GPU frameworks".into(),
        Stop::Reserved(owner) => format!("Reserved for {}", catalog.role_name(owner)),
        Stop::NotAccepted => "Not of a role that it accepts".into(),
        Stop::Attributes => format!("Fail {}", inquiry.matcher.required_attributes()),
        Stop::Constraint(position) => {
            format!("Fail {}", inquiry.workload().constraints()[position])
        }
        Stop::NotLaunching => "It is launching nothing".into(),
        Stop::Barred => "Barred after failures".into(),
        Stop::HasExecutor => "Have an executor already".into(),
        Stop::NotPreferred => "Not preferred".into(),
        Stop::PassedOver => "Offered, and passed over".into(),
        Stop::OwnQuota => "Beyond its quota".into(),
        Stop::Occupied(kind) => format!("Not enough {} free", resource_name(kind, catalog)),
        Stop::PortsTaken => "Not enough ports free".into(),
        Stop::Headroom => "Kept for a guarantee".into(),
        Stop::BelowMinimumOffer => "Below the smallest offer".into(),
        Stop::NotAllocating => "It is being offered nothing".into(),
        Stop::HeldBy(holder) => format!("On offer to {}", scenario.framework(holder).name),
        Stop::Split => "Split over its own offers".into(),
        Stop::Filtered => "Refused by its own filter".into(),
    }
}

/// The opening of a sentence that blames the workload's own framework, such as
/// `web waits because marathon`.
fn waits_because_of_framework(inquiry: &Inquiry) -> Sentence {
    let opening = inquiry.about().text(" waits because ");
    opening.name(inquiry.actor(), inquiry.scenario())
}

fn agents_in_service<'a>(survey: &'a Survey<'a>) -> impl Iterator<Item = AgentId> {
    let all = survey.scenario().agent_ids();
    all.filter(move |&agent| survey.absence(agent).is_none())
}

/// Whether `agents`, which must be in service, are all of those that are.
fn is_whole_cluster(inquiry: &Inquiry, agents: &[AgentId]) -> bool {
    agents_in_service(inquiry.survey).count() == agents.len()
}

/// Such as `port 80`, or `ports 80 and 443`.
fn ports_in_words(ports: &Ports) -> String {
    let numbers: Vec<String> = ports.numbers().map(|port| port.to_string()).collect();
    let noun = if numbers.len() == 1 { "port" } else { "ports" };
    format!("{noun} {}", listed(&numbers, MAX_PORTS_NAMED))
}

/// What a resource is called in a sentence.
fn resource_name(kind: ResourceKind, catalog: &Catalog) -> &str {
    match kind {
        ResourceKind::CPUS => "CPUs",
        ResourceKind::MEM => "memory",
        ResourceKind::GPUS => "GPUs",
        _ => catalog.kind_name(kind),
    }
}

/// An amount that names its resource: `2 CPUs`, or `4 GB of memory`.
fn amount(kind: ResourceKind, amount: Scalar, catalog: &Catalog) -> String {
    let size = || catalog.amount_in_words(ResourceKind::MEM, amount);
    match kind {
        ResourceKind::MEM => format!("{} of memory", size()),
        ResourceKind::DISK => format!("{} of disk", size()),
        _ => catalog.amount_in_words(kind, amount),
    }
}

/// Two amounts of one resource that are to be told apart, however close they are.
fn contrasted(kind: ResourceKind, amounts: [Scalar; 2], catalog: &Catalog) -> [String; 2] {
    let [first, second] = amounts.map(|one| amount(kind, one, catalog));
    if first == second && amounts[0] != amounts[1] {
        return amounts
            .map(|one| format!("{} MB of {}", grouped(one), resource_name(kind, catalog)));
    }
    [first, second]
}

/// Some agents, with the words that agree with their number.
#[derive(Clone, Copy)]
struct Agents(u64);

impl Agents {
    fn of<T>(list: &[T]) -> Self {
        Self(list.len() as u64)
    }

    /// `the one agent`, or `the 3 agents`.
    fn the(self) -> String {
        match self.0 {
            1 => "the one agent".into(),
            count => format!("the {}", counted(count, "agent")),
        }
    }

    fn verb(self, singular: &'static str, plural: &'static str) -> &'static str {
        if self.0 == 1 { singular } else { plural }
    }

    fn are(self) -> &'static str {
        self.verb("is", "are")
    }

    fn have(self) -> &'static str {
        self.verb("has", "have")
    }
}
