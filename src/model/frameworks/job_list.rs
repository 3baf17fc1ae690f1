//! Jobs that are listed one by one, as a history or a log has them.

use std::fmt;
use std::str::FromStr;

use crate::units::text::{decimal, parse_number};
use crate::units::{Duration, Order, Scalar, Time};

const FOREVER: &str = "forever";
const SHAPE: &str = "A job is SUBMITTED DURATION TASKS CPUS MEM, in seconds and MB, and perhaps \
    the seconds that it really waited";

/// One line of a work's `jobs`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ListedJob {
    /// When it arrives, counted from the work's `at`.
    pub submitted: Duration,
    /// How long each of its tasks runs.
    pub duration: Duration,
    pub tasks: u64,
    /// What each task needs.
    pub cpus: Scalar,
    pub mem: Scalar,
    /// How long it waited to start on the real cluster, if that is known.
    pub real_wait: Option<Duration>,
}

impl ListedJob {
    pub const MAX_TASKS: u64 = 1_000_000;
    /// The longest time in a list, which is ten years.
    pub const MAX_SECONDS: f64 = 315_360_000.0;

    /// Reads a whole list, and puts it in order of arrival.
    pub fn parse_list(text: &str) -> Result<Vec<Self>, String> {
        let mut jobs: Vec<Self> = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let content = line.split('#').next().unwrap_or_default().trim();
            if !content.is_empty() {
                let job = content.parse();
                jobs.push(job.map_err(|why| format!("Line {} of the list: {why}", index + 1))?);
            }
        }
        jobs.order_by_key(|job| job.submitted);
        Ok(jobs)
    }

    /// Writes a whole list, under a comment that names its columns.
    pub fn write_list(jobs: &[Self]) -> String {
        let mut text = String::from("# submitted duration tasks cpus mem");
        if jobs.iter().any(|job| job.real_wait.is_some()) {
            text += " real-wait";
        }
        for job in jobs {
            text += format!("\n{job}").as_str();
        }
        text + "\n"
    }

    /// When its last task would end if none had to wait.
    pub fn earliest_end(&self) -> Time {
        Time::ZERO + self.submitted + self.duration
    }
}

fn number_up_to(word: &str, max: f64) -> Result<f64, String> {
    let number = parse_number(word).filter(|number| (0.0..=max).contains(number));
    number.ok_or_else(|| format!("`{word}` is not a number from 0 to {max}."))
}

fn seconds(word: &str) -> Result<Duration, String> {
    number_up_to(word, ListedJob::MAX_SECONDS).map(Duration::from_secs_f64)
}

impl FromStr for ListedJob {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let words: Vec<&str> = line.split_whitespace().collect();
        let ([submitted, duration, tasks, cpus, mem] | [submitted, duration, tasks, cpus, mem, _]) =
            words[..]
        else {
            return Err(format!("{SHAPE}."));
        };
        let tasks = number_up_to(tasks, Self::MAX_TASKS as f64)?;
        if tasks < 1.0 || tasks.fract() != 0.0 {
            return Err("A job has a whole number of tasks, and at least one.".into());
        }
        let job = Self {
            submitted: seconds(submitted)?,
            duration: if duration == FOREVER {
                Duration::FOREVER
            } else {
                seconds(duration)?
            },
            tasks: tasks as u64,
            cpus: Scalar::from_f64(number_up_to(cpus, Scalar::MAX)?),
            mem: Scalar::from_f64(number_up_to(mem, Scalar::MAX)?),
            real_wait: words.get(5).map(|wait| seconds(wait)).transpose()?,
        };
        if job.cpus.is_zero() && job.mem.is_zero() {
            return Err("A task must ask for CPUs or memory.".into());
        }
        Ok(job)
    }
}

impl fmt::Display for ListedJob {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let spell = |time: Duration| match time {
            Duration::FOREVER => FOREVER.to_owned(),
            _ => decimal(time.secs_f64(), 3),
        };
        let (submitted, duration) = (spell(self.submitted), spell(self.duration));
        write!(
            formatter,
            "{submitted} {duration} {} {} {}",
            self.tasks, self.cpus, self.mem
        )?;
        match self.real_wait {
            Some(wait) => write!(formatter, " {}", spell(wait)),
            None => Ok(()),
        }
    }
}
