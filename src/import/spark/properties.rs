//! Spark's properties as they were typed, and how they are read from a `spark-defaults.conf`.

use std::collections::BTreeMap;

use super::SparkError;

const PREFIX: &str = "spark.";

/// Properties by their keys as written. As in Spark, the last value of a key wins.
#[derive(Clone, Debug, Default)]
pub struct Properties(pub BTreeMap<String, Property>);

#[derive(Clone, Debug)]
pub struct Property {
    /// The number of the line on which it was written.
    pub line: usize,
    pub value: String,
    /// Whether a comment or quotes were taken off the value. Spark would take them as part of it.
    pub was_tidied: bool,
}

/// One or more lines of the text, joined at their continuation marks.
pub struct LogicalLine {
    /// The number of the first of them.
    pub number: usize,
    pub text: String,
}

/// Whether a trimmed line starts with one of Spark's keys, in any letter case.
pub fn is_property(line: &str) -> bool {
    line.get(..PREFIX.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(PREFIX))
}

impl Properties {
    /// Reads a `spark-defaults.conf`. Lines that set nothing of Spark's are passed over.
    pub fn from_conf(text: &str) -> Result<Self, SparkError> {
        let mut properties = Self::default();
        for line in logical_lines(text, &['\\'])? {
            if is_property(&line.text) {
                let (key, value) = split_property(&line.text);
                let was_tidied = !line.text.ends_with(value);
                let property = Property {
                    line: line.number,
                    value: value.into(),
                    was_tidied,
                };
                properties.0.insert(key.into(), property);
            }
        }
        Ok(properties)
    }

    pub fn insert(&mut self, key: &str, value: &str, line: usize) {
        let value = value.into();
        self.0.insert(
            key.into(),
            Property {
                line,
                value,
                was_tidied: false,
            },
        );
    }

    /// The value of the key that is spelled exactly so.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(&self.0.get(key)?.value)
    }

    /// These properties, and each default whose key they do not have in any letter case.
    pub fn over(mut self, defaults: &Self) -> Self {
        let mut inherited = defaults.0.clone();
        inherited.retain(|key, _| !self.0.keys().any(|own| own.eq_ignore_ascii_case(key)));
        self.0.append(&mut inherited);
        self
    }
}

/// Splits a line into its key and its value, which a space, `=` or `:` may separate.
///
/// The value loses any comment after it and any quotes around it.
fn split_property(line: &str) -> (&str, &str) {
    let key_length = line.find([' ', '\t', '=', ':']).unwrap_or(line.len());
    let (key, rest) = line.split_at(key_length);
    let value = rest.trim_start().strip_prefix(['=', ':']).unwrap_or(rest);
    let without_comment = value.split(" #").next().unwrap_or_default();
    (key, without_comment.trim().trim_matches(['"', '\'']))
}

/// Trims the lines, drops the comments, and joins a line that ends in one of `marks` to the next.
pub fn logical_lines(text: &str, marks: &[char]) -> Result<Vec<LogicalLine>, SparkError> {
    let text = text.trim_end();
    let mut lines = Vec::new();
    let mut unfinished: Option<LogicalLine> = None;
    for (index, physical) in text.lines().map(str::trim).enumerate() {
        if unfinished.is_none() && physical.starts_with(['#', '!']) {
            continue;
        }
        let mut line = unfinished.take().unwrap_or(LogicalLine {
            number: index + 1,
            text: String::new(),
        });
        if let Some(before_mark) = physical.strip_suffix(marks) {
            line.text += before_mark;
            unfinished = Some(line);
        } else {
            line.text += physical;
            lines.push(line);
        }
    }
    if unfinished.is_some() {
        let line = text.lines().count();
        return Err(SparkError::CutShort { line });
    }
    Ok(lines)
}
