//! Comparisons, remedies, sweeps and reviews, which all run other versions of the open scenario.
//!
//! All but remedies take the centre of the page, so showing one closes the others.

use toml_edit::{InlineTable, Value};

use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::remedies::Complaint;
use crate::analysis::experiment::review::Opening;
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::plots::choice::{plots_showing, plots_showing_wait};
use crate::engine::Moment;
use crate::scenario::edit::{Edit, ProposedWhatIf};
use crate::scenario::link::Side;
use crate::scenario::review::Question;
use crate::scenario::settings::{MeasurementSettings, SWEEP, tables};
use crate::scenario::{FindingKind, Node, Path, Plot, Span, differences};
use crate::units::{Time, distinct};
use crate::views::page::{AdviceAction, LayoutAction, Notice, Page, RightTab, SweepAction};
use crate::views::selection::Selection;
use crate::views::studies::StudyResult;
use crate::views::{NoticeOffer, ReviewAction, Topic};

impl Page {
    pub(super) fn compare(&mut self, side: Option<Side>) {
        match side {
            Some(side) => {
                self.clear_centre();
                self.comparison.start(side);
            }
            None => self.comparison.stop(),
        }
    }

    fn clear_centre(&mut self) {
        self.sweeping.close();
        self.reviewing.is_shown = false;
        self.comparison.stop();
    }

    pub(super) fn route_advice(&mut self, action: AdviceAction) {
        match action {
            AdviceAction::ShowFinding(kind) => self.show_finding(kind),
            AdviceAction::TryRemedies(kind) => {
                let finding = self.finding(kind);
                self.try_remedies(|run| Some(Complaint::from_finding(&finding?, run)));
            }
            AdviceAction::ShowWait(wait) => self.show_wait(&wait),
            AdviceAction::TryRemediesForWait(wait) => {
                self.view.select(Some(Selection::Workload(wait.path())));
                self.try_remedies(|run| Some(Complaint::from_wait(&wait, run)));
            }
            AdviceAction::HideRemedies => self.advice.reset(),
            AdviceAction::KeepRemedy(index) => {
                if let Some(proposal) =
                    self.advice
                        .propose(index, self.scenario.what_if(), &self.studies)
                {
                    self.edit_unless_broken(Edit::AddWhatIf(proposal), |_, _| {});
                }
            }
        }
    }

    fn finding(&self, kind: FindingKind) -> Option<Finding> {
        let mut findings = self.main_run.status()?.summary.findings.iter();
        findings.find(|finding| finding.kind == kind).cloned()
    }

    fn show_finding(&mut self, kind: FindingKind) {
        let Some(finding) = self.finding(kind) else {
            return;
        };
        let selection = match (kind, finding.waits.first()) {
            (
                FindingKind::ServiceShort
                | FindingKind::BlockedWork
                | FindingKind::NeverFits
                | FindingKind::StuckDeployment,
                Some(wait),
            ) => Selection::Workload(wait.path()),
            _ => Selection::Framework(finding.subjects[0].clone()),
        };
        self.show(selection, plots_showing(kind), finding.shown_at);
    }

    fn show_wait(&mut self, wait: &Wait) {
        self.show(
            Selection::Workload(wait.path()),
            plots_showing_wait(wait),
            wait.at,
        );
    }

    fn show(&mut self, selection: Selection, plots: [Plot; 2], time: Time) {
        self.view.select(Some(selection));
        self.view.show_plots(plots.to_vec());
        self.layout
            .apply(LayoutAction::ShowRight(RightTab::Inspect));
        self.playback.pause();
        self.zoom(None);
        self.seek(Moment::after(time));
    }

    fn try_remedies(&mut self, complaint_about: impl FnOnce(&RunSummary) -> Option<Complaint>) {
        let status = self.main_run.status();
        match status.and_then(|status| complaint_about(&status.summary)) {
            Some(complaint) => self.advice.start(complaint, self.main_run.what_if()),
            None => self.advice.reset(),
        }
    }

    pub(super) fn route_sweep(&mut self, action: SweepAction) {
        match action {
            SweepAction::Open => self.open_sweep(),
            SweepAction::Show(name) => self.show_sweep(name),
            SweepAction::Add => self.add_sweep(),
            SweepAction::SetRunning(is_running) => self.sweeping.set_running(is_running),
            SweepAction::OpenPoint(point) => self.open_sweep_point(point),
            SweepAction::Close => self.sweeping.close(),
        }
    }

    pub(super) fn show_sweep(&mut self, name: String) {
        self.clear_centre();
        self.sweeping.show(name);
    }

    fn open_sweep(&mut self) {
        if let Some(latest) = self.sweeping.latest() {
            self.show_sweep(latest.name.clone());
        } else if let Some(first) = self.main_run.outline().sweeps.first() {
            self.show_sweep(first.name.clone());
        } else {
            self.add_sweep();
        }
    }

