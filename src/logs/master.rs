//! The master's log, with the wording and source lines of Mesos 0.17, 1.4 or 1.11.
//!
//! [`MasterLog`] is written wholly from facts, since the master reports what it makes of each
//! message. It has one method for each kind of line, or for a few that belong together. A method
//! chooses the words for the [`Release`] and names the [`Statement`] that prints them, and the
//! table in [`statements`] supplies the level and the source line. If a release lacks the
//! statement, nothing is printed.
//!
//! To add a line, add its statement to the table. Then word it in a method here, and call that from
//! the match on facts at the end of this file.

use super::spelling::{Release, Spelling, agent_pid, driver_pid};
use super::statements::{self, Statement};
use crate::protocol::{
    Call, DriverError, DriverPid, Fact, FrameworkInfo, Generation, Observer, Offer, OfferFate,
    Operation, Reason, Reservation, StatusUpdate, SubscribeOutcome, Subscription, TaskInfo,
};
use crate::units::text::join;
use crate::units::{
    AgentId, Duration, FrameworkId, IdMap, OfferId, ResourceKind, ResourceSet, Resources,
    SchedulerId, Time,
};

/// Writes the lines that the master would, as its facts are reported.
pub struct MasterLog<'a, Print> {
    spell: Spelling<'a>,
    /// The driver that each framework last subscribed from, by the framework's number.
    driver_pids: IdMap<u32, DriverPid>,
    /// The offer that an ACCEPT last named in vain.
    last_stale_offer: Option<OfferId>,
    /// The time of the fact that is being written.
    now: Time,
    print: Print,
}

impl<'a, Print: FnMut(Time, &str)> MasterLog<'a, Print> {
    pub fn new(spell: Spelling<'a>, print: Print) -> Self {
        Self {
            spell,
            driver_pids: IdMap::default(),
            last_stale_offer: None,
            now: Time::ZERO,
            print,
        }
    }

    /// Prints `text` as coming from `statement`, if the release has that statement.
    fn write(&mut self, statement: Statement, text: &str) {
        if let Some(line) = statement.format(self.spell.release, self.now, text) {
            (self.print)(self.now, &line);
        }
    }

    fn is_0_17(&self) -> bool {
        self.spell.release == Release::V0_17
    }

    /// A framework as the master mentions it: `ID (NAME) at PID`, or in 0.17 only its id.
    fn framework(&self, framework: FrameworkId) -> String {
        let id = self.spell.framework_id(framework);
        if self.is_0_17() {
            return id;
        }
        let name = &self.spell.config.framework(framework.scheduler).name;
        // A replay that starts after the subscription takes the driver for the scheduler's first.
        let known = self.driver_pids.get(&framework.number).copied();
        let pid = known.unwrap_or(DriverPid::default().next());
        format!("{id} ({name}) at {}", driver_pid(framework.scheduler, pid))
    }

    fn subscribe_received(&mut self, subscription: Subscription) {
        let pid = driver_pid(subscription.scheduler, subscription.pid);
        let text = if self.is_0_17() {
            format!("Received registration request from {pid}")
        } else {
            let name = &self.spell.config.framework(subscription.scheduler).name;
            format!("Received SUBSCRIBE call for framework '{name}' at {pid}")
        };
        self.write(statements::SUBSCRIBE_RECEIVED, &text);
    }

    fn subscribed(&mut self, id: FrameworkId, pid: DriverPid, outcome: SubscribeOutcome) {
        self.driver_pids.insert(id.number, pid);
        let framework = self.framework(id);
        let pid = driver_pid(id.scheduler, pid);

        if !self.is_0_17() {
            let member = self.spell.config.framework(id.scheduler);
            let text = subscribing_text(&member.name, &member.spec.info);
            self.write(statements::SUBSCRIBING, &text);
        } else if outcome != SubscribeOutcome::Duplicate {
            let text = format!("Registering framework {framework} at {pid}");
            self.write(statements::SUBSCRIBING, &text);
        }

        match outcome {
            SubscribeOutcome::Registered | SubscribeOutcome::Reregistered => {}
            SubscribeOutcome::FailedOver => {
                let text = format!("Framework {framework} failed over");
                self.write(statements::FAILED_OVER, &text);
            }
            SubscribeOutcome::Duplicate => {
                let already = if self.is_0_17() {
                    format!("({pid}) already registered")
                } else {
                    "already subscribed".into()
                };
                let text = format!("Framework {framework} {already}, resending acknowledgement");
                self.write(statements::ALREADY_SUBSCRIBED, &text);
            }
        }
    }

