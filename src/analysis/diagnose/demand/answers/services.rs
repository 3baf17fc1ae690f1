//! Answers that only a service can have: those of volumes, maintenance and deployments.

use super::policy::the_rest_are_full;
use super::{Agents, Answer, waits_because_of_framework};
use crate::analysis::diagnose::demand::Reason;
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::demand::survey::Survey;
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::observe::ledger::Deployment;
use crate::model::App;
use crate::protocol::Actor;
use crate::units::text::{counted, grouped, listed};
use crate::units::{AgentId, WorkloadId, distinct};

pub(super) const VOLUME_RULE: &str = "An instance with a volume runs only where its volume is.";

/// A sentence names this many agents, and counts the rest.
const MAX_AGENTS_NAMED: usize = 3;

/// Says that the instances are tied to volumes of which none can be had, if that is so.
pub fn volume_away(inquiry: &Inquiry) -> Option<Answer> {
    let survey = inquiry.survey;
    let volumes = inquiry.matcher.awaited_volumes();
    let mut absences = Vec::new();
    for &(agent, id) in &volumes {
        let absence = survey.absence(agent);
        let mut reservations = survey.agent_info(agent).reservations.iter();
        if absence.is_none() && reservations.any(|reservation| reservation.id == id) {
            return None;
        }
        absences.push(absence);
    }
    let agents = distinct(volumes.iter().map(|&(agent, _)| agent));
    let are = Agents::of(&agents).are();
    let (reason, state) = match distinct(absences)[..] {
        [] => return None,
        [None] => (
            Reason::VolumeGone,
            "came back from a shutdown with no reservations".into(),
        ),
        [Some(only)] => (Reason::VolumeAway, format!("{are} {}", only.in_words())),
        _ => (
            Reason::VolumeAway,
            format!("{are} out of service, or back with no reservations"),
        ),
    };
    let scenario = inquiry.scenario();
    let opening = inquiry.about();
    let with_agents = if let [only] = agents[..] {
        opening
            .text(" has a volume on ")
            .name(Actor::Agent(only), scenario)
    } else {
        let names: Vec<&str> = agents
            .iter()
            .map(|&agent| scenario.name_of(Actor::Agent(agent)))
            .collect();
        opening.text(format!(
            " has volumes on {}",
            listed(&names, MAX_AGENTS_NAMED)
        ))
    };
    let first = with_agents.text(format!(", which {state}."));
    let rule = Sentence::new(VOLUME_RULE);
    Some(Answer::new(reason, first).and(rule))
}

pub fn maintenance(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let count = Agents::of(agents);
    let first = waits_because_of_framework(inquiry).text(format!(
        " refuses {} that {} scheduled for maintenance.",
        counted(count.0, "agent"),
        count.are()
    ));
    Answer::new(Reason::Maintenance, first).and(the_rest_are_full(funnel))
}

pub fn avoids_gpus(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let count = Agents::of(agents);
    let first = inquiry
        .about()
        .text(" needs no GPUs, and ")
        .name(inquiry.actor(), inquiry.scenario())
        .text(format!(
            " keeps it off {} with room, which {} GPUs free.",
            count.the(),
            count.have()
        ));
    let rule = "Marathon does this while its gpu_scheduling_behavior is restricted.";
    Answer::new(Reason::AvoidsGpus, first).and(Sentence::new(rule))
}

/// Why a deployment cannot go on, given that none of its instances is waiting for an agent or is
/// still starting.
pub fn for_deployment(
    survey: &Survey,
    id: WorkloadId,
    app: &App,
    deployment: Deployment,
) -> Answer {
    let opening = |words: &str| Sentence::new(words).workload(id, survey.scenario());
    if deployment.ready >= survey.ledger.workload(id).wanted || !app.checks.has_any() {
        let first = opening("Old instances of ").text(" have been asked to stop, and have not.");
        return Answer::new(Reason::OldInstancesLinger, first);
    }
    let words = format!(" run, and do not pass their {}.", checks_in_words(app));
    Answer::new(
        Reason::NotReady,
        opening("The new instances of ").text(words),
    )
}

/// Why a service that has all its instances running is short of healthy ones.
pub fn for_unhealthy(survey: &Survey, id: WorkloadId, app: &App) -> Answer {
    let totals = survey.ledger.workload(id);
    let words = format!(
        " has {} running without passing the {}.",
        counted(totals.work.running - totals.healthy(), "instance"),
        checks_in_words(app)
    );
    Answer::new(Reason::Unhealthy, survey.about(id).text(words))
}

fn checks_in_words(app: &App) -> &'static str {
    match (app.checks.prober().is_some(), app.checks.readiness_check) {
        (true, true) => "health and readiness checks",
        (true, false) => "health check",
        (false, _) => "readiness check",
    }
}

/// Says what has become of a deployment's old instances, and what keeps it from killing more.
pub fn capacity_rule(
    survey: &Survey,
    id: WorkloadId,
    app: &App,
    deployment: Deployment,
) -> Option<Sentence> {
    let totals = survey.ledger.workload(id);
    let minimum = app.minimum_health_capacity();
    let kept = (totals.wanted as f64 * minimum).ceil() as u64;
    if totals.healthy() <= deployment.ready {
        return Some(Sentence::new(
            "No healthy instance of the old release is left.",
        ));
    }
    if kept == 0 {
        return None;
    }
    Some(Sentence::new(format!(
        "Its minimum_health_capacity of {minimum} asks for {} of {} to stay ready, so no more old \
         ones are killed until a new one is.",
        grouped(kept),
        counted(totals.wanted, "instance")
    )))
}
