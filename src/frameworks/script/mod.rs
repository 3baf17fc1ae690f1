//! The interpreter of frameworks' scripts, which are written in [Rhai](https://rhai.rs).
//!
//! A script can do only what [`api`] registers: decide about the [`Turn`] that it has been given,
//! draw from its own random stream, set timers and print. It has no clock, file or network.
//!
//! | File | Its job |
//! |---|---|
//! | This one | Compiles a script, and runs one callback |
//! | [`api`] | Offers, tasks and jobs as a script sees them, and the calls that it can make |
//! | [`language`] | The parts of Rhai that are taken out or replaced |
//! | [`limits`] | What a script may use, and the meter that stops it |
//! | [`keeping`] | Copies of the values that outlast a callback |
//! | [`mistakes`] | Rhai's errors, in the words of a scheduler's author |
//!
//! Two things must always hold. A run is the same on every platform, so no maths comes from the
//! platform. A snapshot shares nothing that can change, so whatever a script keeps is copied out of
//! the cells that its closures share.

mod api;
mod keeping;
mod language;
mod limits;
mod mistakes;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, Map, Scope};

use super::custom::Turn;
use super::custom::scripted::{Callback, Mistake, Program, Report, Tag};
use crate::units::{Duration, Rng};
use limits::Meter;

/// The functions by which a script is called, each with its parameters.
const CALLBACKS: [(&str, &[&str]); 6] = [
    ("on_offers", &["offers", "queue"]),
    ("on_start", &[]),
    ("on_job", &["job"]),
    ("on_update", &["task", "state"]),
    ("on_rescind", &["offer"]),
    ("on_timer", &["tag"]),
];

thread_local! {
    /// An engine takes a millisecond to make, and holds nothing of any one script.
    static ENGINE: RefCell<Engine> = RefCell::new(new_engine());
    /// The callback that is running. The functions that a script calls find it here.
    static CALL: RefCell<Option<Call>> = const { RefCell::new(None) };
}

/// A compiled script, with what it keeps between callbacks.
#[derive(Clone)]
struct RhaiProgram {
    ast: Rc<AST>,
    source: Rc<str>,
    /// Whether the script has `**`, which Rhai would otherwise work out with the platform's maths.
    has_powers: bool,
    constants: Rc<Constants>,
    /// The script's `this`.
    state: Rc<Dynamic>,
    rng: Rng,
    bytes_printed: usize,
}

type Constants = BTreeMap<String, Dynamic>;

/// All that one callback can reach.
struct Call {
    turn: Turn,
    constants: Rc<Constants>,
    rng: Rng,
    meter: Meter,
    printed: Vec<String>,
    timers: Vec<(Duration, Tag)>,
}

/// Lends the running callback to a function that its script has called.
fn with_call<T>(action: impl FnOnce(&mut Call) -> T) -> T {
    CALL.with(|call| {
        let mut call = RefMut::map(call.borrow_mut(), |call| {
            call.as_mut().expect("a script is running")
        });
        action(&mut call)
    })
}

fn new_engine() -> Engine {
    let mut engine = language::engine();
    limits::impose(&mut engine);
    api::register(&mut engine);
    engine
}

/// Compiles a script, and checks that it can be called.
pub fn compile(source: &str, rng: Rng) -> Result<Box<dyn Program>, Mistake> {
    let ast = ENGINE.with_borrow(|engine| engine.compile(source));
    let ast = ast.map_err(|error| mistakes::of_syntax(&error, source))?;
    mistakes::check_callbacks(&ast, source)?;
    Ok(Box::new(RhaiProgram {
        ast: Rc::new(ast),
        source: source.into(),
        has_powers: source.contains("**"),
        constants: Rc::default(),
        state: Rc::new(Map::new().into()),
        rng,
        bytes_printed: 0,
    }))
}

impl Program for RhaiProgram {
    fn listens_to(&self, callback: &Callback) -> bool {
        matches!(callback, Callback::Start) || self.has_function(function_of(callback))
    }

    fn call(&mut self, callback: Callback, turn: Turn, operations_left: u64) -> Report {
        CALL.set(Some(Call {
            turn,
            constants: self.constants.clone(),
            rng: self.rng,
            meter: Meter::start(operations_left, self.bytes_printed),
            printed: Vec::new(),
            timers: Vec::new(),
        }));
        ENGINE.with_borrow_mut(|engine| {
            engine.set_fast_operators(!self.has_powers);
        });
        let function = function_of(&callback);
        let result = ENGINE.with_borrow(|engine| self.run(callback, engine));
        let mut call = CALL.take().expect("it was set above");
        self.rng = call.rng;
        self.bytes_printed = call.meter.bytes_printed();
        let last_excess = call.meter.finish().map(Mistake::from);
        let mut mistake = result.err().or(last_excess);
        if let Some(Mistake {
            line: line @ None, ..
        }) = &mut mistake
        {
            *line = mistakes::line_of_function(function, &self.source);
        }
        Report {
            turn: call.turn,
            operations: call.meter.operations(),
            printed: call.printed,
            timers: call.timers,
            mistake,
        }
    }
}

impl RhaiProgram {
    fn has_function(&self, name: &str) -> bool {
        self.ast
            .iter_functions()
            .any(|function| function.name == name)
    }

    fn run(&mut self, callback: Callback, engine: &Engine) -> Result<(), Mistake> {
        if matches!(callback, Callback::Start) {
            self.work_out_constants(engine)?;
        }
        let function = function_of(&callback);
        if !self.has_function(function) {
            return Ok(());
        }
        let arguments = with_call(|call| api::arguments(callback, call));
        let mut state = Dynamic::clone(&self.state);
        let options = CallFnOptions::new()
            .eval_ast(false)
            .bind_this_ptr(&mut state);
        let result = engine.call_fn_with_options::<Dynamic>(
            options,
            &mut Scope::new(),
            &self.ast,
            function,
            arguments,
        );
        drop(result.map_err(|error| mistakes::of_running(*error))?);
        self.state = Rc::new(with_call(|call| keeping::keep(state, &mut call.meter))?);
        Ok(())
    }

    /// Runs the statements outside any function, and keeps the constants that they declare.
    fn work_out_constants(&mut self, engine: &Engine) -> Result<(), Mistake> {
        let mut scope = Scope::new();
        let result = engine.run_ast_with_scope(&mut scope, &self.ast);
        result.map_err(|error| mistakes::of_running(*error))?;
        let mut constants = Map::new();
        for (name, _, value) in scope.iter().filter(|(_, is_constant, _)| *is_constant) {
            constants.insert(name.into(), value);
        }
        let constants = with_call(|call| keeping::keep(constants.into(), &mut call.meter))?;
        let constants = constants.cast::<Map>().into_iter();
        self.constants = Rc::new(
            constants
                .map(|(name, value)| (name.into(), value))
                .collect(),
        );
        with_call(|call| call.constants = self.constants.clone());
        Ok(())
    }
}

fn function_of(callback: &Callback) -> &'static str {
    match callback {
        Callback::Offers => "on_offers",
        Callback::Start => "on_start",
        Callback::Job(_) => "on_job",
        Callback::Update(..) => "on_update",
        Callback::Rescind(_) => "on_rescind",
        Callback::Timer(_) => "on_timer",
    }
}