    fn disconnected(&mut self, framework: FrameworkId, failover_timeout: Duration) {
        let framework = self.framework(framework);
        let text = format!("Giving framework {framework} {failover_timeout} to failover");
        self.write(statements::FAILOVER_TIMEOUT_STARTED, &text);
    }

    /// `agent` is that of the offers that the call answers, if it answers any.
    fn call_processed(&mut self, framework: FrameworkId, call: &Call, agent: Option<AgentId>) {
        let framework = format!("framework {}", self.framework(framework));
        match call {
            Call::Accept { offers, .. } => {
                let text = self.reply_text(offers, agent, &framework);
                self.write(statements::PROCESSING_ACCEPT, &text);
            }
            Call::Decline { offer, refuse } => {
                let text = if self.is_0_17() {
                    self.reply_text(&[*offer], agent, &framework)
                } else {
                    self.decline_text(*offer, *refuse, &framework)
                };
                self.write(statements::PROCESSING_DECLINE, &text);
            }
            Call::Kill { task, .. } => {
                let task = task.number;
                let text = if self.is_0_17() {
                    format!("Asked to kill task {task} of {framework}")
                } else {
                    format!("Processing KILL call for task '{task}' of {framework}")
                };
                self.write(statements::PROCESSING_KILL, &text);
            }
            Call::Reconcile(tasks) => self.reconciling(tasks.len(), &framework),
            Call::Suppress => {
                let text = format!("Processing SUPPRESS call for {framework}");
                self.write(statements::PROCESSING_SUPPRESS, &text);
            }
            Call::Teardown => {
                let text = if self.is_0_17() {
                    format!("Asked to unregister {framework}")
                } else {
                    format!("Processing TEARDOWN call for {framework}")
                };
                self.write(statements::PROCESSING_TEARDOWN, &text);
            }
            Call::Revive => {
                let text = if self.is_0_17() {
                    format!("Reviving offers for {framework}")
                } else {
                    format!("Processing REVIVE call for {framework}")
                };
                self.write(statements::PROCESSING_REVIVE, &text);
            }
            Call::Acknowledge(_) => {}
        }
    }

    fn reconciling(&mut self, tasks: usize, framework: &str) {
        if self.is_0_17() {
            let text = format!("Performing task state reconciliation for {framework}");
            self.write(statements::EXPLICIT_RECONCILIATION, &text);
        } else if tasks == 0 {
            let text = format!("Performing implicit task state reconciliation for {framework}");
            self.write(statements::IMPLICIT_RECONCILIATION, &text);
        } else {
            let text = format!(
                "Performing explicit task state reconciliation for {tasks} tasks of {framework}"
            );
            self.write(statements::EXPLICIT_RECONCILIATION, &text);
        }
    }

    fn error_sent(&mut self, scheduler: SchedulerId, pid: DriverPid, error: DriverError) {
        let pid = driver_pid(scheduler, pid);
        let member = self.spell.config.framework(scheduler);
        if let DriverError::CapacityExceeded(capacity) = error {
            let principal = member.spec.principal.as_ref();
            let principal = principal
                .map(|name| format!("({name})"))
                .unwrap_or_default();
            let text = format!(
                "Dropping message mesos.scheduler.Call from {pid}{principal}: \
                 capacity({capacity}) exceeded"
            );
            self.write(statements::DROPPING_MESSAGE, &text);
        } else if error == DriverError::Removed {
            let text = format!(
                "Refusing subscription of framework '{}' at {pid}: {error}",
                member.name
            );
            self.write(statements::REFUSING_SUBSCRIPTION, &text);
        }
    }

    fn agent_added(&mut self, id: AgentId, total: &Resources, is_returning: bool) {
        let agent = self.spell.agent(id);
        let total = self.spell.config.catalog.format_resources(total);
        let (statement, verb) = match (self.is_0_17(), is_returning) {
            (true, _) => (statements::AGENT_REGISTERED, "Adding"),
            (false, false) => (statements::AGENT_REGISTERED, "Registered"),
            (false, true) => (statements::AGENT_REREGISTERED, "Re-registered"),
        };
        self.write(statement, &format!("{verb} {agent} with {total}"));
    }

