//! Symptoms of offers that a framework neither uses nor gives back.

use super::{Detection, DetectorContext, LAGGING};
use crate::units::text::counted;
use crate::units::{Duration, Quantities, SchedulerId};

/// A scheduler that is keeping up answers an offer well within this, unless it means to hold it.
const LONG_HOLD: Duration = Duration::from_secs(10);

/// The framework runs nothing and holds offers while it waits for more, and so does another.
pub fn deadlock(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    if !waits_while_holding(id, context) {
        return None;
    }
    let mut others = context.others(id);
    let other = others.find(|&other| waits_while_holding(other, context))?;
    let framework = context.framework(id);
    let evidence = format!(
        "held offers of {} and waited for more, while {} did the same with {}.",
        context.in_words(&framework.offered),
        context.name(other),
        context.in_words(&context.framework(other).offered)
    );
    Some(Detection::since(framework.last_launch, evidence))
}

/// The framework holds offers that another's waiting work could use, and it is not a deadlock.
pub fn hoarding(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    if !holds_offers_on_purpose(id, context) || deadlock(id, context).is_some() {
        return None;
    }
    let framework = context.framework(id);
    let mut others = context.others(id);
    let other = others.find(|&other| waits_for(other, &framework.offered, context))?;
    let held_for = context.now - framework.oldest_offer()?;
    Some(Detection::new(format!(
        "kept offers of {} for {}, while {} had {} waiting.",
        context.in_words(&framework.offered),
        held_for.in_words(),
        context.name(other),
        counted(context.framework(other).waiting, "task")
    )))
}

fn holds_offers_on_purpose(id: SchedulerId, context: &DetectorContext) -> bool {
    let Some(oldest) = context.framework(id).oldest_offer() else {
        return false;
    };
    context.now - oldest >= LONG_HOLD && context.lag(id) < LAGGING
}

fn waits_while_holding(id: SchedulerId, context: &DetectorContext) -> bool {
    context.need(id).is_some()
        && context.framework(id).running == 0
        && holds_offers_on_purpose(id, context)
}

/// Whether the framework has waited a while to launch a task that would fit in `held`.
fn waits_for(id: SchedulerId, held: &Quantities, context: &DetectorContext) -> bool {
    let Some(need) = context.need(id) else {
        return false;
    };
    let framework = context.framework(id);
    let stalled_since = framework.last_launch.max(framework.waiting_since);
    context.now - stalled_since >= LONG_HOLD && held.contains(need) && !context.is_capped(id, need)
}
