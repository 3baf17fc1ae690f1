//! The first moment at which two runs do something different.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::engine::{Moment, Simulation};
use crate::protocol::{Fact, Observer};
use crate::scenario::Scenario;
use crate::units::{AgentId, Duration, Quantities, SchedulerId, Time};

/// A setting can shift every later message by a few microseconds without changing what happens.
const SAME_TIME: Duration = Duration::from_millis(10);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    pub at: Time,
    /// What each run does next.
    pub next: [String; 2],
}

/// An offer made or ended, or a task's change of state.
struct Happening {
    at: Time,
    scheduler: SchedulerId,
    agent: AgentId,
    what: What,
}

#[derive(PartialEq)]
enum What {
    Offered(Quantities),
    OfferEnded(&'static str),
    TaskBecame(&'static str),
}

#[derive(Default)]
struct Happenings(VecDeque<Happening>);

impl Observer for Happenings {
    fn fact(&mut self, at: Time, fact: &Fact<'_>) {
        let mut note = |scheduler, agent, what| {
            self.0.push_back(Happening {
                at,
                scheduler,
                agent,
                what,
            })
        };
        match *fact {
            Fact::OffersSent { framework, offers } => {
                offers.iter().for_each(|offer| {
                    note(
                        framework.scheduler,
                        offer.agent,
                        What::Offered(offer.resources.quantities()),
                    )
                });
            }
            Fact::OfferEnded { offer, fate } => note(
                offer.framework.scheduler,
                offer.agent,
                What::OfferEnded(fate.name()),
            ),
            Fact::TaskChanged {
                task, agent, to, ..
            } => note(task.framework.scheduler, agent, What::TaskBecame(to.name())),
            _ => {}
        }
    }
}

struct Side(Simulation, Happenings);

impl Side {
    fn next(&mut self) -> Option<Happening> {
        while self.1.0.is_empty() && self.0.step(Moment::END, &mut self.1) {}
        self.1.0.pop_front()
    }

    fn names(&self, happening: &Happening) -> [&str; 2] {
        [
            &self.0.config().framework(happening.scheduler).name,
            &self.0.config().agent(happening.agent).name,
        ]
    }

    fn describe(&self, happening: Option<Happening>) -> String {
        let Some(happening) = happening else {
            return "nothing more happens".into();
        };
        let [framework, agent] = self.names(&happening);
        let what = match &happening.what {
            What::Offered(size) => {
                format!(
                    "{framework} is offered {} on {agent}",
                    self.0.config().catalog.in_words(size)
                )
            }
            What::OfferEnded(fate) => format!("an offer of {agent} to {framework} is {fate}"),
            What::TaskBecame(state) => format!("a task of {framework} on {agent} becomes {state}"),
        };
        format!("{what} at {}", happening.at.clock(3))
    }
}

pub struct DivergenceSearch([Side; 2]);

impl DivergenceSearch {
    pub fn new(scenarios: [Rc<Scenario>; 2]) -> Self {
        Self(scenarios.map(|scenario| {
            Side(
                Simulation::new(scenario.config.clone()),
                Happenings::default(),
            )
        }))
    }

    /// Gives the answer once there is one: nothing inside, if the runs never differ.
    pub fn advance(&mut self, budget: u64) -> Option<Option<Divergence>> {
        let [left, right] = &mut self.0;
        for _ in 0..budget {
            let (first, second) = (left.next(), right.next());
            if let (Some(first), Some(second)) = (&first, &second)
                && (first.at - second.at).max(second.at - first.at) <= SAME_TIME
                && (&first.what, left.names(first)) == (&second.what, right.names(second))
            {
                continue;
            }
            let at = first
                .iter()
                .chain(&second)
                .map(|happening| happening.at)
                .min();
            return Some(at.map(|at| Divergence {
                at,
                next: [left.describe(first), right.describe(second)],
            }));
        }
        None
    }
}