    fn operation_applied(
        &mut self,
        framework: FrameworkId,
        agent: AgentId,
        operation: &Operation,
        reservation: &Reservation,
    ) {
        let statement = match operation {
            Operation::Reserve(..) => statements::APPLYING_RESERVE,
            Operation::Unreserve(_) => statements::APPLYING_UNRESERVE,
            Operation::Create(..) => statements::APPLYING_CREATE,
            Operation::Destroy(_) => statements::APPLYING_DESTROY,
        };
        let mut subject = reservation.clone();
        let mut noun = "resources";
        if let Some(size) = reservation.volume {
            noun = "volumes";
            subject.set = ResourceSet::default();
            subject.set.scalars.set(ResourceKind::DISK, size);
        }
        let text = format!(
            "Applying {} operation for {noun} {} from framework {} to {}",
            operation.name(),
            self.spell.task_resources(&subject.reserved(), subject.role),
            self.framework(framework),
            self.spell.agent(agent)
        );
        self.write(statement, &text);
    }

    fn marking_unreachable(&mut self, agent: AgentId) {
        let why = "unreachable: health check timed out";
        let text = match self.spell.release {
            Release::V0_17 => format!("Removing {}", self.spell.agent(agent)),
            Release::V1_4 => format!("Marking {} {why}", self.spell.agent(agent)),
            Release::V1_11 => {
                let host = &self.spell.config.agent(agent).name;
                format!(
                    "Marking agent {} ({host}) {why}",
                    self.spell.agent_id(agent)
                )
            }
        };
        self.write(statements::MARKING_UNREACHABLE, &text);
    }

    /// The words for an ACCEPT, and in 0.17 for any answer to an offer.
    fn reply_text(&self, offers: &[OfferId], agent: Option<AgentId>, framework: &str) -> String {
        let what = if self.is_0_17() {
            "reply"
        } else {
            "ACCEPT call"
        };
        let offers = self.spell.offer_ids(offers.iter().copied());
        let on_agent = match agent {
            Some(agent) => format!(" on {}", self.spell.agent(agent)),
            None => String::new(),
        };
        format!("Processing {what} for offers: {offers}{on_agent} for {framework}")
    }

    fn decline_text(&self, offer: OfferId, refuse: Option<Duration>, framework: &str) -> String {
        let offers = self.spell.offer_ids([offer]);
        let mut text = format!("Processing DECLINE call for offers: {offers} for {framework}");
        if self.spell.is_at_least(1, 8) {
            let requested = refuse.unwrap_or(Call::DEFAULT_REFUSAL);
            let filter = requested.min(self.spell.config.allocator.longest_filter);
            text += &format!(" with {} seconds filter", filter.secs_f64());
        }
        text
    }

    /// An ACCEPT or a DECLINE has named an offer that is no longer outstanding.
    fn stale_offer(&mut self, call: &Call, offer: OfferId) {
        self.last_stale_offer = Some(offer);
        let id = self.spell.offer_id(offer);
        let why = format!("Offer {id} is no longer valid");
        if self.is_0_17() {
            let text = format!("Failed to validate offer {id} : {why}");
            self.write(statements::ACCEPT_OF_STALE_OFFER, &text);
        } else if let Call::Accept { offers, .. } = call {
            let offers = self.spell.offer_ids(offers.iter().copied());
            let text = format!("ACCEPT call used invalid offers '{offers}': {why}");
            self.write(statements::ACCEPT_OF_STALE_OFFER, &text);
        } else {
            let text = format!("Ignoring decline of offer {id} since it is no longer valid");
            self.write(statements::DECLINE_OF_STALE_OFFER, &text);
        }
    }

    fn offers_sent(&mut self, framework: FrameworkId, offers: &[Offer]) {
        let offers = match self.spell.release {
            Release::V0_17 | Release::V1_4 => format!("{} offers", offers.len()),
            Release::V1_11 => {
                let ids = offers.iter().map(|offer| offer.id);
                format!("offers {}", self.spell.offer_ids(ids))
            }
        };
        let framework = self.framework(framework);
        let text = format!("Sending {offers} to framework {framework}");
        self.write(statements::SENDING_OFFERS, &text);
    }

    fn task_launched(&mut self, task: &TaskInfo, has_new_executor: bool) {
        let resources = self
            .spell
            .task_resources(&task.shape.resources, task.shape.role);
        let framework = self.framework(task.id.framework);
        let agent = self.spell.agent(task.agent);
        // The doubled space is Mesos's own.
        let executor = match self.spell.release {
            Release::V0_17 | Release::V1_4 => "",
            Release::V1_11 if has_new_executor => " on  new executor",
            Release::V1_11 => " on  existing executor",
        };
        let text = format!(
            "Launching task {} of framework {framework} with resources {resources} \
             on {agent}{executor}",
            task.id.number
        );
        self.write(statements::LAUNCHING_TASK, &text);
    }

