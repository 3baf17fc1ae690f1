//! `explain` and `advise`.

use super::{Output, Status, Variant, one_actor, time_in};
use crate::analysis::diagnose::explain::why_no_offer;
use crate::analysis::experiment::remedies::{Effect, remedies_for};
use crate::analysis::experiment::trial::Trial;
use crate::analysis::{Outcome, Timeline, experiment::parallel};
use crate::engine::Moment;
use crate::export::finding_lines;
use crate::units::Duration;
use crate::units::text::join;

pub fn explain(
    variant: &Variant,
    framework: &str,
    at: Option<Duration>,
    output: &mut Output,
) -> Result<Status, String> {
    let (_, scenario) = variant.open()?;
    let scheduler = one_actor(framework, &scenario)?
        .scheduler()
        .ok_or_else(|| format!("`{framework}` is not a framework."))?;
    let (time, mut timeline) = (time_in(&scenario, at)?, Timeline::new(scenario.clone()));
    while !timeline.has_ended() && timeline.reached() <= time {
        timeline.advance(1000);
    }
    timeline
        .run
        .stop_notice()
        .into_iter()
        .for_each(|notice| eprintln!("note: {notice}"));
    let cursor = timeline.seek(Moment::after(time));
    output.line(&format!(
        "{} at {}",
        scenario.framework(scheduler).name,
        cursor.moment.time.clock(3)
    ));
    why_no_offer(scheduler, &cursor, &timeline)
        .iter()
        .for_each(|sentence| output.line(&format!("  {sentence}")));
    Ok(Status::Fine)
}

pub fn advise(variant: &Variant, output: &mut Output) -> Result<Status, String> {
    let (input, scenario) = variant.open()?;
    let before = Outcome::of(scenario.clone(), &mut ()).run.summary();
    before
        .stop_notice
        .iter()
        .for_each(|notice| eprintln!("note: {notice}"));
    if before.findings.is_empty() {
        output.line("No findings.");
        before
            .still_waiting()
            .iter()
            .for_each(|words| output.line(words));
    }
    for finding in &before.findings {
        output.line(&finding_lines(finding));
        output.flush();
        let what_if = scenario.what_if.as_deref();
        let mut tried = parallel::map(remedies_for(finding, &scenario), |remedy| {
            let mut trial = remedy.variant(what_if);
            trial
                .assignments
                .splice(0..0, variant.assignments.iter().cloned());
            (
                Effect::of(finding, &before, &Trial::run(&input.document, &trial)),
                remedy,
            )
        });
        tried.sort_by_key(|(effect, _)| effect.rank());
        for (effect, remedy) in tried {
            let grade = effect.grade.name();
            output.line(&format!("  {grade:<9}  {}. {}", remedy.title, effect.words));
            effect
                .harms
                .iter()
                .for_each(|harm| output.line(&format!("{:13}Harm: {harm}", "")));
            let flags = remedy
                .assignments
                .iter()
                .map(|assignment| format!("--set '{}'", assignment.replace('\'', "'\\''")));
            output.line(&format!("{:13}{}", "", join(flags, " ")));
        }
        output.line("");
    }
    Ok(Status::Fine)
}
