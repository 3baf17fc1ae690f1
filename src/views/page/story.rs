//! The guided tour: steps, predictions and checks.

use super::{LeftTab, Page, RightTab};
use crate::analysis::StepUnit;
use crate::analysis::experiment::trial::Variant;
use crate::engine::Moment;
use crate::scenario::edit::Edit;
use crate::scenario::link::Mode;
use crate::scenario::questions::{StoryStep, StoryStop};
use crate::scenario::{Path, fill_in};
use crate::units::Order;
use crate::units::Time;
use crate::units::text::decimal;
use crate::views::Move;
use crate::views::jobs::Job;

const MAX_EVENTS_CHECKED_UNASKED: u64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub title: String,
    pub what_if: Option<String>,
    /// Whether it passed, and the evidence. Unset while it runs.
    pub verdict: Option<(bool, String)>,
}

impl Page {
    fn open_question(&self, index: usize) -> Option<&StoryStep> {
        self.outline
            .story
            .get(index)
            .filter(|step| step.ask.is_some() && !self.predictions.contains_key(&index))
    }

    /// While a question waits for its answer, nothing after this time is shown.
    pub fn question_time(&self) -> Option<Time> {
        self.open_question(self.story_step?)
            .map(|step| step.at.unwrap_or_default())
    }

    /// Findings and checks would also give away a question about this run that is one step ahead.
    pub fn hides_spoilers(&self) -> bool {
        self.question_time().is_some()
            || (self.left == LeftTab::Story
                && self
                    .story_step
                    .and_then(|index| self.open_question(index + 1))
                    .is_some_and(|next| next.what_if == self.what_if))
    }

    /// Whether a question that is yet to be answered stands between the current step and this one.
    pub fn has_question_before(&self, index: usize) -> bool {
        self.story_step.is_some_and(|current| {
            (current..index.min(current + 2)).any(|earlier| self.open_question(earlier).is_some())
        })
    }

    pub fn story_text(&self) -> String {
        let Some(index) = self.story_step else {
            return String::new();
        };
        self.story_texts
            .get(&index)
            .cloned()
            .unwrap_or_else(|| fill_in(&self.outline.story[index].text, |_, _| "…".into()))
    }

    pub(super) fn go_to_story_step(&mut self, index: usize) {
        let Some(step) = self.outline.story.get(index).cloned() else {
            return;
        };
        (self.story_step, self.is_playing) = (Some(index), false);
        self.sweep(super::SweepAction::Close);
        self.choose_what_if(step.what_if);
        let is_asking = self.question_time().is_some();
        if is_asking {
            (self.plot_data, self.comparison) = (None, None);
        } else if self.outline.story.iter().any(|step| step.compare.is_some()) {
            self.compare(step.compare);
        }
        if let Some(at) = step
            .then
            .filter(|_| !is_asking)
            .or(step.at)
            .or(self.question_time())
        {
            self.seek(Moment::after(at));
            if step.stop_on == StoryStop::Allocation && !is_asking {
                self.request_move(Move::Forward(StepUnit::Allocation));
            }
        }
        if step.select.is_some() {
            (self.selection, self.right) = (step.select, RightTab::Inspect);
        }
        if !step.plots.is_empty() {
            self.plots = step.plots;
        }
        self.set_zoom(Some((
            step.from.unwrap_or_default(),
            step.to.unwrap_or(self.outline.end),
        )));
    }

    pub(super) fn predict(&mut self, choice: Option<usize>) {
        if let Some(index) = self.story_step {
            self.predictions.insert(index, choice);
            self.go_to_story_step(index);
        }
    }

    pub(super) fn follow_arrow(&mut self, is_forward: bool) {
        match (self.mode, self.story_step) {
            (Mode::Present, _) if is_forward && self.question_time().is_some() => {
                self.predict(None)
            }
            (Mode::Present, Some(index)) => self.go_to_story_step(if is_forward {
                index + 1
            } else {
                index.saturating_sub(1)
            }),
            (Mode::Present, None) => self.go_to_story_step(0),
            _ => self.step(if is_forward {
                Move::Forward(self.unit)
            } else {
                Move::Back(self.unit)
            }),
        }
    }

    pub(super) fn add_story_step(&mut self) {
        let seconds = |time: Time| format!("{}secs", decimal(time.secs_f64(), 9));
        let number = self.outline.story.len();
        let texts = [
            ("title", Some(format!("Step {}", number + 1))),
            ("at", Some(seconds(self.moment.time))),
            ("what_if", self.what_if.clone()),
            (
                "compare_with",
                self.comparison
                    .as_ref()
                    .and_then(|other| other.what_if.clone()),
            ),
            ("select", self.selection.as_ref().map(Path::to_string)),
            ("from", self.zoom.map(|(from, _)| seconds(from))),
            ("to", self.zoom.map(|(_, to)| seconds(to))),
        ];
        let mut step: toml_edit::InlineTable = texts
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)))
            .collect();
        step.extend(self.comparison.as_ref().map(|_| ("compare", true)));
        step.insert("plots", self.plots.iter().map(|plot| plot.name()).collect());
        self.edit(&Edit::Add {
            list: Path::new(&["story"]),
            stem: String::new(),
            template: step.to_string(),
        });
        self.story_step = Some(number)
            .filter(|number| *number < self.outline.story.len())
            .or(self.story_step);
    }

    /// A check is a second run, with as much memory again.
    pub fn is_too_long_to_check(&self) -> bool {
        self.status
            .as_ref()
            .is_some_and(|status| status.summary.events > MAX_EVENTS_CHECKED_UNASKED)
    }

    fn is_checked(&self, what_if: &Option<String>) -> bool {
        self.checks_all || (*what_if == self.what_if && !self.is_too_long_to_check())
    }

    fn check_job(what_if: &Option<String>) -> Job {
        Job::Trial(Variant {
            what_if: what_if.clone(),
            with_checks: true,
            ..Variant::default()
        })
    }

    /// The run on screen comes first.
    pub(super) fn check_jobs(&self) -> Vec<Job> {
        let expectations = self
            .outline
            .expectations
            .iter()
            .filter(|_| self.left == LeftTab::Story && self.digest().is_some());
        let mut what_ifs: Vec<_> = expectations
            .map(|own| &own.what_if)
            .filter(|what_if| self.is_checked(what_if))
            .collect();
        what_ifs.order_by_key(|what_if| (**what_if != self.what_if, *what_if));
        what_ifs.dedup();
        what_ifs.into_iter().map(Self::check_job).collect()
    }

    pub fn checks(&self) -> Vec<Check> {
        let shown = self
            .outline
            .expectations
            .iter()
            .filter(|own| self.is_checked(&own.what_if));
        let checks = shown.map(|own| Check {
            title: if own.title.is_empty() {
                own.name.replace('-', " ")
            } else {
                own.title.clone()
            },
            what_if: own.what_if.clone().filter(|_| self.checks_all),
            verdict: self
                .pool
                .summary(&Self::check_job(&own.what_if))
                .and_then(|summary| match summary {
                    Ok(summary) => summary
                        .checks
                        .iter()
                        .find(|check| check.name == own.name)
                        .map(|check| (check.passed, check.evidence.clone())),
                    Err(why) => Some((false, why.clone())),
                }),
        });
        checks.collect()
    }
}
