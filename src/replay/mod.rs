//! Feeds a recording's inputs to the allocator or the Spark backend that the simulator runs.
//!
//! A recording is a script of calls to the real code, one JSON object on each line, together with
//! what the real code answered. `tests/recordings/README.md` gives the format. [`replay`] makes the
//! same calls to our code, and says where the answers differ. This is how the model is held to the
//! real systems.
//!
//! The first line, `init`, decides which [`Subject`] the recording is of. A subject reads each line
//! through [`inputs`], which leaves out the recorded answers, so that it cannot echo them.

mod allocator;
mod spark;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::units::Scalar;
use crate::units::text::json_cause;
use allocator::AllocatorReplay;
use spark::SparkReplay;

/// What one line's inputs produced, under the keys that a recording gives them.
type Outputs = Vec<(&'static str, Value)>;

/// The code that a recording is of.
trait Subject {
    /// Makes the call on one line. An error is a sentence for the user.
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String>;
}

/// One line of a recording that is not blank.
struct Line {
    /// Lines are numbered from 1, as in an editor.
    number: usize,
    object: Map<String, Value>,
}

/// One line, once it has been replayed.
pub struct Replayed {
    /// The line's number in the recording, from 1.
    pub number: usize,
    /// The input line, with the computed outputs in place of any recorded ones.
    pub line: Value,
    /// The keys of the outputs that the recording gave otherwise.
    pub differences: Vec<&'static str>,
}

/// Why a recording could not be replayed to its end.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("The recording is empty.")]
    Empty,
    #[error("line {line}, column {column}: This is not one JSON object: {cause}.")]
    NotJson {
        line: usize,
        column: usize,
        cause: String,
    },
    #[error("line {line}: A recording starts with an `init` line.")]
    NoInit { line: usize },
    /// The line is JSON, but not a call that can be made at that point.
    #[error("line {line}: {message}")]
    BadCall { line: usize, message: String },
}

impl Line {
    fn error(&self, message: String) -> ReplayError {
        ReplayError::BadCall {
            line: self.number,
            message,
        }
    }
}

/// Replays a recording, and gives `on_line` each line in turn. It stops at the first error.
pub fn replay(text: &str, mut on_line: impl FnMut(Replayed)) -> Result<(), ReplayError> {
    let lines = parse_lines(text)?;
    let mut subject = choose_subject(&lines)?;
    for mut line in lines {
        let outputs = subject.apply(&line.object);
        let outputs = outputs.map_err(|message| line.error(message))?;
        let mut differences = Vec::new();
        for (key, computed) in outputs {
            if let Some(recorded) = line.object.get(key)
                && !is_same_json(recorded, &computed)
            {
                differences.push(key);
            }
            line.object.insert(key.into(), computed);
        }
        on_line(Replayed {
            number: line.number,
            line: line.object.into(),
            differences,
        });
    }
    Ok(())
}

fn parse_lines(text: &str) -> Result<Vec<Line>, ReplayError> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.trim().is_empty() {
            continue;
        }
        let object = serde_json::from_str(line).map_err(|error| ReplayError::NotJson {
            line: number,
            column: error.column().max(1),
            cause: json_cause(&error),
        })?;
        lines.push(Line { number, object });
    }
    Ok(lines)
}

/// Only a recording of Spark has a version or a conf on its `init` line.
fn choose_subject(lines: &[Line]) -> Result<Box<dyn Subject>, ReplayError> {
    let init = lines.first().ok_or(ReplayError::Empty)?;
    if !has_op(&init.object, "init") {
        return Err(ReplayError::NoInit { line: init.number });
    }
    if init.object.contains_key("version") || init.object.contains_key("conf") {
        Ok(Box::new(SparkReplay::default()))
    } else {
        Ok(Box::new(AllocatorReplay::new(lines)?))
    }
}

fn has_op(line: &Map<String, Value>, name: &str) -> bool {
    line.get("op").is_some_and(|op| op == name)
}

/// Reads a line's inputs, so that a misspelt key is an error and a recorded output is never seen.
fn inputs<Op: DeserializeOwned>(line: &Map<String, Value>) -> Result<Op, String> {
    let mut inputs = Map::new();
    for (key, value) in line {
        let is_input = match key.as_str() {
            "note" | "calls" | "framework_info" => false,
            // Offers are what the allocator answers, but what Spark is given.
            "offers" => !has_op(line, "allocate"),
            _ => true,
        };
        if is_input {
            inputs.insert(key.clone(), value.clone());
        }
    }
    serde_json::from_value(inputs.into())
        .map_err(|error| format!("This line cannot be read: {error}."))
}

/// Whether two values are equal as JSON, where 4 and 4.0 are one number.
fn is_same_json(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            let mut pairs = left.iter().zip(right);
            left.len() == right.len() && pairs.all(|(left, right)| is_same_json(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, left): (&String, &Value)| {
                right
                    .get(key)
                    .is_some_and(|right| is_same_json(left, right))
            };
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}

/// Checks a recorded amount of the resource called `name`.
fn amount(name: &str, value: f64) -> Result<Scalar, String> {
    if !(0.0..=Scalar::MAX).contains(&value) {
        return Err(format!(
            "`{name}` is {value}, which is not an amount from 0 to {}.",
            Scalar::MAX
        ));
    }
    Ok(Scalar::from_f64(value))
}