    /// Adds a sweep of the selected what-if.
    fn add_sweep(&mut self) {
        let mut sweep = InlineTable::new();
        if let Some(name) = self.scenario.what_if() {
            sweep.insert(MeasurementSettings::WHAT_IF.name(), name.into());
        }
        if let Ok(Value::InlineTable(template)) = SWEEP.template.parse() {
            sweep.extend(template);
        }
        sweep.fmt();
        let edit = Edit::Add {
            list: Path::new(&[tables::SWEEP.name]),
            stem: "sweep".into(),
            template: sweep.to_string(),
        };
        self.edit_unless_broken(edit, Self::reveal_new_entry);
    }

    fn open_sweep_point(&mut self, point: usize) {
        let result = self
            .sweeping
            .latest()
            .and_then(|sweep| self.studies.result(&sweep.study()));
        if let Some(StudyResult::Sweep { results, .. }) = result
            && let Some(opening) = results.opening(point)
        {
            self.open_run(&opening, "point", |_| {});
        }
    }

    pub(super) fn route_review(&mut self, action: ReviewAction) {
        match action {
            ReviewAction::Ask(topic) => self.ask(topic),
            ReviewAction::Show => {
                self.clear_centre();
                self.layout.apply(LayoutAction::DismissNotice);
                self.reviewing.is_shown = true;
                self.reviewing.is_running = true;
            }
            ReviewAction::SetRunning(is_running) => self.reviewing.is_running = is_running,
            ReviewAction::Open(opening) => self.open_cell(&opening),
            ReviewAction::Close => self.reviewing.is_shown = false,
        }
    }

    fn ask(&mut self, topic: Topic) {
        let scenario = self
            .scenario
            .editor()
            .valid()
            .resolved(self.main_run.what_if());
        let template = match topic.entry(&scenario, self.main_run.what_if()) {
            Ok(entry) => entry.to_string(),
            Err(obstacle) => return self.notify(obstacle.into()),
        };
        let wanted = deciding_settings(&Node::from_input(&template, Span::Nowhere));
        let mut asked = scenario.entries_at(tables::QUESTION.name).iter();
        if let Some((name, _)) = asked.find(|(_, entry)| deciding_settings(entry) == wanted) {
            self.show_question_named(Some(name.clone()));
        } else {
            let edit = Edit::Add {
                list: Path::new(&[tables::QUESTION.name]),
                stem: topic.stem().into(),
                template,
            };
            self.build(edit, |page, change| {
                page.show_question_named(change.map(|change| change.path().last().into()));
            });
        }
    }

    fn show_question_named(&mut self, name: Option<String>) {
        self.reviewing.latest = name;
        self.route_review(ReviewAction::Show);
    }

    fn open_cell(&mut self, opening: &Opening) {
        let plot = opening.plot;
        let selection = opening.selection.clone().map(Selection::from);
        self.open_run(opening, "case", move |page| {
            page.view.show_plots(vec![plot]);
            page.select(selection);
            let title = page.main_run.outline().title_of(page.main_run.what_if());
            page.layout.show_notice(Notice {
                text: format!("This is the run behind that answer: “{title}”."),
                offer: Some(NoticeOffer::Review),
            });
        });
    }

    /// Shows a run that was made in the background as a what-if, and then calls `sequel`.
    fn open_run(
        &mut self,
        opening: &Opening,
        stem: &str,
        sequel: impl FnOnce(&mut Self) + 'static,
    ) {
        let at = opening.at;
        let show = move |page: &mut Self| {
            page.show_run_at(at);
            sequel(page);
        };
        if let Some(what_if) = self.what_if_that_gives(opening) {
            self.scenario.choose_what_if(what_if);
            self.finish_edit();
            show(self);
        } else {
            let proposal = ProposedWhatIf {
                stem: stem.into(),
                title: Some(opening.title.clone()),
                based_on: opening.what_if.clone(),
                assignments: opening.assignments.clone(),
            };
            self.edit_unless_broken(Edit::AddWhatIf(proposal), |page, _| show(page));
        }
    }

    fn show_run_at(&mut self, at: Time) {
        self.clear_centre();
        self.story.leave();
        self.playback.pause();
        self.zoom(None);
        self.seek(Moment::after(at.min(self.main_run.outline().end)));
    }

    /// Finds the variant that is this run already, so that a second click adds no second what-if.
    fn what_if_that_gives(&self, opening: &Opening) -> Option<Option<String>> {
        if opening.assignments.is_empty() {
            return Some(opening.what_if.clone());
        }
        let document = self.scenario.editor().valid();
        let wanted = document.assigned(opening.what_if.as_deref(), &opening.assignments);
        // Comparing takes long in a large scenario, so there only an earlier click's is looked for.
        let is_costly = document.draft().is_costly();
        let all = self.main_run.outline().what_ifs.iter();
        let mut what_ifs = all.filter(|own| !is_costly || own.title == opening.title);
        let found = what_ifs
            .find(|own| differences(&document.resolved(Some(&own.name)), &wanted).is_empty())?;
        Some(Some(found.name.clone()))
    }
}

/// The settings of a question that decide its answer, in a fixed order.
fn deciding_settings(question: &Node) -> Vec<(String, String)> {
    let is_incidental = |key: &str| [Question::TITLE.name(), Question::GATE.name()].contains(&key);
    let settings = question
        .entries()
        .iter()
        .filter(|(key, _)| !is_incidental(key));
    distinct(settings.map(|(key, value)| (key.clone(), value.to_field_text())))
}
