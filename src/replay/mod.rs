//! Feeds a recording's inputs to the allocator or the Spark backend that the simulator runs.

mod allocator;
mod spark;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// What one line's inputs produced, under the keys that a recording gives them.
type Outputs = Vec<(&'static str, Value)>;

const OUTPUT_KEYS: [&str; 2] = ["calls", "framework_info"];

pub struct Replayed {
    pub number: usize,
    /// The input line, with the computed outputs in place of any recorded ones.
    pub line: Value,
    /// The outputs that the recording gave otherwise.
    pub differences: Vec<&'static str>,
}

/// Shows `print` each line in turn. An error names its line, and nothing after that is replayed.
pub fn replay(text: &str, mut print: impl FnMut(Replayed)) -> Result<(), String> {
    let numbered = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let lines = numbered.map(|(number, line)| {
        let object = serde_json::from_str(line).map_err(|error| {
            let cause = crate::units::text::json_cause(&error);
            format!(
                "line {number}, column {}: This is not one JSON object: {cause}.",
                error.column().max(1)
            )
        });
        Ok((number, object?))
    });
    let lines: Vec<(usize, Map<String, Value>)> = lines.collect::<Result<_, String>>()?;
    let (first, init) = lines.first().ok_or("The recording is empty.")?;
    if init.get("op").is_none_or(|op| op != "init") {
        return Err(format!(
            "line {first}: A recording starts with an `init` line."
        ));
    }
    let mut subject: Box<dyn Subject> = if init.contains_key("version") || init.contains_key("conf")
    {
        Box::new(spark::SparkReplay::default())
    } else {
        Box::new(allocator::AllocatorReplay::new(&lines)?)
    };
    for (number, mut line) in lines {
        let outputs = subject
            .apply(&line)
            .map_err(|why| format!("line {number}: {why}"))?;
        let mut differences = Vec::new();
        for (key, computed) in outputs {
            if line
                .get(key)
                .is_some_and(|recorded| !is_same(recorded, &computed))
            {
                differences.push(key);
            }
            line.insert(key.into(), computed);
        }
        print(Replayed {
            number,
            line: line.into(),
            differences,
        });
    }
    Ok(())
}

trait Subject {
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String>;
}

/// Reads a line's inputs, so that a misspelt key is an error and a recorded output is never seen.
fn inputs<Op: DeserializeOwned>(line: &Map<String, Value>) -> Result<Op, String> {
    let is_allocation = line.get("op").is_some_and(|op| op == "allocate");
    let is_input = |key: &str| {
        key != "note" && !OUTPUT_KEYS.contains(&key) && !(is_allocation && key == "offers")
    };
    let inputs: Map<_, _> = line
        .iter()
        .filter(|(key, _)| is_input(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect();
    serde_json::from_value(inputs.into())
        .map_err(|error| format!("This line cannot be read: {error}."))
}

/// Equal as JSON, where 4 and 4.0 are one number.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .zip(right)
                    .all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left
                    .iter()
                    .all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right,
    }
}

fn amount(name: &str, value: f64) -> Result<crate::units::Scalar, String> {
    use crate::units::Scalar;
    if (0.0..=Scalar::MAX).contains(&value) {
        Ok(Scalar::from_f64(value))
    } else {
        Err(format!(
            "`{name}` is {value}, which is not an amount from 0 to {}.",
            Scalar::MAX
        ))
    }
}
