//! Rhai, less what reaches outside the simulation, and with maths that is the same everywhere.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, NativeCallContext};

use super::{limits, with_call};

pub type Outcome<T = ()> = Result<T, Box<EvalAltResult>>;

type Function = fn(f64) -> f64;

/// The functions that Rhai takes from the platform, whose last bits differ from one to another.
const MATHS: [(&str, Function); 15] = [
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asin", libm::asin),
    ("acos", libm::acos),
    ("atan", libm::atan),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("exp", libm::exp),
    ("ln", libm::log),
    ("log", libm::log10),
];

pub fn engine() -> Engine {
    let mut engine = Engine::new();
    engine.disable_symbol("eval");
    engine.register_fn("sleep", |_: i64| no_sleep());
    engine.register_fn("sleep", |_: f64| no_sleep());
    engine.on_print(print);
    engine.on_debug(|text, _, _| print(text));
    engine.register_fn("sort", sort);
    engine.register_fn("sort_by", sort);
    for name in ["order", "order_by"] {
        engine.register_fn(
            name,
            |context: NativeCallContext, mut array: Array, compare: FnPtr| {
                sort(context, &mut array, compare).map(|()| array)
            },
        );
    }
    replace_maths(&mut engine);
    watch_variables(&mut engine);
    engine
}

fn no_sleep() -> Outcome {
    Err("A script cannot sleep. `after(seconds, tag)` has it called again later.".into())
}

fn print(text: &str) {
    with_call(|call| {
        for line in text.split('\n') {
            if call.meter.charge_for_printing(line) {
                call.printed.push(printable(line));
            }
        }
    });
}

/// The text with a space for each control character, which a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn replace_maths(engine: &mut Engine) {
    for (name, function) in MATHS {
        engine.register_fn(name, function);
    }
    engine.register_fn("atan", libm::atan2);
    engine.register_fn("hypot", libm::hypot);
    engine.register_fn("log", |x: f64, base: f64| libm::log(x) / libm::log(base));
    engine.register_fn("**", libm::pow);
    engine.register_fn("**", |x: f64, y: i64| libm::pow(x, y as f64));
    engine.register_fn("**", |x: i64, y: f64| libm::pow(x as f64, y));
    engine.register_fn("**=", |x: &mut f64, y: f64| *x = libm::pow(*x, y));
    engine.register_fn("**=", |x: &mut f64, y: i64| *x = libm::pow(*x, y as f64));
}

/// Checks the limits at each variable, and lets every function see the constants at the top of its
/// script, as a newcomer would expect.
fn watch_variables(engine: &mut Engine) {
    engine.on_var(|name, index, context| {
        with_call(|call| limits::check_at_variable(&context, &mut call.meter))?;
        // Rhai knows the index of a variable that the function itself has declared.
        if index > 0 || context.scope().contains(name) {
            return Ok(None);
        }
        Ok(with_call(|call| {
            let value = call.constants.get(name)?;
            call.meter
                .charge(value.as_array_ref().map_or(0, |array| array.len()));
            Some(value.clone())
        }))
    });
}

/// Rhai's own sort takes a fractional difference, such as `a.cpus - b.cpus`, for a tie. This is a
/// stable merge sort, since the standard library's may panic if the comparisons disagree.
fn sort(context: NativeCallContext, array: &mut Array, compare: FnPtr) -> Outcome {
    let ask = |first: &Dynamic, second: &Dynamic| {
        compare.call_raw(&context, None, [first.clone(), second.clone()])
    };
    let is_after = |left: &Dynamic, right: &Dynamic| -> Outcome<bool> {
        let answer = ask(left, right)?;
        match answer.as_bool() {
            Ok(true) => Ok(false),
            // With `<`, neither of two equal items goes first.
            Ok(false) => Ok(ask(right, left)?.as_bool() == Ok(true)),
            Err(_) => Ok(order_of(&answer)? == Ordering::Greater),
        }
    };
    *array = merge_sort(array, &is_after)?;
    Ok(())
}

fn merge_sort(
    items: &[Dynamic],
    is_after: &impl Fn(&Dynamic, &Dynamic) -> Outcome<bool>,
) -> Outcome<Array> {
    if items.len() <= 1 {
        return Ok(items.to_vec());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let mut right = merge_sort(right, is_after)?.into_iter().peekable();
    let mut sorted = Vec::with_capacity(items.len());
    for item in merge_sort(left, is_after)? {
        while let Some(next) = right.peek()
            && is_after(&item, next)?
        {
            sorted.extend(right.next());
        }
        sorted.push(item);
    }
    sorted.extend(right);
    Ok(sorted)
}

fn order_of(answer: &Dynamic) -> Outcome<Ordering> {
    let order = as_number(answer).and_then(|difference| difference.partial_cmp(&0.0));
    order.ok_or_else(|| {
        "The function given to `sort` must return a number, such as `a.cpus - b.cpus`.".into()
    })
}

/// Rhai tells whole numbers from fractional ones, and a script may give either.
pub fn as_number(value: &Dynamic) -> Option<f64> {
    let whole = value.as_int().map(|whole| whole as f64);
    whole.or(value.as_float()).ok()
}
