//! The master's log. Wording and source lines are those of 0.17, 1.4 or 1.11, whichever is nearest.

use super::spelling::{Spelling, agent_pid, driver_pid, glog};
use crate::model::SimConfig;
use crate::protocol::{Call, Fact, Observer, OfferFate, SubscribeOutcome, Subscription, TaskInfo};
use crate::units::text::join;
use crate::units::{AgentId, FrameworkId, IdMap, OfferId, RoleId, TaskId, Time};

/// A statement's line in master.cpp in each of the three releases. Zero means that it had none.
type SourceLines = [u32; 3];

pub struct MasterLog<'a, Print> {
    config: &'a SimConfig,
    spell: Spelling<'a>,
    /// Each framework's driver, by framework number.
    addresses: IdMap<u32, u32>,
    now: Time,
    print: Print,
}

impl<'a, Print: FnMut(Time, &str)> MasterLog<'a, Print> {
    pub fn new(spell: Spelling<'a>, print: Print) -> Self {
        Self {
            config: spell.config,
            spell,
            addresses: IdMap::default(),
            now: Time::ZERO,
            print,
        }
    }

    fn line(&mut self, level: char, lines: SourceLines, text: &str) {
        if lines[self.spell.era] > 0 {
            (self.print)(
                self.now,
                &glog(
                    level,
                    self.now,
                    &format!("master.cpp:{}", lines[self.spell.era]),
                    text,
                ),
            );
        }
    }

    /// For a statement whose place in the source was not looked up.
    fn unplaced(&mut self, level: char, text: &str) {
        (self.print)(self.now, &glog(level, self.now, "master.cpp:0", text));
    }

    /// The first text is 0.17's, and the second that of later releases.
    fn info(&mut self, lines: SourceLines, old: String, new: String) {
        self.line('I', lines, if self.spell.era == 0 { &old } else { &new });
    }

    fn framework(&self, framework: FrameworkId) -> String {
        let (id, name) = (
            self.spell.framework_id(framework),
            &self.config.framework(framework.scheduler).name,
        );
        let address = self.addresses.get(&framework.number).copied().unwrap_or(1);
        if self.spell.era == 0 {
            id
        } else {
            format!(
                "{id} ({name}) at {}",
                driver_pid(framework.scheduler, address)
            )
        }
    }

    fn subscribed(&mut self, framework: FrameworkId, address: u32, outcome: SubscribeOutcome) {
        let again = outcome == SubscribeOutcome::Duplicate;
        self.addresses.insert(framework.number, address);
        let (member, pid) = (
            self.config.framework(framework.scheduler),
            driver_pid(framework.scheduler, address),
        );
        let named = self.framework(framework);
        let info = &member.spec.info;
        let capabilities = [
            (info.gpu_resources, "GPU_RESOURCES"),
            (info.partition_aware, "PARTITION_AWARE"),
            (info.roles.len() > 1, "MULTI_ROLE"),
        ];
        let capabilities = join(
            capabilities
                .iter()
                .filter(|(has, _)| *has)
                .map(|(_, name)| name),
            ", ",
        );
        self.info(
            [if again { 0 } else { 808 }, 2974, 3048],
            format!("Registering framework {named} at {pid}"),
            format!(
                "Subscribing framework {} with checkpointing {} and capabilities [ {capabilities} ]",
                member.name,
                if info.checkpoint { "enabled" } else { "disabled" }
            ),
        );
        if outcome == SubscribeOutcome::FailedOver {
            self.line(
                'I',
                [904, 3083, 3185],
                &format!("Framework {named} failed over"),
            );
        } else if again {
            self.info(
                [795, 2984, 3058],
                format!("Framework {named} ({pid}) already registered, resending acknowledgement"),
                format!("Framework {named} already subscribed, resending acknowledgement"),
            );
        }
    }

    fn call(&mut self, framework: FrameworkId, call: &Call, agent: Option<AgentId>) {
        let named = self.framework(framework);
        let on = agent.map_or_else(String::new, |agent| {
            format!(" on {}", self.spell.agent(agent))
        });
        let reply = |offers: &str| {
            format!("Processing reply for offers: {offers}{on} for framework {named}")
        };
        match call {
            Call::Accept { offers, .. } => {
                let offers = self.spell.offers(offers.iter().copied());
                let new = format!(
                    "Processing ACCEPT call for offers: {offers}{on} for framework {named}"
                );
                self.info([1546, 4153, 4356], reply(&offers), new);
            }
            Call::Decline { offer, refuse } => {
                let (offers, seconds) = (
                    self.spell.offers([*offer]),
                    refuse
                        .unwrap_or(Call::DEFAULT_REFUSAL)
                        .min(self.spell.config.allocator.longest_filter)
                        .secs_f64(),
                );
                let filter = if self.spell.is_from(1, 8) {
                    format!(" with {seconds} seconds filter")
                } else {
                    String::new()
                };
                let new = format!(
                    "Processing DECLINE call for offers: {offers} for framework {named}{filter}"
                );
                self.info([1546, 5120, 5434], reply(&offers), new);
            }
            Call::Kill { task, .. } => self.unplaced(
                'I',
                &format!(
                    "Processing KILL call for task '{}' of framework {named}",
                    task.number
                ),
            ),
            Call::Reconcile(tasks) if tasks.is_empty() => self.unplaced(
                'I',
                &format!("Performing implicit task state reconciliation for framework {named}"),
            ),
            Call::Reconcile(tasks) => {
                self.unplaced(
                    'I',
                    &format!(
                        "Performing explicit task state reconciliation for {} tasks of framework {named}",
                        tasks.len()
                    ),
                );
            }
            Call::Revive => self.info(
                [1641, 5225, 5622],
                format!("Reviving offers for framework {named}"),
                format!("Processing REVIVE call for framework {named}"),
            ),
            _ => {}
        }
    }

