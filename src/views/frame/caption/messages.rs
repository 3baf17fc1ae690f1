//! The sentence for a burst of messages that has just been sent or lost.

use super::offers;
use crate::analysis::diagnose::explain::{Sentence, refusal_words};
use crate::analysis::timeline::traffic::{Burst, Contents, Leg, Topic};
use crate::analysis::wording::event_words;
use crate::analysis::{Cursor, Timeline};
use crate::model::EventAction;
use crate::protocol::{Actor, LossReason, TaskState};
use crate::scenario::Scenario;
use crate::units::Duration;
use crate::units::text::{counted, grouped};
use crate::views::frame::cards::{message_name, workload_name};

pub(super) fn sentence(burst: &Burst, cursor: &Cursor, timeline: &Timeline) -> Sentence {
    let teller = Teller {
        burst,
        cursor,
        scenario: &cursor.ledger.scenario,
    };
    match (burst.heading.loss, burst.heading.topic, burst.heading.leg) {
        (Some(why), ..) => teller.loss(why),
        (None, Topic::Event(event), _) => teller.event(event),
        (None, Topic::Offer, _) => offers::sentence(burst, cursor, timeline),
        (None, _, Some(Leg::FromFramework)) => teller.call(),
        (None, _, Some(Leg::ToFramework)) => teller.news_for_framework(),
        (None, _, Some(Leg::ToAgent)) => teller.order_to_agent(),
        (None, _, Some(Leg::FromAgent) | None) => teller.report_of_agent(),
    }
}

struct Teller<'a> {
    burst: &'a Burst,
    cursor: &'a Cursor,
    scenario: &'a Scenario,
}