    fn update_received(&mut self, update: StatusUpdate) {
        let sender = if self.is_0_17() {
            agent_pid(update.agent)
        } else {
            self.spell.agent(update.agent)
        };
        let text = format!("Status update {} from {sender}", self.spell.update(update));
        self.write(statements::UPDATE_RECEIVED, &text);
    }

    /// The master passes on an agent's update, or sends one of its own.
    fn update_forwarded(&mut self, update: StatusUpdate) {
        let spelled = self.spell.update(update);
        if update.from_agent {
            let text = format!("Forwarding status update {spelled}");
            self.write(statements::FORWARDING_UPDATE, &text);
        } else if update.reason != Some(Reason::Reconciliation) {
            let text = match self.message_of(update) {
                Some(message) => format!("Sending status update {spelled} '{message}'"),
                None => format!("Sending status update {spelled}"),
            };
            self.write(statements::SENDING_UPDATE, &text);
        }
    }

    /// The words that the master puts in an update of its own, where they have been recorded.
    fn message_of(&self, update: StatusUpdate) -> Option<String> {
        match update.reason? {
            Reason::AgentRemoved => Some("health check timed out".into()),
            // The doubled prefix is Mesos's own.
            Reason::AgentReregistered => Some("Unreachable agent re-reregistered".into()),
            Reason::InvalidOffers => {
                let offer = self.spell.offer_id(self.last_stale_offer?);
                Some(format!(
                    "Task launched with invalid offers: Offer {offer} is no longer valid"
                ))
            }
            _ => None,
        }
    }
}

fn subscribing_text(name: &str, info: &FrameworkInfo) -> String {
    let checkpointing = if info.checkpoint {
        "enabled"
    } else {
        "disabled"
    };
    let mut capabilities = Vec::new();
    if info.gpu_resources {
        capabilities.push("GPU_RESOURCES");
    }
    if info.partition_aware {
        capabilities.push("PARTITION_AWARE");
    }
    if info.roles.len() > 1 {
        capabilities.push("MULTI_ROLE");
    }
    format!(
        "Subscribing framework {name} with checkpointing {checkpointing} and capabilities [ {} ]",
        join(capabilities, ", ")
    )
}

impl<Print: FnMut(Time, &str)> Observer for MasterLog<'_, Print> {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.now = now;
        match *fact {
            Fact::MasterElected => {
                self.write(statements::ELECTED, "Elected as the leading master!");
            }
            Fact::AgentAdded {
                agent,
                total,
                is_returning,
            } => self.agent_added(agent, total, is_returning),
            Fact::AgentActive(agent, false) => {
                let text = format!("Deactivating {}", self.spell.agent(agent));
                self.write(statements::DEACTIVATING_AGENT, &text);
            }
            Fact::AgentRemoved {
                agent,
                is_unreachable: true,
            } => self.marking_unreachable(agent),
            Fact::SubscribeReceived(subscription) => self.subscribe_received(subscription),
            Fact::Subscribed {
                framework,
                pid,
                outcome,
            } => self.subscribed(framework, pid, outcome),
            Fact::ErrorSent {
                scheduler,
                pid,
                error,
            } => self.error_sent(scheduler, pid, error),
            Fact::FrameworkDisconnected {
                framework,
                failover_timeout,
            } => self.disconnected(framework, failover_timeout),
            Fact::FrameworkRemoved(framework) => {
                let text = format!("Removing framework {}", self.framework(framework));
                self.write(statements::REMOVING_FRAMEWORK, &text);
            }

            Fact::OffersSent { framework, offers } => self.offers_sent(framework, offers),
            Fact::CallProcessed {
                framework,
                call,
                agent,
            } => self.call_processed(framework, call, agent),
            Fact::StaleOffer { call, offer } => self.stale_offer(call, offer),
            Fact::OfferEnded {
                offer,
                fate: OfferFate::Rescinded | OfferFate::Discarded,
            } => {
                let text = format!("Removing offer {}", self.spell.offer_id(offer.id));
                self.write(statements::REMOVING_OFFER, &text);
            }

            Fact::OperationApplied {
                framework,
                agent,
                operation,
                reservation,
                ..
            } => {
                self.operation_applied(framework, agent, operation, reservation);
            }
            Fact::TaskLaunched { task, new_executor } => self.task_launched(task, new_executor),
            Fact::UpdateReceived(update) => self.update_received(update),
            Fact::UpdateForwarded(update) => self.update_forwarded(update),

            // The other facts are another process's, or leave no line.
            _ => {}
        }
    }
}