    fn stale_offer(&mut self, call: &Call, offer: OfferId) {
        let id = self.spell.offer(offer);
        let why = format!("Offer {id} is no longer valid");
        match call {
            _ if self.spell.era == 0 => self.line(
                'W',
                [1521, 0, 0],
                &format!("Failed to validate offer {id} : {why}"),
            ),
            Call::Accept { offers, .. } => {
                let offers = self.spell.offers(offers.iter().copied());
                self.line(
                    'W',
                    [0, 3937, 3964],
                    &format!("ACCEPT call used invalid offers '{offers}': {why}"),
                );
            }
            _ => self.line(
                'W',
                [0, 5141, 5452],
                &format!("Ignoring decline of offer {id} since it is no longer valid"),
            ),
        }
    }

    fn launched(&mut self, task: &TaskInfo, new_executor: bool) {
        let catalog = &self.config.catalog;
        let marker = |role: RoleId| format!("({})", catalog.role_name(role));
        let TaskId { framework, number } = task.id;
        let executor = match (self.spell.era, new_executor) {
            (2, true) => " on  new executor",
            (2, false) => " on  existing executor",
            _ => "",
        };
        let (named, resources) = (
            self.framework(framework),
            catalog.spell_with(&task.resources, marker),
        );
        let agent = self.spell.agent(task.agent);
        let text = format!(
            "Launching task {number} of framework {named} with resources {resources} on {agent}{executor}"
        );
        self.line('I', [2419, 4816, 5035], &text);
    }
}

impl<Print: FnMut(Time, &str)> Observer for MasterLog<'_, Print> {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.now = now;
        match *fact {
            Fact::SubscribeReceived(Subscription {
                scheduler, address, ..
            }) => {
                let (name, pid) = (
                    &self.config.framework(scheduler).name,
                    driver_pid(scheduler, address),
                );
                self.info(
                    [790, 2894, 2962],
                    format!("Received registration request from {pid}"),
                    format!("Received SUBSCRIBE call for framework '{name}' at {pid}"),
                );
            }
            Fact::Subscribed {
                framework,
                address,
                outcome,
            } => self.subscribed(framework, address, outcome),
            Fact::ErrorSent {
                scheduler,
                address,
                error,
            } => self.unplaced(
                'W',
                &format!(
                    "Sending error to {}: {error}",
                    driver_pid(scheduler, address)
                ),
            ),
            Fact::FrameworkRemoved(framework) => self.unplaced(
                'I',
                &format!("Removing framework {}", self.framework(framework)),
            ),
            Fact::AgentAdded { agent, .. } => {
                self.unplaced('I', &format!("Registered {}", self.spell.agent(agent)))
            }
            Fact::AgentActive(agent, false) => {
                self.unplaced('I', &format!("Deactivating {}", self.spell.agent(agent)))
            }
            Fact::AgentRemoved {
                agent,
                is_unreachable: true,
            } => {
                self.unplaced(
                    'W',
                    &format!(
                        "Marking {} unreachable: health check timed out",
                        self.spell.agent(agent)
                    ),
                );
            }
            Fact::MasterElected => self.unplaced('I', "Elected as the leading master!"),
            Fact::FrameworkDisconnected {
                framework,
                failover_timeout,
            } => {
                let text = format!(
                    "Giving framework {} {failover_timeout} to failover",
                    self.framework(framework)
                );
                self.line('I', [591, 1447, 1433], &text);
            }
            Fact::CallProcessed {
                framework,
                call,
                agent,
            } => self.call(framework, call, agent),
            Fact::StaleOffer { call, offer } => self.stale_offer(call, offer),
            Fact::OffersSent { framework, offers } => {
                let what = match self.spell.era {
                    2 => format!(
                        "offers {}",
                        self.spell.offers(offers.iter().map(|offer| offer.id))
                    ),
                    _ => format!("{} offers", offers.len()),
                };
                self.line(
                    'I',
                    [2250, 7662, 9579],
                    &format!("Sending {what} to framework {}", self.framework(framework)),
                );
            }
            Fact::OfferEnded {
                offer,
                fate: OfferFate::Rescinded | OfferFate::Discarded,
            } => {
                self.line(
                    'I',
                    [0, 9159, 11878],
                    &format!("Removing offer {}", self.spell.offer(offer.id)),
                );
            }
            Fact::TaskLaunched { task, new_executor } => self.launched(task, new_executor),
            Fact::UpdateReceived(update) => {
                let text = format!("Status update {} from", self.spell.update(update));
                let (pid, agent) = (agent_pid(update.agent), self.spell.agent(update.agent));
                self.info(
                    [1998, 6841, 8160],
                    format!("{text} {pid}"),
                    format!("{text} {agent}"),
                );
            }
            Fact::UpdateForwarded(update) if update.from_agent => {
                self.line(
                    'I',
                    [0, 6903, 8217],
                    &format!("Forwarding status update {}", self.spell.update(update)),
                );
            }
            Fact::UpdateForwarded(update) => {
                let reason = update.reason.map_or("", |reason| reason.name());
                self.line(
                    'I',
                    [0, 6898, 8212],
                    &format!(
                        "Sending status update {} '{reason}'",
                        self.spell.update(update)
                    ),
                );
            }
            _ => {}
        }
    }
}
