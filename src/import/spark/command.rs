//! Reads the properties that a `spark-submit`, `spark-shell` or `dcos spark run` command sets.

use std::iter::Peekable;
use std::vec;

use super::properties::{LogicalLine, Properties, is_property, logical_lines};
use super::{APP_NAME, DRIVER_CORES, DRIVER_MEMORY, MASTER, MAX_LISTED, SparkError};
use crate::import::Account;
use crate::model::SparkConf;
use crate::units::parse_megabytes;
use crate::units::text::listed;

const PROGRAMS: [&str; 5] = [
    "spark-submit",
    "spark-shell",
    "spark2-submit",
    "spark-sql",
    "pyspark",
];

/// `dcos spark run` takes the arguments of `spark-submit` as the value of this option.
const DCOS_OPTION: &str = "--submit-args";

/// The options that take no value.
const SWITCHES: [&str; 5] = ["--supervise", "--verbose", "-v", "--help", "--version"];

/// What continues a line in a Unix shell, in PowerShell and in cmd.
const CONTINUATION_MARKS: [char; 3] = ['\\', '`', '^'];

type Words = Peekable<vec::IntoIter<String>>;

/// The property that an option is short for.
fn property_of(option: &str) -> Option<&'static str> {
    match option {
        "--master" => Some(MASTER),
        "--name" => Some(APP_NAME),
        "--deploy-mode" => Some(SparkConf::SUBMIT_DEPLOY_MODE.name()),
        "--total-executor-cores" => Some(SparkConf::CORES_MAX.name()),
        "--executor-memory" => Some(SparkConf::EXECUTOR_MEMORY.name()),
        "--driver-memory" => Some(DRIVER_MEMORY),
        "--driver-cores" => Some(DRIVER_CORES),
        _ => None,
    }
}

/// The property that an option sets on YARN and Kubernetes, if `SparkSubmit.scala` does not apply
/// that option on Mesos.
fn property_elsewhere(option: &str) -> Option<&'static str> {
    match option {
        "--executor-cores" => Some(SparkConf::EXECUTOR_CORES.name()),
        "--num-executors" => Some(SparkConf::EXECUTOR_INSTANCES.name()),
        _ => None,
    }
}

/// Says which `--conf` would do on Mesos what an ignored option was meant to.
fn advice_for(key: &str, value: &str) -> String {
    if key == SparkConf::EXECUTOR_CORES.name() {
        format!("Use `--conf {key}={value}`.")
    } else {
        format!(
            "To get {value} executors, give `--conf {}` and set `--conf {}` to {value} times that.",
            SparkConf::EXECUTOR_CORES.name(),
            SparkConf::CORES_MAX.name()
        )
    }
}

/// Whether a trimmed line runs one of Spark's programs.
pub fn is_command(line: &str) -> bool {
    if line.starts_with('#') || is_property(line) {
        return false;
    }
    line.split_whitespace().any(is_program) || line.contains(DCOS_OPTION)
}

/// Whether a word is one of [`PROGRAMS`], with or without quotes, a folder or Windows's `.cmd`.
fn is_program(word: &str) -> bool {
    let path = word.trim_matches(['"', '\'']);
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    PROGRAMS.contains(&file_name.trim_end_matches(".cmd"))
}

