//! Turns a textbook exercise in DRF, which is a capacity and some demand vectors, into a scenario.

use std::fmt::Write;

use crate::units::text::{decimal, grouped, join, parse_number};

/// The resources of a vector, in order, each with its unit in the file.
const RESOURCES: [(&str, &str); 3] = [("cpus", ""), ("mem", "GB"), ("disk", "GB")];
const USERS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const MAX_AMOUNT: f64 = 100_000.0;
/// Each task takes one allocation, and so a second of the run.
const MAX_TASKS_OF_A_USER: u64 = 2000;
/// The time for everyone to register, and for those whose tasks no longer fit to say so.
const SPARE_SECONDS: u64 = 10;

/// An exercise whose figures make sense.
pub struct Exercise {
    capacity: Vec<f64>,
    demands: Vec<Vec<f64>>,
}

impl Exercise {
    /// Reads vectors such as `9, 18` or `<1, 4>`, or says in a sentence which is wrong.
    pub fn parse(capacity: &str, demands: &[String]) -> Result<Self, String> {
        let capacity = parse_vector(capacity, "The capacity")?;
        if capacity.contains(&0.0) {
            return Err("The capacity must be more than 0 for each resource.".into());
        }
        if !(1..=USERS.len()).contains(&demands.len()) {
            return Err(format!("Give the demands of 1 to {} users.", USERS.len()));
        }
        let mut exercise = Self {
            capacity,
            demands: Vec::new(),
        };
        for (user, text) in USERS.iter().zip(demands) {
            let what = format!("The demand of {user}");
            let demand = parse_vector(text, &what)?;
            if demand.len() != exercise.capacity.len() {
                return Err(format!(
                    "{what} must have {} numbers, as the capacity has.",
                    exercise.capacity.len()
                ));
            }
            // Mesos makes no offer of disk alone.
            if demand[..2] == [0.0, 0.0] {
                return Err(format!("{what} must have some CPU or some memory."));
            }
            if exercise.most_tasks(&demand) > MAX_TASKS_OF_A_USER {
                return Err(format!(
                    "{what} is so small that over {} tasks would fit.",
                    grouped(MAX_TASKS_OF_A_USER)
                ));
            }
            exercise.demands.push(demand);
        }
        Ok(exercise)
    }

    /// Writes the scenario.
    pub fn text(&self) -> String {
        let seconds: u64 = self
            .demands
            .iter()
            .map(|demand| self.most_tasks(demand))
            .sum();
        let mut text = format!(
            "format = 1\ntitle = \"An exercise in DRF\"\nduration = \"{}secs\"\n\n\
             [agents.cluster]\nresources = \"{}\"\n",
            seconds + SPARE_SECONDS,
            resources(&self.capacity)
        );
        let mut answers = Vec::new();
        for (user, demand) in USERS.iter().zip(&self.demands) {
            // One task more than could ever fit stands for the textbook's endless demand.
            let tasks = self.most_tasks(demand) + 1;
            let work = format!(
                "tasks = {tasks}, resources = \"{}\", duration = \"forever\"",
                resources(demand)
            );
            let entry =
                format!("kind = \"custom\"\npreset = \"textbook\"\nwork.{user} = {{ {work} }}");
            write!(text, "\n[frameworks.{user}]\n{entry}\n").expect("a string takes any text");
            answers.push(format!(
                "{user} has {{tasks_running of frameworks.{user}}}, \
                 and a dominant share of {{dominant_share of frameworks.{user}}}"
            ));
        }
        format!(
            "{text}\n[[story]]\ntitle = \"The answer\"\ntext = \"\"\"\nThese are the tasks that each user ends with: {}.\n\n\
             The table has a row for each task. Where its last column says no, a user with a lower share had a \
             task that no longer fitted. Some textbooks stop just before that row.\"\"\"\n\
             at = \"{}secs\"\nplots = [\"grants\"]\n",
            join(answers, "; "),
            seconds + SPARE_SECONDS
        )
    }

    /// How many such tasks would fit if their user were alone.
    fn most_tasks(&self, demand: &[f64]) -> u64 {
        let thousandths = |amount: &f64| (amount * 1000.0).round() as u64;
        let pairs = self.capacity.iter().zip(demand);
        let fits =
            pairs.filter_map(|(whole, part)| thousandths(whole).checked_div(thousandths(part)));
        fits.min().unwrap_or(u64::MAX)
    }
}

fn parse_vector(text: &str, what: &str) -> Result<Vec<f64>, String> {
    let inside = text
        .trim()
        .trim_matches(['<', '>', '⟨', '⟩', '(', ')', '[', ']']);
    let mut vector = Vec::new();
    for (position, item) in inside.split(',').map(str::trim).enumerate() {
        // In `84, 12,000` the second comma may part thousands, or may start a third resource.
        let has_leading_zero =
            position > 0 && item.len() > 1 && item.starts_with('0') && !item.contains('.');
        let is_amount = |amount: &f64| *amount == 0.0 || (0.01..=MAX_AMOUNT).contains(amount);
        match parse_number(item).filter(is_amount) {
            Some(amount) if !has_leading_zero => vector.push(amount),
            _ => {
                return Err(format!(
                    "{what} has `{}`. Give plain numbers up to {MAX_AMOUNT}, with commas only between them, as in 9, 18.",
                    item.escape_debug()
                ));
            }
        }
    }
    if !(2..=RESOURCES.len()).contains(&vector.len()) {
        return Err(format!(
            "{what} must be CPUs and GB of memory, and then GB of disk if need be, as in 9, 18."
        ));
    }
    Ok(vector)
}

fn resources(vector: &[f64]) -> String {
    let present = RESOURCES
        .iter()
        .zip(vector)
        .filter(|(_, amount)| **amount > 0.0);
    join(
        present.map(|((name, unit), amount)| format!("{name}:{}{unit}", decimal(*amount, 3))),
        ";",
    )
}
