//! Each process's own log, in the real system's words.
//!
//! These are the lines that an operator would find on the machine, so a simulated incident can be
//! laid beside the log of a real one. `offerlab run --log` prints them, and so does the page.
//!
//! [`log_of`] is the only entry point. It returns an [`Observer`] that turns messages and facts
//! into lines as a run goes by. A log stores no lines and never affects the run.
//!
//! | Module | |
//! |---|---|
//! | `master`, `agent`, `driver` | One observer for each kind of process |
//! | `spelling` | How each release of Mesos writes ids and addresses, which are made up |
//! | `statements` | The file and the line from which each release prints each message |
//! | `glog` | The prefix that Mesos's logging library puts on each line |
//!
//! An agent's log and a driver's name every message that their process can receive, even those that
//! leave no line, so that one added to the protocol does not compile until that has been decided.

mod agent;
mod driver;
mod glog;
mod master;
mod spelling;
mod statements;

use self::agent::AgentLog;
use self::driver::DriverLog;
use self::master::MasterLog;
use self::spelling::Spelling;
use crate::model::SimConfig;
use crate::protocol::{Actor, Observer};
use crate::units::Time;

/// Returns an observer that gives `print` each line in the log of the process that `actor` lives
/// in, with its time.
pub fn log_of<'a>(
    actor: Actor,
    config: &'a SimConfig,
    print: impl FnMut(Time, &str) + 'a,
) -> Box<dyn Observer + 'a> {
    let spell = Spelling::new(config);
    match actor {
        Actor::Agent(id) => Box::new(AgentLog::new(id, spell, print)),
        Actor::Scheduler(id) => Box::new(DriverLog {
            id,
            is_down: false,
            spell,
            print,
        }),
        Actor::Master | Actor::Allocator | Actor::Pinger | Actor::Script => {
            Box::new(MasterLog::new(spell, print))
        }
    }
}