/// Reads the one Spark command in a text, which may be a whole script.
pub fn read_command(text: &str, account: &mut Account) -> Result<Properties, SparkError> {
    let command = find_command(text)?;
    let Some(words) = arguments(&command.text) else {
        let line = command.number;
        return Err(SparkError::UnclosedQuote { line });
    };
    let mut words = words.into_iter().peekable();

    let mut from_conf = Properties::default();
    let mut from_options = Properties::default();
    let mut unused_options = Vec::new();
    let mut not_for_mesos = Vec::new();
    // The first other word is the application, and what follows it is its own business.
    while let Some(word) = words.next_if(|word| word.starts_with('-')) {
        let (option, attached_value) = match word.split_once('=') {
            Some((option, value)) => (option, Some(value)),
            None => (word.as_str(), None),
        };
        if SWITCHES.contains(&option) {
            continue;
        }
        let line = find_line(text, option, command.number).unwrap_or(command.number);
        let Some(value) = take_value(option, attached_value, &mut words) else {
            let option = option.into();
            return Err(SparkError::MissingValue { line, option });
        };
        if let Some(key) = property_of(option) {
            from_options.insert(key, &value, line);
        } else if let Some(key) = property_elsewhere(option) {
            not_for_mesos.push((option.to_owned(), key, value, line));
        } else if option == "--conf" || option == "-c" {
            let Some((key, value)) = value.split_once('=') else {
                let option = option.into();
                return Err(SparkError::NotKeyValue { line, option });
            };
            let line = find_line(text, key, 1).unwrap_or(line);
            from_conf.insert(key.trim(), value.trim(), line);
        } else {
            unused_options.push(format!("`{option}`"));
        }
    }
    let master = from_options
        .get(MASTER)
        .or(from_conf.get(MASTER))
        .unwrap_or_default();
    let is_for_elsewhere = ["yarn", "k8s:"]
        .iter()
        .any(|start| master.starts_with(start));
    for (option, key, value, line) in not_for_mesos {
        let advice = advice_for(key, &value);
        if is_for_elsewhere {
            account.assume(format!("`{option} {value}` is kept, since the command is not for Mesos. On Mesos, spark-submit would ignore it. {advice}"));
            from_options.insert(key, &value, line);
        } else {
            account.skip(format!(
                "`{option} {value}`, which spark-submit ignores on Mesos. {advice}"
            ));
        }
    }
    if command.text.contains(DCOS_OPTION) {
        from_options.insert(
            SparkConf::SUBMIT_DEPLOY_MODE.name(),
            "cluster",
            command.number,
        );
    }
    account_for_the_rest(unused_options, account);

    // An option wins over a `--conf` for the same property, whichever comes first.
    from_conf.0.append(&mut from_options.0);
    Ok(from_conf)
}

fn find_command(text: &str) -> Result<LogicalLine, SparkError> {
    // A chat tool makes a dash of two hyphens.
    let text = text.replace(['—', '–'], "--");
    let lines = logical_lines(&text, &CONTINUATION_MARKS)?;
    let mut commands = lines.into_iter().filter(|line| is_command(&line.text));
    let first = commands.next().ok_or(SparkError::NoCommand)?;
    match commands.next() {
        Some(second) => Err(SparkError::SecondCommand {
            line: second.number,
        }),
        None => Ok(first),
    }
}

/// Splits what follows the program's name as a shell would. It fails if a quote is not closed.
fn arguments(command: &str) -> Option<Vec<String>> {
    if let Some((_, rest)) = command.split_once(DCOS_OPTION) {
        let outer_words = shlex::split(rest.trim_start_matches('='))?;
        return shlex::split(outer_words.first()?);
    }
    let after_program: String = command
        .split_inclusive(char::is_whitespace)
        .skip_while(|word| !is_program(word.trim()))
        .skip(1)
        .collect();
    shlex::split(&after_program)
}

/// Takes an option's value, from after its `=` or else from the next word.
fn take_value(option: &str, attached: Option<&str>, words: &mut Words) -> Option<String> {
    let mut value = match attached {
        Some(value) => value.to_owned(),
        None => words.next()?,
    };
    // Only the JVM's own options, such as `--add-opens`, look like another option.
    if value.starts_with("--") && option != "--driver-java-options" {
        return None;
    }
    // In `8 GiB`, the second word belongs to the value. No application is named like that.
    if let Some(unit) = words.next_if(|word| is_unit_of_size(word)) {
        value += &unit;
    }
    Some(value)
}

fn is_unit_of_size(word: &str) -> bool {
    word.chars().all(char::is_alphabetic) && parse_megabytes(&format!("1{word}")).is_ok()
}

/// The number of the first line, from `first_line` on, that contains `part`.
fn find_line(text: &str, part: &str, first_line: usize) -> Option<usize> {
    let mut lines = text.lines().skip(first_line - 1);
    let offset = lines.position(|line| line.contains(part))?;
    Some(first_line + offset)
}

fn account_for_the_rest(mut skipped: Vec<String>, account: &mut Account) {
    if skipped.is_empty() {
        account.skip("The application with its arguments.");
    } else {
        skipped.push("the application with its arguments".into());
        account.skip(format!("{}.", listed(&skipped, MAX_LISTED)));
    }
}
