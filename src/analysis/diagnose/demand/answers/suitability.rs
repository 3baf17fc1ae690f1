//! Answers for a task that no agent could take even if it were empty.

use super::{Agents, Answer, contrasted, ports_in_words};
use crate::analysis::diagnose::demand::Reason;
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::demand::stop::Stop;
use crate::analysis::diagnose::explain::Sentence;
use crate::model::Workload;
use crate::protocol::Actor;
use crate::units::text::{counted, grouped, listed};
use crate::units::{AgentId, Quantities, RoleId};

/// A sentence names this many roles, and counts the rest.
const MAX_ROLES_NAMED: usize = 3;

pub fn too_large(inquiry: &Inquiry) -> Answer {
    let catalog = &inquiry.scenario().catalog;
    let mut largest = Quantities::default();
    for total in inquiry.survey.ledger.agent_totals() {
        for (kind, amount) in total.quantities().iter() {
            largest.set(kind, largest.get(kind).max(amount));
        }
    }
    let need = inquiry.matcher.need();
    let each = for_each(inquiry);
    let mut needs = need.scalars.iter();
    let words = match needs.find(|&(kind, amount)| amount > largest.get(kind)) {
        Some((kind, amount)) => {
            let [needs, has] = contrasted(kind, [amount, largest.get(kind)], catalog);
            if largest.get(kind).is_zero() {
                format!(" needs {needs} {each}, and no agent has any.")
            } else {
                format!(" needs {needs} {each}, and no agent has more than {has}.")
            }
        }
        None => format!(
            " needs {} {each}, and no one agent has all of that.",
            catalog.in_words(&need.scalars)
        ),
    };
    Answer::new(Reason::TooLarge, inquiry.about().text(words))
}

/// `for each task`, and whether that includes a shared executor.
pub(super) fn for_each(inquiry: &Inquiry) -> String {
    let need = inquiry.matcher.need();
    let includes_executor = match inquiry.workload() {
        Workload::Jobs(work) if inquiry.worker_noun().is_none() => {
            work.listed.is_none() && work.stages.iter().all(|stage| stage.need != *need)
        }
        Workload::Jobs(_) | Workload::Service(_) => false,
    };
    if includes_executor {
        "for a task and its executor".into()
    } else {
        format!("for each {}", inquiry.noun())
    }
}

pub fn gang_too_large(inquiry: &Inquiry, room: u64) -> Answer {
    let words = format!(
        " needs {} tasks of {} at once, and the empty cluster has room for {}.",
        grouped(inquiry.gang_size()),
        need_in_words(inquiry),
        grouped(room)
    );
    Answer::new(Reason::GangTooLarge, inquiry.about().text(words))
}

pub(super) fn need_in_words(inquiry: &Inquiry) -> String {
    let catalog = &inquiry.scenario().catalog;
    catalog.in_words(&inquiry.matcher.need().scalars)
}

pub fn too_few_ports(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let ledger = inquiry.survey.ledger;
    let need = inquiry.matcher.need();
    let lacking = ledger
        .agent_total(agents[0])
        .lacking_ports(&need.fixed_ports);
    if !lacking.is_empty() {
        let words = format!(
            " needs {} of its host, which no agent that is large enough offers.",
            ports_in_words(&lacking)
        );
        let first = inquiry.about().text(words);
        return Answer::new(Reason::TooFewPorts, first).and(ports_of(inquiry, agents[0]));
    }
    let counts = agents
        .iter()
        .map(|&agent| ledger.agent_total(agent).port_count());
    let words = format!(
        " needs {} {}, and no agent that is large enough has more than {}.",
        counted(inquiry.matcher.need().ports, "port"),
        for_each(inquiry),
        grouped(counts.max().unwrap_or(0))
    );
    Answer::new(Reason::TooFewPorts, inquiry.about().text(words))
}

/// Says which ports an agent has.
pub(super) fn ports_of(inquiry: &Inquiry, agent: AgentId) -> Sentence {
    let sets = inquiry.survey.ledger.agent_total(agent).by_reservation();
    let with_ports = sets.filter(|(_, set)| !set.ports.is_empty());
    let ranges: Vec<String> = with_ports.map(|(_, set)| set.ports.to_string()).collect();
    let opening = Sentence::new("The ports of ").name(Actor::Agent(agent), inquiry.scenario());
    if ranges.is_empty() {
        return opening.text(" are none.");
    }
    opening.text(format!(" are {}.", ranges.join(" and ")))
}

pub fn kept_for_gpus(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let agents = Agents::of(agents);
    let first = inquiry
        .about_framework()
        .text(" does not declare the GPU capability, and ")
        .text(format!("{} large enough for ", agents.the()))
        .workload(inquiry.id, inquiry.scenario())
        .text(format!(" {} GPUs.", agents.have()));
    let rule = "The master offers an agent with GPUs only to frameworks that declare \
                GPU_RESOURCES, unless filter_gpu_resources is off.";
    Answer::new(Reason::KeptForGpus, first).and(Sentence::new(rule))
}

