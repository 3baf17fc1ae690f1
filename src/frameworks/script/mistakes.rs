//! Rhai's errors, in the words of someone who is writing a scheduler.

use rhai::{AST, EvalAltResult, ParseError};

use super::CALLBACKS;
use super::language::printable;
use super::limits::{MAX_ITEMS, MAX_TEXT_BYTES, calls_too_deep};
use crate::frameworks::custom::scripted::Mistake;
use crate::units::text::{capitalised, grouped, nearest};

/// A script can throw any text, so a message is cut to this many characters.
const MAX_MESSAGE_LENGTH: usize = 400;

/// Offerlab's own functions, each with the way to call it.
const USAGES: [(&str, &str); 13] = [
    ("launch", "launch(task, offer)"),
    ("decline", "decline(offer, seconds)"),
    ("hold", "hold(offer)"),
    ("kill", "kill(task)"),
    ("suppress", "suppress()"),
    ("revive", "revive()"),
    ("after", "after(seconds, tag)"),
    ("now", "now()"),
    ("random", "random()"),
    ("fits", "offer.fits(task)"),
    ("has_data", "offer.has_data(task)"),
    ("held_offers", "held_offers()"),
    ("waiting_tasks", "waiting_tasks()"),
];

pub fn of_syntax(error: &ParseError, source: &str) -> Mistake {
    // An error at the very end is on the last line that has anything.
    let last_line = source.trim_end().lines().count().max(1);
    let line = error.position().line().map(|line| line.min(last_line));
    let mut message = sentence(&error.err_type().to_string());
    let text = line
        .and_then(|line| source.lines().nth(line - 1))
        .unwrap_or_default();
    if text.contains("function ") {
        message += " In Rhai, a function starts with `fn`.";
    } else if text.contains("=>") {
        message += " In Rhai, a closure is written `|a, b| …`.";
    }
    Mistake { line, message }
}

/// Checks that the script has `on_offers`, and that no callback would silently go uncalled.
pub fn check_callbacks(ast: &AST, source: &str) -> Result<(), Mistake> {
    let mut functions: Vec<_> = ast.iter_functions().collect();
    // Rhai lists them in the order of a hash.
    functions.sort_by_key(|function| (function.name, function.params.len()));
    for function in &functions {
        let is_near = |(name, _): &&(&str, _)| strsim::osa_distance(function.name, name) <= 2;
        let mut near = CALLBACKS.iter().filter(is_near);
        let Some((name, parameters)) = near.next().filter(|_| function.name.starts_with("on"))
        else {
            continue;
        };
        if function.name != *name || function.params.len() != parameters.len() {
            return Err(Mistake {
                line: line_of_function(function.name, source),
                message: format!(
                    "This function would never be called. Write it as `fn {name}({})`.",
                    parameters.join(", ")
                ),
            });
        }
    }
    if functions
        .iter()
        .all(|function| function.name != "on_offers")
    {
        return Err(
            "It has no `fn on_offers(offers, queue)`, which every script needs."
                .to_owned()
                .into(),
        );
    }
    Ok(())
}

pub fn line_of_function(name: &str, source: &str) -> Option<usize> {
    let declaration = format!("fn {name}");
    let index = source
        .lines()
        .position(|line| line.contains(&declaration))?;
    Some(index + 1)
}

pub fn of_running(error: EvalAltResult) -> Mistake {
    let mut line = None;
    let mut error = error;
    // The innermost place is where the author has to look.
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, position) = error {
        line = position.line().or(line);
        error = *inner;
    }
    line = error.take_position().line().or(line);
    Mistake {
        line,
        message: sentence(&words_for(error)),
    }
}

fn words_for(error: EvalAltResult) -> String {
    match error {
        EvalAltResult::ErrorRuntime(value, _) | EvalAltResult::ErrorTerminated(value, _) => {
            value.to_string()
        }
        EvalAltResult::ErrorStackOverflow(_) => calls_too_deep(),
        EvalAltResult::ErrorDataTooLarge(..) => format!(
            "A value has grown past the limit of {} items or {} bytes of text.",
            grouped(MAX_ITEMS),
            grouped(MAX_TEXT_BYTES)
        ),
        EvalAltResult::ErrorVariableNotFound(name, _) => format!(
            "There is no variable `{name}` here. A function sees only its own variables, the script's \
             constants and `this`."
        ),
        EvalAltResult::ErrorUnboundThis(_) => {
            "Only a callback has `this`. To pass it on, call your function as `this.name(…)`."
                .into()
        }
        EvalAltResult::ErrorFunctionNotFound(signature, _) => missing_function(&signature),
        EvalAltResult::ErrorDotExpr(words, _) if words.contains("'length'") => {
            "There is no `length`. Rhai calls it `len()`.".into()
        }
        other => other.to_string(),
    }
}

/// `signature` is Rhai's, such as `launch (offer, task)`.
fn missing_function(signature: &str) -> String {
    let signature = signature.replace("&str | ImmutableString | String", "text");
    let signature = signature.replace("i64", "number").replace("f64", "number");
    let (name, arguments) = signature.split_once(" (").unwrap_or((&signature, ")"));
    let arguments = arguments.strip_suffix(')').unwrap_or(arguments);
    if arguments.split(", ").any(|argument| argument == "()") {
        return format!(
            "`{name}` was given a value that is empty. `find` gives one if it finds nothing, and so does a \
             part of `this` that `on_start` has not set."
        );
    }
    let meant = nearest(name, USAGES.iter().map(|(name, _)| *name));
    match USAGES.iter().find(|(name, _)| Some(*name) == meant) {
        Some((_, usage)) => format!("There is no `{name}({arguments})`. Did you mean `{usage}`?"),
        None => format!("There is no `{name}({arguments})`."),
    }
}

fn sentence(words: &str) -> String {
    let words: String = words.trim().chars().take(MAX_MESSAGE_LENGTH).collect();
    let mut sentence = capitalised(&printable(&words));
    if !sentence.ends_with(['.', '?', '!']) {
        sentence.push('.');
    }
    sentence
}
