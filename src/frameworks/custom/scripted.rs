//! A custom scheduler whose decisions a script makes.
//!
//! This file knows nothing of the language. It gives each [`Callback`] a [`Turn`], and hands both to
//! a [`Program`], which [`script`](crate::frameworks::script) makes from the script's text.

use std::any::Any;
use std::rc::Rc;
use std::sync::OnceLock;
use std::{fmt, mem};

use dyn_clone::DynClone;

use super::turn::Turn;
use super::{Custom, Timer};
use crate::frameworks::common::jobs::Job;
use crate::frameworks::common::queued_task::QueuedTask;
use crate::frameworks::context::SchedulerContext;
use crate::protocol::{Halt, Offer, ScriptFailure, TaskState};
use crate::units::text::grouped;
use crate::units::{Duration, Rng};

/// The most timers that one script may have pending.
pub const MAX_TIMERS: usize = 1000;

/// Makes a program from a script's text and the stream of its random draws.
pub type Compiler = fn(&str, Rng) -> Result<Box<dyn Program>, Mistake>;

static COMPILER: OnceLock<Compiler> = OnceLock::new();

/// Lets scripts run in this process from now on.
///
/// Only the page's fast module calls this, so the linker leaves the interpreter out of the module
/// that a first visit downloads. A native build always has it.
pub fn enable_scripts() {
    COMPILER.get_or_init(|| crate::frameworks::script::compile);
}

/// A script with its state. A clone goes on exactly as the original would.
pub trait Program: DynClone {
    /// Whether the script has a function for this callback.
    fn listens_to(&self, callback: &Callback) -> bool;

    /// Runs one callback, which may take up to `operations_left` of the run's operations.
    fn call(&mut self, callback: Callback, turn: Turn, operations_left: u64) -> Report;
}

dyn_clone::clone_trait_object!(Program);

/// Something that a script is told.
pub enum Callback {
    Start,
    /// The offers are those of the turn.
    Offers,
    Job(Job),
    Update(QueuedTask, TaskState),
    Rescind(Offer),
    Timer(Tag),
}

/// The value that a script has attached to one of its timers. It never changes.
pub type Tag = Rc<dyn Any>;

/// What one callback has done.
pub struct Report {
    pub turn: Turn,
    pub operations: u64,
    pub printed: Vec<String>,
    pub timers: Vec<(Duration, Tag)>,
    pub mistake: Option<Mistake>,
}

/// What is wrong with a script.
#[derive(Debug)]
pub struct Mistake {
    /// The line of the script, from 1, unless no one line is at fault.
    pub line: Option<usize>,
    pub message: String,
}

impl From<String> for Mistake {
    fn from(message: String) -> Self {
        Self {
            line: None,
            message,
        }
    }
}

/// A script that has been compiled.
#[derive(Clone)]
pub struct Scripted {
    program: Box<dyn Program>,
    pending_timers: usize,
    /// The tags of the timers that fell due while a player was in control.
    overdue: Vec<Tag>,
}

impl fmt::Debug for Scripted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Scripted")
    }
}

impl Custom {
    /// Compiles the framework's script, if it has one, and starts it.
    pub(super) fn start_script(&mut self, cx: &mut SchedulerContext<Timer>) {
        let Some(script) = &self.spec.script else {
            return;
        };
        #[cfg(not(target_arch = "wasm32"))]
        enable_scripts();
        let compile = COMPILER
            .get()
            .expect("the page runs scripts only on its fast module");
        // Every member of a group compiles its own, so compiling counts as work too.
        cx.spend_script_operations(script.source.len() as u64);
        match compile(&script.source, cx.rng("script")) {
            Ok(program) => {
                self.script = Some(Scripted {
                    program,
                    pending_timers: 0,
                    overdue: Vec::new(),
                });
                self.call_script(Callback::Start, cx);
            }
            Err(mistake) => fail(mistake, cx),
        }
    }

    pub(super) fn offer_to_script(&mut self, cx: &mut SchedulerContext<Timer>) {
        if !self.held_offers.is_empty() {
            self.call_script(Callback::Offers, cx);
        }
    }

    pub(super) fn script_timer_is_due(&mut self, tag: Tag, cx: &mut SchedulerContext<Timer>) {
        let script = self.script.as_mut().expect("a script has set the timer");
        if self.hand.is_playing {
            script.overdue.push(tag);
        } else {
            script.pending_timers -= 1;
            self.call_script(Callback::Timer(tag), cx);
        }
    }

    /// Gives the script the timers that it has missed while a player was in control.
    pub(super) fn resume_script(&mut self, cx: &mut SchedulerContext<Timer>) {
        let overdue = self
            .script
            .as_mut()
            .map(|script| mem::take(&mut script.overdue));
        for tag in overdue.unwrap_or_default() {
            self.script_timer_is_due(tag, cx);
        }
    }

    /// Runs one callback, if there is a script that has it and no player is in control.
    pub(super) fn call_script(&mut self, callback: Callback, cx: &mut SchedulerContext<Timer>) {
        let is_listening = self
            .script
            .as_ref()
            .is_some_and(|script| script.program.listens_to(&callback));
        if !is_listening || self.hand.is_playing || cx.is_stopping() {
            return;
        }
        let answers_every_offer = matches!(callback, Callback::Offers);
        let turn = self.open_turn(cx);
        let script = self.script.as_mut().expect("it is listening");
        let mut report = script
            .program
            .call(callback, turn, cx.script_operations_left());
        cx.spend_script_operations(report.operations);
        for line in &report.printed {
            cx.report_printed(line);
        }

        script.pending_timers += report.timers.len();
        let too_many_timers = (script.pending_timers > MAX_TIMERS)
            .then(|| format!("It has more than {} timers pending.", grouped(MAX_TIMERS)));
        let broken_rule = too_many_timers.or_else(|| report.turn.broken_gang());
        if let Some(mistake) = report.mistake.or(broken_rule.map(Mistake::from)) {
            self.abandon(report.turn);
            return fail(mistake, cx);
        }
        if answers_every_offer {
            report.turn.decline_the_unanswered();
        }
        self.carry_out(report.turn, cx);
        for (wait, tag) in report.timers {
            cx.set_timer(wait, Timer::Script(tag));
        }
    }
}

fn fail(Mistake { line, message }: Mistake, cx: &mut SchedulerContext<Timer>) {
    let scheduler = cx.scheduler();
    cx.stop_run(Halt::ScriptFailed(Rc::new(ScriptFailure {
        scheduler,
        line,
        message,
    })));
}
