//! How Mesos writes ids, addresses and times. The ids and addresses themselves are made up.

use crate::model::SimConfig;
use crate::protocol::StatusUpdate;
use crate::units::text::join;
use crate::units::{AgentId, FrameworkId, OfferId, SchedulerId, Time, Version, stable_hash};

pub const MASTER_PID: &str = "master@10.0.0.1:5050";

#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub config: &'a SimConfig,
    /// Which of 0.17, 1.4 and 1.11 is nearest.
    pub era: usize,
    master_id: &'static str,
}

impl<'a> Spelling<'a> {
    pub fn new(config: &'a SimConfig) -> Self {
        let era = [Version(0, 24, 0), Version(1, 7, 0)]
            .iter()
            .filter(|from| **from <= config.master.version)
            .count();
        let master_id = if era == 0 {
            "201401010000-16777226-5050-1000"
        } else {
            "6f1ab0c5-0000-4000-8000-000000005050"
        };
        Self {
            config,
            era,
            master_id,
        }
    }

    pub fn is_from(self, major: u16, minor: u16) -> bool {
        self.config.master.version >= Version(major, minor, 0)
    }

    pub fn framework_id(self, framework: FrameworkId) -> String {
        format!("{}-{:04}", self.master_id, framework.number)
    }

    pub fn agent_id(self, agent: AgentId) -> String {
        format!(
            "{}-{}{}",
            self.master_id,
            if self.era == 0 { "" } else { "S" },
            agent.index()
        )
    }

    pub fn agent(self, agent: AgentId) -> String {
        let (id, host) = (self.agent_id(agent), &self.config.agent(agent).name);
        match self.era {
            0 => format!("slave {id} ({host})"),
            _ => {
                format!(
                    "{} {id} at {} ({host})",
                    if self.is_from(1, 0) { "agent" } else { "slave" },
                    agent_pid(agent)
                )
            }
        }
    }

    pub fn offer(self, offer: OfferId) -> String {
        format!(
            "{}-{}{}",
            self.master_id,
            if self.era == 0 { "" } else { "O" },
            offer.0
        )
    }

    pub fn offers(self, offers: impl IntoIterator<Item = OfferId>) -> String {
        format!(
            "[ {} ]",
            join(offers.into_iter().map(|offer| self.offer(offer)), ", ")
        )
    }

    pub fn update(
        self,
        StatusUpdate {
            task,
            state,
            from_agent,
            ..
        }: StatusUpdate,
    ) -> String {
        let hash = |half| {
            stable_hash(&format!(
                "{half} {} {} {}",
                task.framework.number,
                task.number,
                state.name()
            ))
        };
        let hex = format!("{:016x}{:016x}", hash(0), hash(1));
        let uuid = join(
            [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &hex[range]),
            "-",
        );
        let label = if self.is_from(1, 5) {
            "Status UUID"
        } else {
            "UUID"
        };
        let bracket = if from_agent {
            format!(" ({label}: {uuid})")
        } else {
            String::new()
        };
        format!(
            "{}{bracket} for task {} of framework {}",
            state.name(),
            task.number,
            self.framework_id(task.framework)
        )
    }
}

pub fn driver_pid(scheduler: SchedulerId, address: u32) -> String {
    format!(
        "scheduler({address})@{}:{}",
        host_address(1, scheduler.index()),
        40_000 + address % 20_000
    )
}

pub fn agent_pid(agent: AgentId) -> String {
    format!("slave(1)@{}:5051", host_address(100, agent.index()))
}

/// One line as glog writes it. `place` is a source file, with its line if that is known.
pub fn glog(level: char, time: Time, place: &str, text: &str) -> String {
    format!("{level}{}  1000 {place}] {text}", timestamp(time))
}

fn host_address(network: usize, host: usize) -> String {
    format!(
        "10.{}.{}.{}",
        network + host / 62_500,
        host / 250 % 250,
        host % 250 + 1
    )
}

/// glog's month, day and time. A run starts at midnight on 1 January.
fn timestamp(time: Time) -> String {
    let (seconds, micros) = (
        time.nanos() / 1_000_000_000,
        time.nanos() / 1000 % 1_000_000,
    );
    let (mut month, mut day) = (1, seconds / 86_400 % 365);
    for length in [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30] {
        if day < length {
            break;
        }
        (month, day) = (month + 1, day - length);
    }
    format!(
        "{month:02}{:02} {:02}:{:02}:{:02}.{micros:06}",
        day + 1,
        seconds / 3600 % 24,
        seconds / 60 % 60,
        seconds % 60
    )
}
