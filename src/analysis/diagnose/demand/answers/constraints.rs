//! Answers for a task whose placement constraints rule out the agents that have room.

use std::collections::BTreeMap;

use super::{Agents, Answer, is_whole_cluster};
use crate::analysis::diagnose::demand::Reason;
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::explain::Sentence;
use crate::model::{Constraint, Operator};
use crate::units::text::{capitalised, counted, grouped, listed};
use crate::units::{AgentId, Order, distinct};

/// A sentence gives the counts of this many values of a field.
const MAX_VALUES_NAMED: usize = 4;

pub fn attributes(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let rule = inquiry.matcher.required_attributes();
    let first = inquiry
        .about()
        .text(format!(" may run only on agents that meet {rule}"))
        .text(ending(inquiry, funnel, agents, "none does"));
    Answer::new(Reason::Attributes, first).and(absentees(inquiry, funnel))
}

pub fn constraint(
    inquiry: &Inquiry,
    funnel: &Funnel,
    position: usize,
    agents: &[AgentId],
) -> Answer {
    let constraint = &inquiry.workload().constraints()[position];
    let nothing_placed = BTreeMap::new();
    let case = Case {
        inquiry,
        constraint,
        placed: inquiry.matcher.placed(position).unwrap_or(&nothing_placed),
        agents,
    };
    let (rule, outcome) = if case.values().is_empty() {
        let field = &constraint.field;
        let rule = format!(" is placed by the attribute {field}");
        (rule, "no agent that could take it has one".into())
    } else {
        (case.rule(), case.outcome())
    };
    let first = inquiry
        .about()
        .text(rule)
        .text(ending(inquiry, funnel, agents, &outcome));
    Answer::new(Reason::Constraint(position), first)
        .and(Sentence::new(format!("Its constraint is {constraint}.")))
        .and(case.counts())
        .and(absentees(inquiry, funnel))
}

/// The end of the first sentence. It is `outcome`, unless the rule does allow some agents, and
/// those are full.
fn ending(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId], outcome: &str) -> String {
    let full = Agents::of(&funnel.without_room());
    if full.0 == 0 {
        return format!(", and {outcome}.");
    }
    let ruled_out = funnel
        .objections_with_room
        .iter()
        .flat_map(|step| &step.agents);
    let with_room = ruled_out.filter(|agent| agents.binary_search(agent).is_ok());
    let with_room = Agents(with_room.count() as u64);
    format!(
        ", and {} that may take the next {} {} full, while {} with room {} ruled out.",
        full.the(),
        inquiry.noun(),
        full.are(),
        counted(with_room.0, "agent"),
        with_room.are(),
    )
}

/// Mentions the agents that would suit the task if they were in service.
pub fn absentees(inquiry: &Inquiry, funnel: &Funnel) -> Option<Sentence> {
    let first = funnel.suitable_absentees.first()?;
    let absence = inquiry.survey.absence(*first)?;
    let alike = funnel.suitable_absentees.iter();
    let alike = alike.filter(|&&agent| inquiry.survey.absence(agent) == Some(absence));
    let agents = Agents(alike.count() as u64);
    Some(Sentence::new(capitalised(&format!(
        "{} that would suit it {} {}.",
        counted(agents.0, "agent"),
        agents.are(),
        absence.in_words()
    ))))
}

/// One constraint, and the agents that fail it.
struct Case<'a> {
    inquiry: &'a Inquiry<'a>,
    constraint: &'a Constraint,
    /// How many tasks are on agents with each value of the field.
    placed: &'a BTreeMap<String, u64>,
    agents: &'a [AgentId],
}

impl Case<'_> {
    /// What one value of the field is called.
    fn unit(&self) -> &str {
        match self.constraint.field.as_str() {
            "hostname" | "@hostname" => "host",
            field => field.trim_start_matches('@'),
        }
    }

    /// The values that the field has on the agents that fail the constraint.
    fn values(&self) -> Vec<String> {
        let cluster = self.inquiry.survey.cluster();
        distinct(self.agents.iter().filter_map(|&agent| {
            let value = cluster.agent(agent).info().field(&self.constraint.field)?;
            Some(value.into_owned())
        }))
    }

    /// What the constraint asks, to follow the workload's name.
    fn rule(&self) -> String {
        let noun = self.inquiry.noun();
        let unit = self.unit();
        let on_each = if unit == "host" { "on each" } else { "in each" };
        let value = self.constraint.written.get(2).map_or("", String::as_str);
        match &self.constraint.operator {
            Operator::Unique => format!(" allows one {noun} {on_each} {unit}"),
            Operator::MaxPer(max) => format!(" allows {} {on_each} {unit}", counted(*max, noun)),
            Operator::GroupBy(groups) if *groups > 1 => {
                let units = counted(*groups as u64, unit);
                format!(" must be spread evenly over {units}")
            }
            Operator::GroupBy(_) => format!(" must be spread evenly over its {unit}s"),
            Operator::Cluster(None) => format!(" keeps all its {noun}s in one {unit}"),
            Operator::Cluster(Some(_)) | Operator::Is(_) => {
                format!(" runs only where the {unit} is {value}")
            }
            Operator::Like(_) => format!(" runs only where the {unit} matches {value}"),
            Operator::Unlike(_) => format!(" runs only where the {unit} does not match {value}"),
        }
    }

    /// Why no agent is left, to follow ", and".
    fn outcome(&self) -> String {
        let unit = self.unit();
        let count = self.values().len() as u64;
        // Agents that are too small or are reserved have been ruled out before the constraint.
        let are_all_here = is_whole_cluster(self.inquiry, self.agents);
        let all_have = match (count, are_all_here) {
            (1, true) => format!("the one {unit} that is up has"),
            (1, false) => format!("the one {unit} that could take one has"),
            (2, true) => format!("both {unit}s that are up have"),
            (2, false) => format!("both {unit}s that could take one have"),
            (_, true) => format!("all {} that are up have", counted(count, unit)),
            (_, false) => format!("all {} that could take one have", counted(count, unit)),
        };
        match &self.constraint.operator {
            Operator::Unique => format!("{all_have} one"),
            Operator::MaxPer(_) => format!("{all_have} that many"),
            Operator::GroupBy(groups) if self.placed.len() < *groups => match count {
                1 => format!("only one {unit} is up that could take it"),
                _ => format!("only {} are up that could take it", counted(count, unit)),
            },
            Operator::GroupBy(_) => format!("the {unit} that has fewest can take no more"),
            Operator::Cluster(None) => format!("that {unit} can take no more"),
            Operator::Cluster(Some(_))
            | Operator::Is(_)
            | Operator::Like(_)
            | Operator::Unlike(_) => "none of the agents that are large enough passes that".into(),
        }
    }

    /// Where the tasks are, for a constraint that depends on that.
    fn counts(&self) -> Option<Sentence> {
        let operator = &self.constraint.operator;
        if !matches!(operator, Operator::GroupBy(_) | Operator::Cluster(None)) {
            return None;
        }
        let mut counts: Vec<(&String, &u64)> = self.placed.iter().collect();
        counts.order_by_key(|(_, count)| **count);
        let counts: Vec<String> = counts
            .iter()
            .map(|(value, count)| format!("{} in {value}", grouped(count)))
            .collect();
        if counts.is_empty() {
            return None;
        }
        let counts = listed(&counts, MAX_VALUES_NAMED);
        Some(Sentence::new(format!(
            "By {}, it has {counts}.",
            self.unit()
        )))
    }
}
