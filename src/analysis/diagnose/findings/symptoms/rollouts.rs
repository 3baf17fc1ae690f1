//! Symptoms of a deployment or of maintenance that has gone badly.

use super::Detection;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::diagnose::findings::context::DetectorContext;
use crate::analysis::diagnose::findings::episodes::Evidence;
use crate::protocol::Actor;
use crate::units::SchedulerId;
use crate::units::text::{counted, grouped};

/// A deployment has seen no new instance become ready for longer than one should take.
pub fn stuck_deployment(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let deployment = context.survey.stalled_deployment(wait.workload)?;
    let wanted = context.ledger.workload(wait.workload).wanted;
    let replacing = if deployment.last_progress < deployment.started {
        " in place of one that was stuck"
    } else {
        ""
    };
    let evidence = format!(
        "The deployment of {} began at {}{replacing}, and had {} of {} ready.",
        wait.name,
        deployment.started.clock(0),
        grouped(deployment.ready),
        counted(wanted, "new instance")
    );
    Some(Detection::throughout(
        deployment.last_progress,
        Evidence::BeforeAccount(evidence),
    ))
}

/// A machine has just gone down with tasks that were launched after its maintenance was announced.
pub fn launched_into_maintenance(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let doomed = context.framework(id).doomed_launches?;
    if doomed.lost_at <= context.last_sample {
        return None;
    }
    let evidence = format!(
        "{} lost {} that it had launched on agents whose maintenance was already scheduled. The \
         last of those agents was {}, which went down at {}.",
        context.name(id),
        counted(doomed.count, "task"),
        context.ledger.scenario.name_of(Actor::Agent(doomed.agent)),
        doomed.lost_at.clock(0)
    );
    Some(Detection {
        began: Some(doomed.first_launched),
        ended: Some(doomed.lost_at),
        ..Detection::new(Evidence::Words(evidence))
    })
}