impl Teller<'_> {
    fn event(&self, event: usize) -> Sentence {
        let targets = match &self.burst.first {
            Contents::Targets(targets) => &targets[..],
            _ => &[],
        };
        let words = event_words(&self.scenario.events[event], targets, self.scenario);
        Sentence::new(format!("The scenario {words}."))
    }

    fn call(&self) -> Sentence {
        let offers = self.one_or_counted("the offer", "offer");
        let words = match self.burst.heading.topic {
            Topic::Accept if self.burst.tasks == 0 => {
                format!("accepts {offers} to change a reservation")
            }
            Topic::Accept => match workload_name(self.burst, self.scenario) {
                Some(name) => format!(
                    "accepts {offers}, to run {} of {name}",
                    counted(self.burst.tasks, "task")
                ),
                None => format!(
                    "accepts {offers}, to run {}",
                    counted(self.burst.tasks, "task")
                ),
            },
            Topic::Decline => format!("declines {offers}{}{}", self.why_declined(), self.filter()),
            Topic::Subscribe => {
                "asks to subscribe, since only a subscribed framework gets offers".into()
            }
            Topic::Revive => "asks for offers again, which also clears its filters".into(),
            Topic::Suppress => "asks for no more offers until it says otherwise".into(),
            Topic::Teardown => {
                "leaves the cluster, and any tasks that it still has are killed".into()
            }
            Topic::Kill => format!(
                "asks the master to kill {}",
                self.one_or_counted("one of its tasks", "task")
            ),
            _ => "asks the master what has become of its tasks".into(),
        };
        self.framework(Sentence::default())
            .text(format!(" {words}."))
    }

    /// The ledger has the reasons for the latest batch only. They are this burst's if there is one
    /// kind, and if no later batch can have overtaken the calls in the driver's mailbox.
    fn why_declined(&self) -> String {
        let Some(id) = self.burst.heading.framework else {
            return String::new();
        };
        let totals = self.cursor.ledger.framework(id);
        let response = &totals.last_response;
        let is_only_batch = totals.outstanding <= response.offers as u64;
        match &response.refusals[..] {
            [refusals] if is_only_batch => format!(
                " because {}",
                refusal_words(refusals.example, self.scenario)
            ),
            _ => String::new(),
        }
    }

    fn filter(&self) -> String {
        let them = if self.burst.count == 1 { "it" } else { "them" };
        match self.burst.first {
            Contents::Filter(Duration::ZERO) => ", and sets no filter".into(),
            Contents::Filter(Duration::FOREVER) => format!(", and filters {them} out for good"),
            Contents::Filter(length) => {
                format!(", and filters {them} out for {}", length.in_words())
            }
            _ => String::new(),
        }
    }

    fn news_for_framework(&self) -> Sentence {
        let tells = || {
            self.framework(Sentence::new("The master tells "))
                .text(" that ")
        };
        match self.burst.heading.topic {
            Topic::Update(state) => {
                let tasks = self.one_or_counted("one of its tasks", "task");
                tells().text(format!("{tasks} {}.", self.state_words(state)))
            }
            Topic::AgentLost => tells().text(format!(
                "it has lost {}.",
                self.one_or_counted("an agent", "agent")
            )),
            _ => {
                let takes = format!(
                    "The master takes {} back from ",
                    self.one_or_counted("an offer", "offer")
                );
                self.framework(Sentence::new(takes)).text(".")
            }
        }
    }

    fn order_to_agent(&self) -> Sentence {
        let verb = if self.burst.heading.topic == Topic::Launch {
            "start"
        } else {
            "kill"
        };
        let tasks = self.one_or_counted("a task", "task");
        let order = self.agents(Sentence::new("The master tells "), "the agents");
        let order = match workload_name(self.burst, self.scenario) {
            Some(name) => order.text(format!(" to {verb} {tasks} of {name} for ")),
            None => order.text(format!(" to {verb} {tasks} for ")),
        };
        self.framework(order).text(".")
    }

    fn report_of_agent(&self) -> Sentence {
        let subject = self.agents(Sentence::default(), "Agents");
        let ending = if self.burst.spans_agents { "" } else { "s" };
        let Topic::Update(state) = self.burst.heading.topic else {
            return subject.text(format!(" ask{ending} to join the cluster."));
        };
        let report = subject.text(format!(
            " report{ending} that {} of ",
            self.one_or_counted("a task", "task")
        ));
        self.framework(report)
            .text(format!(" {}.", self.state_words(state)))
    }

    fn loss(&self, why: LossReason) -> Sentence {
        let name = message_name(self.burst);
        let (subject, verb) = match self.burst.count {
            1 => (format!("The {name}"), "is"),
            count
                if matches!(self.burst.first, Contents::Nothing)
                    && self.burst.heading.topic == Topic::Other =>
            {
                (format!("{} messages", grouped(count)), "are")
            }
            count => (format!("{} {name} messages", grouped(count)), "are"),
        };
        let route = match self.burst.heading.leg {
            Some(Leg::ToFramework) => self.framework(Sentence::new(subject + " to ")),
            Some(Leg::FromFramework) => self.framework(Sentence::new(subject + " from ")),
            Some(Leg::ToAgent) => self.agents(Sentence::new(subject + " to "), "agents"),
            Some(Leg::FromAgent) | None => self.agents(Sentence::new(subject + " from "), "agents"),
        };
        let cause = match why {
            LossReason::ReceiverDown => "the process that it was meant for has died",
            LossReason::Event(event) => match self.scenario.events[event].action {
                EventAction::Partition => "the network between them is cut",
                _ => "the scenario drops such messages",
            },
        };
        route.text(format!(" {verb} lost, because {cause}."))
    }

    /// Such as `has finished`, in agreement with the number of tasks.
    fn state_words(&self, state: TaskState) -> String {
        let (is, has) = if self.burst.count == 1 {
            ("is", "has")
        } else {
            ("are", "have")
        };
        match state {
            TaskState::Staging | TaskState::Starting => format!("{is} starting"),
            TaskState::Running => format!("{is} running"),
            TaskState::Killing => format!("{is} being killed"),
            TaskState::Finished => format!("{has} finished"),
            TaskState::Failed => format!("{has} failed"),
            TaskState::Killed => format!("{has} been killed"),
            TaskState::Error => format!("{is} not valid"),
            TaskState::Lost => format!("{is} lost"),
            TaskState::Dropped => "never started".into(),
            TaskState::Gone | TaskState::GoneByOperator => format!("{is} gone"),
            TaskState::Unreachable => "cannot be reached".into(),
            TaskState::Unknown => format!("{is} unknown to it"),
        }
    }

    /// The words for `one` thing, or else the burst's count of `noun`.
    fn one_or_counted(&self, one: &str, noun: &str) -> String {
        match self.burst.count {
            1 => one.into(),
            count => counted(count, noun),
        }
    }

    fn framework(&self, sentence: Sentence) -> Sentence {
        match self.burst.heading.framework {
            Some(id) => sentence.name(Actor::Scheduler(id), self.scenario),
            None => sentence,
        }
    }

    /// Appends the agent's name, or the words for `several`.
    fn agents(&self, sentence: Sentence, several: &str) -> Sentence {
        match self.burst.agent.filter(|_| !self.burst.spans_agents) {
            Some(id) => sentence.name(Actor::Agent(id), self.scenario),
            None => sentence.text(several),
        }
    }
}
