//! A custom scheduler that a player has taken over.
//!
//! The player's decisions are a list in the scenario, so a run is still a pure function of its
//! text. At each turn the scheduler reads on in that list. Where the list ends, or asks for what
//! cannot be done, the run stops with an [`OpenTurn`], and the page asks the player.

use std::rc::Rc;

use super::turn::{Interest, Turn};
use super::{Custom, Timer};
use crate::frameworks::common::queued_task::QueuedTask;
use crate::frameworks::context::SchedulerContext;
use crate::frameworks::timers::TimerId;
use crate::model::{HandAction, HandDecision};
use crate::protocol::{Halt, OfferOnTable, OpenTurn, TaskOnTable, TaskPlace};
use crate::units::{Duration, Quantities, Time};

/// A player who has refused offers for longer than this is told of new work.
const SHORT_FILTER: Duration = Duration::from_secs(5);
/// A player is shown this many waiting tasks of each of so many jobs.
const TASKS_SHOWN_OF_A_JOB: usize = 6;
const JOBS_SHOWN: usize = 12;

/// How far a framework has got with its player's decisions.
#[derive(Clone, Debug, Default)]
pub struct Hand {
    pub is_playing: bool,
    decisions_made: usize,
    /// When the last long filter that the player has set ends, unless a revive has cleared it.
    filtered_until: Time,
    /// The timer for the next decision, if that has a time.
    timer: Option<TimerId>,
}

/// How the decisions of one turn came to an end.
enum Ending<'a> {
    Decided(&'a HandDecision),
    /// The list has no more.
    Undecided,
    Impossible(String),
}

impl Custom {
    /// Carries out the decisions whose time has come, and waits for the next that has a time.
    pub(super) fn make_timed_decisions(&mut self, cx: &mut SchedulerContext<Timer>) {
        let spec = self.spec.clone();
        if let Some(timer) = self.hand.timer.take() {
            cx.cancel_timer(timer);
        }
        let Some(decision) = spec.decisions.get(self.hand.decisions_made) else {
            return;
        };
        let Some(at) = decision.at else {
            return;
        };
        if at > cx.now() {
            self.hand.timer = Some(cx.set_timer(at - cx.now(), Timer::Decision));
            return;
        }
        self.hand.decisions_made += 1;
        self.finish_decision(decision.action, cx);
    }

    /// Gives the player a turn for new work, if there are offers in hand or none are likely.
    pub(super) fn tell_player_of_new_work(&mut self, cx: &mut SchedulerContext<Timer>) {
        if !self.held_offers.is_empty() || self.has_turned_offers_away(cx.now()) {
            self.play_turn(cx);
        }
    }

    /// Plays one turn from the list, or else stops the run to ask.
    pub(super) fn play_turn(&mut self, cx: &mut SchedulerContext<Timer>) {
        if cx.is_stopping() {
            return;
        }
        let spec = self.spec.clone();
        let mut turn = self.open_turn(cx);
        let offered: Vec<Quantities> = turn
            .pools
            .iter()
            .map(|pool| pool.remaining.quantities())
            .collect();
        let obstacle = match read_turn(&spec.decisions[self.hand.decisions_made..], &mut turn) {
            Ending::Decided(decision) => return self.end_turn(decision, turn, cx),
            Ending::Undecided => None,
            Ending::Impossible(why) => Some(why),
        };
        let launches = turn.decided.launches.len();
        let offers = turn.pools.iter().zip(offered);
        let offers = offers.map(|(pool, offered)| OfferOnTable {
            agent: pool.agent,
            offered,
            left: pool.remaining.quantities(),
        });
        cx.stop_run(Halt::OpenTurn(Rc::new(OpenTurn {
            scheduler: cx.scheduler(),
            decisions_made: self.hand.decisions_made + launches,
            obstacle,
            offers: offers.collect(),
            tasks: tasks_on_table(&turn),
            tasks_waiting: turn.queue.waiting() - launches as u64,
            has_turned_offers_away: self.has_turned_offers_away(cx.now()),
        })));
        self.abandon(turn);
    }

    fn end_turn(
        &mut self,
        decision: &HandDecision,
        mut turn: Turn,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let refuse = decision.refuse.unwrap_or(self.spec.decline_refuse);
        for pool in 0..turn.pools.len() {
            match decision.action {
                HandAction::Decline | HandAction::Suppress => turn.decline(pool, decision.refuse),
                HandAction::Hold => turn.hold(pool),
                // The offers stay in hand, for the next turn or for whoever decides next.
                HandAction::Revive
                | HandAction::HandBack
                | HandAction::TakeOver
                | HandAction::Launch => {}
            }
            let sets_filter = turn.is_declined(pool) || turn.pools[pool].tasks > 0;
            if sets_filter && refuse > SHORT_FILTER {
                self.hand.filtered_until = self.hand.filtered_until.max(cx.now() + refuse);
            }
        }
        self.hand.decisions_made += turn.decided.launches.len() + 1;
        self.carry_out(turn, cx);
        self.finish_decision(decision.action, cx);
    }

