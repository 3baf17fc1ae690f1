//! The operator who takes agents out of service a batch at a time, as for patching.
//!
//! The operator drains a batch, keeps it out for the event's duration, and reactivates it. Then
//! they wait until every scheduler counts its services as whole, and drain the next. All that they
//! remember is in the [`RollStep`] that waits in the queue.

use std::rc::Rc;

use super::Simulation;
use super::script::operator_call;
use crate::model::EventAction;
use crate::protocol::{Actor, Fact, Observer, OperatorCall, Payload, RollStage, RollStep};
use crate::units::{AgentId, Duration, Time};

/// How often the operator looks again at what they are waiting for.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

impl Simulation {
    pub(super) fn start_roll(
        &mut self,
        event: usize,
        agents: Rc<[Actor]>,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        let step = RollStep {
            event,
            agents,
            done: 0,
            stage: RollStage::Returning,
        };
        self.drain_next_batch(step, now, observer);
    }

    pub(super) fn continue_roll(
        &mut self,
        mut step: RollStep,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        let batch = self.batch_of(&step);
        let master = self.mailbox(Actor::Master);
        let out_for = self.time_out_of_service(&step);
        let oldest = master.waiting.front();
        let is_far_behind = oldest.is_some_and(|oldest| now - oldest.arrives >= out_for);
        match step.stage {
            // A master that does not answer may not even have had the request to drain.
            _ if master.is_down || master.is_paused(now) || is_far_behind => {}
            RollStage::Returning => {
                // The master refuses an agent that is still draining, so this may take several tries.
                let mut still_out = batch;
                still_out.retain(|&agent| self.cluster.master.is_drained(agent));
                if still_out.is_empty() {
                    step.stage = RollStage::Recovering;
                }
                for agent in still_out {
                    self.inject(operator_call(OperatorCall::Reactivate(agent)), now);
                }
            }
            RollStage::Recovering if self.are_services_whole() => {
                step.done += batch.len();
                self.drain_next_batch(step, now, observer);
                return;
            }
            RollStage::Recovering => {}
        }
        self.schedule(Actor::Script, Payload::Roll(step), now, now + POLL_INTERVAL);
    }

    fn drain_next_batch(&mut self, mut step: RollStep, now: Time, observer: &mut dyn Observer) {
        let progress = Fact::RollProgressed {
            event: step.event,
            agents_done: step.done,
            agents: step.agents.len(),
        };
        observer.fact(now, &progress);
        let batch = self.batch_of(&step);
        if batch.is_empty() {
            return;
        }
        for agent in batch {
            self.inject(operator_call(OperatorCall::Drain(agent)), now);
        }
        step.stage = RollStage::Returning;
        let out_for = self.time_out_of_service(&step);
        self.schedule(Actor::Script, Payload::Roll(step), now, now + out_for);
    }

    /// How long after asking for a batch to be drained the operator first looks at it again.
    fn time_out_of_service(&self, step: &RollStep) -> Duration {
        self.config.events[step.event].duration.max(POLL_INTERVAL)
    }

    /// The agents of the present batch. There are none once the roll is over.
    fn batch_of(&self, step: &RollStep) -> Vec<AgentId> {
        let EventAction::Roll { batch } = self.config.events[step.event].action else {
            unreachable!("only a roll has steps");
        };
        let waiting = step.agents[step.done..].iter();
        let agents = waiting.filter_map(|actor| actor.agent());
        agents.take(batch as usize).collect()
    }

    fn are_services_whole(&self) -> bool {
        let mut schedulers = self.config.scheduler_ids();
        schedulers.all(|id| self.cluster.driver(id).are_services_whole())
    }
}