/// Accounts for every agent that is large enough and is withheld, whether or not it is in service.
/// `owner` is the role that the wait is put down to, and is named first.
pub fn reserved(inquiry: &Inquiry, funnel: &Funnel, owner: RoleId) -> Answer {
    let scenario = inquiry.scenario();
    let mut owners = vec![owner];
    let mut reserved = Agents(0);
    let mut kept_for_gpus = Agents(0);
    for step in funnel.steps.iter().chain(&funnel.unsuitable_absentees) {
        let count = step.agents.len() as u64;
        match step.stop {
            Stop::Reserved(role) => {
                reserved.0 += count;
                if !owners.contains(&role) {
                    owners.push(role);
                }
            }
            Stop::KeptForGpus => kept_for_gpus.0 += count,
            _ => {}
        }
    }

    let mut first = inquiry.about().text(" fits only on ");
    if kept_for_gpus.0 > 0 {
        first = first.text(format!(
            "{} that {} kept for GPU frameworks and on ",
            kept_for_gpus.the(),
            kept_for_gpus.are()
        ));
    }
    first = first.text(format!(
        "{} that {} reserved for ",
        reserved.the(),
        reserved.are()
    ));
    let ending = match owners.len() {
        1 => " is not in that role.",
        2 => " is in neither role.",
        _ => " is in none of those roles.",
    };
    first = with_roles(first, &owners, inquiry)
        .text(", and ")
        .name(inquiry.actor(), scenario)
        .text(ending);
    Answer::new(Reason::Reserved(owner), first).and(own_roles(inquiry))
}

/// Appends a list of roles, such as `role a`, `roles a and b` or `roles a, b, c and 2 more`.
fn with_roles(mut sentence: Sentence, roles: &[RoleId], inquiry: &Inquiry) -> Sentence {
    for (index, &role) in roles.iter().take(MAX_ROLES_NAMED).enumerate() {
        let before = match index {
            0 if roles.len() == 1 => "role ",
            0 => "roles ",
            _ if index + 1 == roles.len() => " and ",
            _ => ", ",
        };
        sentence = sentence.text(before).role(role, inquiry.scenario());
    }
    if roles.len() > MAX_ROLES_NAMED {
        let rest = grouped(roles.len() - MAX_ROLES_NAMED);
        sentence = sentence.text(format!(" and {rest} more"));
    }
    sentence
}

pub fn not_accepted(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    let scenario = inquiry.scenario();
    let catalog = &scenario.catalog;
    let accepted: Vec<&str> = catalog
        .roles()
        .filter(|&role| inquiry.matcher.accepts_role(role))
        .map(|role| catalog.role_name(role))
        .collect();
    let opening = inquiry.about().text(match accepted[..] {
        [] => " accepts the resources of no role".into(),
        ["*"] => " accepts only unreserved resources".into(),
        _ => format!(
            " accepts only resources of role {}",
            listed(&accepted, MAX_ROLES_NAMED)
        ),
    });
    let need = inquiry.matcher.need();
    let mut joinable = None;
    for agent in funnel.agents_where(|stop| matches!(stop, Stop::Reserved(_) | Stop::NotAccepted)) {
        let total = inquiry.survey.ledger.agent_total(agent);
        let accepted = total.filter_by_role(|owner| inquiry.matcher.accepts_role(owner));
        if accepted.fits(&need).is_ok() {
            let mut owners = accepted.reserved().iter().map(|(owner, _)| *owner);
            joinable = joinable.or(owners.find(|owner| !inquiry.roles.contains(owner)));
        }
    }
    let reason = Reason::NotAccepted { joinable };
    let Some(role) = joinable else {
        return Answer::new(reason, opening.text(", and no agent has enough of those."));
    };
    // Its framework may be in the role for the sake of another app.
    let outsider = if inquiry.info().roles.contains(&role) {
        opening.text(", and it")
    } else {
        opening.text(", and ").name(inquiry.actor(), scenario)
    };
    let first = outsider
        .text(" is not in role ")
        .role(role, scenario)
        .text(", so it is never offered them.");
    Answer::new(reason, first).and(own_roles(inquiry))
}

fn own_roles(inquiry: &Inquiry) -> Sentence {
    let catalog = &inquiry.scenario().catalog;
    let roles = inquiry.roles;
    let names: Vec<&str> = roles.iter().map(|&role| catalog.role_name(role)).collect();
    Sentence::new(match names[..] {
        ["*"] => "It is in the default role, *.".into(),
        [only] => format!("It is in role {only}."),
        _ => format!("It is in roles {}.", listed(&names, MAX_ROLES_NAMED)),
    })
}