    /// Does the part of a decision that concerns no offer, and goes on to the next.
    fn finish_decision(&mut self, action: HandAction, cx: &mut SchedulerContext<Timer>) {
        match action {
            HandAction::TakeOver => self.take_over(cx),
            HandAction::HandBack => self.hand_back(cx),
            HandAction::Suppress => self.declare(Interest::Suppress, cx),
            HandAction::Revive => self.revive_for_player(cx),
            HandAction::Launch | HandAction::Decline | HandAction::Hold => {}
        }
        cx.report_hand(self.hand.decisions_made, self.hand.is_playing);
        let has_offers = !self.held_offers.is_empty();
        let has_work = self.queue.waiting() > 0;
        match action {
            HandAction::TakeOver if has_offers || has_work => self.tell_player_of_new_work(cx),
            HandAction::HandBack if has_offers => self.use_offers(cx),
            _ => {}
        }
        // A timer of its own keeps a long list of timed decisions from deepening the stack.
        let next = self.spec.decisions.get(self.hand.decisions_made);
        if let Some(at) = next.and_then(|next| next.at) {
            let timer = cx.set_timer(at - cx.now(), Timer::Decision);
            if let Some(earlier) = self.hand.timer.replace(timer) {
                cx.cancel_timer(earlier);
            }
        }
    }

    fn take_over(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.hand.is_playing = true;
        self.is_told_to_suppress |= self.throttle.is_suppressed();
        self.throttle.reset(cx);
        // The policies may have left long filters behind.
        if self.has_had_offers && self.spec.decline_refuse.max(self.spec.idle_refuse) > SHORT_FILTER
        {
            self.hand.filtered_until =
                cx.now() + self.spec.decline_refuse.max(self.spec.idle_refuse);
        }
        for offer in self.held_offers.ids() {
            if let Some(timer) = self.held_offers.end_hold(offer) {
                cx.cancel_timer(timer);
            }
        }
    }

    /// Whoever decides next knows nothing of what the player has turned away, so that is undone.
    fn hand_back(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.hand.is_playing = false;
        if self.has_turned_offers_away(cx.now()) {
            self.revive_for_player(cx);
        }
        self.passed_over.clear();
        self.resume_script(cx);
    }

    fn revive_for_player(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.hand.filtered_until = Time::ZERO;
        self.declare(Interest::Revive, cx);
    }

    fn has_turned_offers_away(&self, now: Time) -> bool {
        self.is_told_to_suppress || now < self.hand.filtered_until
    }
}

/// Makes the launches at the head of the list, and finds the decision that ends their turn.
fn read_turn<'a>(decisions: &'a [HandDecision], turn: &mut Turn) -> Ending<'a> {
    for decision in decisions {
        if let Some(at) = decision.at {
            let when = at.clock(3);
            return Ending::Impossible(format!(
                "It is meant for {when}, but a turn comes before it."
            ));
        }
        if decision.action != HandAction::Launch {
            return turn
                .broken_gang()
                .map_or(Ending::Decided(decision), Ending::Impossible);
        }
        if let Err(why) = launch(decision, turn) {
            return Ending::Impossible(why);
        }
    }
    Ending::Undecided
}

fn launch(decision: &HandDecision, turn: &mut Turn) -> Result<(), String> {
    let Some(task) = find_task(decision, turn) else {
        return Err(format!(
            "The task of `{}` that it launches is not waiting.",
            decision.work
        ));
    };
    let positions = 0..turn.pools.len();
    let on_agent: Vec<usize> = positions
        .filter(|&pool| turn.pools[pool].agent_info.name == decision.on)
        .collect();
    // An agent has an offer for each of the framework's roles.
    let fitting = on_agent.iter().find(|&&pool| turn.fits(&task, pool));
    match fitting.or(on_agent.first()) {
        Some(&pool) => turn.launch(&task, pool),
        None => Err(format!(
            "It launches a task on `{}`, which is not on offer.",
            decision.on
        )),
    }
}

fn find_task(decision: &HandDecision, turn: &Turn) -> Option<QueuedTask> {
    let jobs = turn.queue.runnable().map(|(_, job)| job);
    let jobs = jobs.filter(|job| *job.work().name == decision.work);
    let is_free = |task: &QueuedTask| !turn.has_launched(task);
    let mut tasks = jobs.filter_map(|job| match decision.task {
        Some(number) => job.waiting_task(number).filter(is_free),
        None => job.waiting_tasks().find(is_free),
    });
    tasks.find(|task| decision.job.is_none_or(|job| task.job.number == job))
}

/// The tasks that the turn has placed, and then some that wait.
fn tasks_on_table(turn: &Turn) -> Vec<TaskOnTable> {
    let offers = || 0..turn.pools.len();
    let on_table = |task: &QueuedTask, place| TaskOnTable {
        job: task.job,
        stage: task.key.stage,
        number: task.key.number,
        place,
        local_offers: offers()
            .filter(|&pool| turn.is_local(task, pool) == Some(true))
            .collect(),
    };
    let mut tasks = Vec::new();
    for (task, placement) in &turn.decided.launches {
        tasks.push(on_table(
            task,
            TaskPlace::Placed {
                offer: placement.pool,
            },
        ));
    }
    for (_, job) in turn.queue.runnable().take(JOBS_SHOWN) {
        let waiting = job.waiting_tasks().filter(|task| !turn.has_launched(task));
        for task in waiting.take(TASKS_SHOWN_OF_A_JOB) {
            let fits = offers().filter(|&pool| turn.fits(&task, pool)).collect();
            tasks.push(on_table(&task, TaskPlace::Waiting { fits }));
        }
    }
    tasks
}
