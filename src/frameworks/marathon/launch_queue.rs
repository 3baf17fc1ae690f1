//! The queue that Marathon 0.4 matched offers from.

use std::collections::VecDeque;

use super::AppIndex;

/// A queue with one entry for each missing instance.
///
/// Neighbouring entries of one app are stored as a run, so a large app costs no more than a small
/// one. No run is empty.
#[derive(Clone, Debug, Default)]
pub struct LaunchQueue {
    runs: VecDeque<Run>,
}

#[derive(Clone, Debug)]
struct Run {
    app: AppIndex,
    entries: u64,
}

impl LaunchQueue {
    /// The app of the entry at the head.
    pub fn head(&self) -> Option<AppIndex> {
        self.runs.front().map(|run| run.app)
    }

    /// Adds entries for the app at the tail.
    pub fn push(&mut self, app: AppIndex, entries: u64) {
        if let Some(last) = self.runs.back_mut()
            && last.app == app
        {
            last.entries += entries;
        } else if entries > 0 {
            self.runs.push_back(Run { app, entries });
        }
    }

    /// Removes this many of the app's entries, those nearest the head first.
    pub fn remove(&mut self, app: AppIndex, mut entries: u64) {
        for run in self.runs.iter_mut().filter(|run| run.app == app) {
            let removed = entries.min(run.entries);
            run.entries -= removed;
            entries -= removed;
        }
        self.runs.retain(|run| run.entries > 0);
    }

    /// Moves the entry at the head to the tail.
    pub fn rotate(&mut self) {
        if let Some(app) = self.head() {
            self.remove(app, 1);
            self.push(app, 1);
        }
    }
}
