//! Each process's own log, in the real system's words.

mod agent;
mod driver;
mod master;
mod spelling;

use crate::model::SimConfig;
use crate::protocol::{Actor, Observer};
use crate::units::Time;

/// Gives `print` each line of the log of the process that `actor` lives in.
pub fn log_of<'a>(
    actor: Actor,
    config: &'a SimConfig,
    print: impl FnMut(Time, &str) + 'a,
) -> Box<dyn Observer + 'a> {
    let spell = spelling::Spelling::new(config);
    match actor {
        Actor::Agent(id) => Box::new(agent::AgentLog {
            id,
            spell,
            is_own_event: false,
            print,
        }),
        Actor::Scheduler(id) => Box::new(driver::DriverLog {
            id,
            is_down: false,
            spell,
            print,
        }),
        _ => Box::new(master::MasterLog::new(spell, print)),
    }
}
