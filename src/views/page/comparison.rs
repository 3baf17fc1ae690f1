//! A second run beside the first, on the same playhead.

use std::rc::Rc;

use super::Page;
use crate::analysis::experiment::divergence::Divergence;
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::scenario::Document;
use crate::units::Time;
use crate::views::frame::Frame;
use crate::views::jobs::{Done, Job};
use crate::views::{Move, Reply, Request, Status, ViewOptions};

use crate::analysis::experiment::table::Table;

#[derive(Default)]
pub struct Comparison {
    pub what_if: Option<String>,
    pub status: Option<Rc<Status>>,
    pub plot_data: Option<Rc<PlotData>>,
    pub frame: Option<Rc<Frame>>,
    /// Each setting's path, and its value on either side.
    pub differences: Rc<Vec<Vec<String>>>,
    overview: Option<Rc<PlotData>>,
    run: u64,
    end: Time,
    /// What its worker was last told.
    loaded: Option<(Rc<Document>, [Option<String>; 2])>,
    look: Option<ViewOptions>,
    time: Option<Time>,
    zoom: Option<Option<(Time, Time)>>,
}

impl Page {
    pub(super) fn compare(&mut self, other: Option<Option<String>>) {
        if other.is_some() {
            self.sweep(super::SweepAction::Close);
        }
        self.comparison = other.map(|what_if| Comparison {
            what_if,
            ..Comparison::default()
        });
    }

    /// Keeps the other run's worker in step with the page.
    pub(super) fn direct_comparison(&mut self, was_comparing: bool) -> Vec<Request> {
        let is_known = |name: &String| {
            self.outline
                .what_ifs
                .iter()
                .any(|what_if| what_if.name == *name)
        };
        self.comparison
            .take_if(|comparison| !comparison.what_if.as_ref().is_none_or(is_known));
        let (Some(other), Some((document, own))) = (&mut self.comparison, &self.running) else {
            return Vec::from_iter(was_comparing.then_some(Request::Cancel));
        };
        let (mut requests, sides) = (Vec::new(), [own.clone(), other.what_if.clone()]);
        if other
            .loaded
            .as_ref()
            .is_none_or(|(loaded, old)| !Rc::ptr_eq(loaded, document) || *old != sides)
        {
            let rows =
                Table::of_differences(document, sides.each_ref().map(|side| ("", side.as_deref())))
                    .rows;
            self.other_runs += 1;
            *other = Comparison {
                differences: Rc::new(rows),
                run: self.other_runs,
                end: document
                    .scenario(other.what_if.as_deref(), &[])
                    .map_or(Time::ZERO, |scenario| scenario.end),
                loaded: Some((document.clone(), sides)),
                what_if: other.what_if.take(),
                ..Comparison::default()
            };

            requests.push(Request::Load {
                run: other.run,
                text: document.text().into(),
                what_if: other.what_if.clone(),
            });
        }
        let look = ViewOptions {
            plots: self.plots.clone(),
            group_by: self.group_by.clone(),
            ..ViewOptions::default()
        };
        if other.look.replace(look.clone()).as_ref() != Some(&look) {
            requests.push(Request::SetView(look));
        }
        if other.time.replace(self.moment.time) != Some(self.moment.time) {
            requests.push(Request::Move {
                ticket: 0,
                to: Move::To(Moment::after(self.moment.time)),
            });
        }
        // Both are drawn on this run's axis, however long the other is.
        let zoom = self
            .zoom
            .or((other.end != self.outline.end).then_some((Time::ZERO, self.outline.end)));
        if other.zoom.replace(zoom) != Some(zoom) {
            other.plot_data = if zoom.is_none() {
                other.overview.clone()
            } else {
                other.plot_data.take()
            };
            requests.push(Request::Zoom(zoom));
        }
        requests
    }

    pub(super) fn receive_other(&mut self, reply: Reply) {
        let Some(other) = &mut self.comparison else {
            return;
        };
        match reply {
            Reply::Progress { run, status, plots } if run == other.run => {
                (other.status, other.overview) = (Some(Rc::new(status)), Some(Rc::new(plots)));
                if other.zoom == Some(None) {
                    other.plot_data = other.overview.clone();
                }
            }
            Reply::Frame { run, frame, .. } if run == other.run => {
                other.frame = Some(Rc::new(*frame))
            }
            Reply::Window { run, plots }
                if run == other.run && other.zoom == Some(Some((plots.from, plots.to))) =>
            {
                other.plot_data = Some(Rc::new(plots))
            }
            Reply::Failed(why) => {
                self.comparison = None;
                self.notify(format!("The comparison has stopped: {why}"));
            }
            _ => {}
        }
    }

    pub(super) fn divergence_job(&self) -> Option<Job> {
        Some(Job::Divergence(
            self.comparison.as_ref()?.loaded.as_ref()?.1.clone(),
        ))
    }

    /// Unset until it is known. Nothing inside, if the runs never differ.
    pub fn divergence(&self) -> Option<Option<&Divergence>> {
        if let Done::Divergence(found) = self.pool.result(&self.divergence_job()?)? {
            Some(found.as_ref())
        } else {
            None
        }
    }
}
