//! The root component, which joins the [`Page`] to the workers, the address bar and the clock.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use yew::prelude::*;

use super::browser::address::{AddressBar, HistoryEntry, Written};
use super::browser::bridge::WorkerEvent;
use super::browser::recent_work::RecentWork;
use super::browser::workers::Workers;
use super::browser::{bridge, focus, listeners, storage};
use super::screen;
use super::widgets::Dispatch;
use crate::views::{
    Action, ImportAction, ModulePolicy, Page, PlaybackAction, WorkerId, WorkerReply,
};

/// The address bar follows the view once it has stayed the same for this long.
const ADDRESS_DELAY_MILLIS: u32 = 120;
/// The address bar is left alone for this long after each write.
const ADDRESS_REST_MILLIS: u32 = 500;

/// A hidden tab gets no animation frames, and must not leap ahead when it is shown again.
const MAX_FRAME_SECONDS: f64 = 0.25;
const MAX_HELPER_WORKERS: usize = 6;

pub enum Message {
    Act(Action),
    Worker(WorkerId, WorkerEvent),
    /// The user has gone back or forward, or has edited the address.
    Navigated,
    /// The browser is about to paint. This holds its time in milliseconds.
    AnimationFrame(f64),
    /// The view has stayed the same for [`ADDRESS_DELAY_MILLIS`].
    ViewSettled,
    /// The address bar may be written again.
    AddressRested,
    /// The fast module is in the browser's cache.
    EngineFetched,
}

/// Owns the [`Page`] and performs all the I/O that it asks for.
///
/// Every action passes through [`act`](Self::act), whether it comes from a component, a key or a
/// worker. The timers and listeners here are cancelled by being dropped.
pub struct App {
    page: Page,
    dispatch: Dispatch,
    address_bar: AddressBar,
    workers: Workers,
    modules: ModulePolicy,
    /// This is set only while playing.
    animation: Option<Animation>,
    address_timer: Option<Timeout>,
    /// This is set for [`ADDRESS_REST_MILLIS`] after each write of the address.
    address_rest: Option<Timeout>,
    /// Whether the address is to be written when that rest is over.
    is_address_due: bool,
    recent_work: RecentWork,
    /// The lesson that was last recorded as finished.
    finished_lesson: Option<&'static str>,
    _listeners: Vec<EventListener>,
}

/// A request for the next animation frame.
struct Animation {
    _request: AnimationFrame,
    previous_frame_millis: Option<f64>,
}

impl Animation {
    fn request(context: &Context<App>, previous_frame_millis: Option<f64>) -> Self {
        let link = context.link().clone();
        let on_frame = move |now| link.send_message(Message::AnimationFrame(now));
        Self {
            _request: request_animation_frame(on_frame),
            previous_frame_millis,
        }
    }
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let dispatch = Dispatch::new(context.link().callback(Message::Act));
        let on_navigate = context.link().callback(|()| Message::Navigated);
        let cores = window().navigator().hardware_concurrency() as usize;
        let mut app = Self {
            page: Page::new(cores.clamp(1, MAX_HELPER_WORKERS)),
            address_bar: AddressBar::default(),
            workers: Workers::new(
                context
                    .link()
                    .callback(|(worker, event)| Message::Worker(worker, event)),
            ),
            modules: ModulePolicy::default(),
            animation: None,
            address_timer: None,
            address_rest: None,
            is_address_due: false,
            recent_work: RecentWork::default(),
            finished_lesson: None,
            _listeners: listeners::attach(on_navigate, &dispatch),
            dispatch,
        };
        storage::adopt_last_edit();
        app.open_address(true, context);
        if storage::replaces_names() {
            app.dispatch.send(ImportAction::Anonymize(true));
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => self.act(action, context),
            Message::Worker(worker, event) => self.hear(worker, event, context),
            Message::Navigated => self.open_address(false, context),
            Message::AnimationFrame(now) => self.play_frame(now, context),
            Message::EngineFetched => {
                if self.move_workers_to_engine() {
                    self.act(Action::WorkersReplaced, context);
                }
            }
            Message::ViewSettled => {
                self.address_timer = None;
                self.update_address(context);
                return false;
            }
            Message::AddressRested => {
                self.address_rest = None;
                if self.is_address_due {
                    self.write_address(context);
                }
                if self.address_rest.is_none() {
                    self.address_bar.settle();
                }
                return false;
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _first_render: bool) {
        focus::recover();
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! {
            <ContextProvider<Dispatch> context={self.dispatch.clone()}>
                { screen::view(&self.page, !self.workers.silent().is_empty(), &self.dispatch) }
            </ContextProvider<Dispatch>>
        }
    }
}

impl App {
    /// Applies an action to the page, and carries out its effects in the browser.
    fn act(&mut self, action: Action, context: &Context<Self>) {
        if action == Action::RunAgain {
            for worker in self.workers.silent() {
                self.fail(worker, "its worker did not answer.", context);
            }
        }
        self.end_unneeded_workers(&action);
        // The history entry being left must be up to date before another is pushed over it.
        if action.may_open_scenario() {
            self.write_address(context);
        }
        if self.modules.should_fetch_engine(&action) {
            context.link().send_future_batch(fetch_engine());
        }

        let old_draft = self.page.scenario().editor().draft().clone();
        let old_outline = self.page.main_run().outline().clone();
        let mut requests = self.page.apply(action);
        if self.page.has_scripts() && self.move_workers_to_engine() {
            requests.extend(self.page.apply(Action::WorkersReplaced));
        }
        for (worker, request) in requests {
            let module = self.modules.module_for(worker);
            self.workers.send(worker, module, &request);
        }

        if !Rc::ptr_eq(&old_draft, self.page.scenario().editor().draft()) {
            self.recent_work.follow(self.page.scenario());
            self.update_address(context);
        }
        self.record_progress();
        let outline = self.page.main_run().outline();
        if !Rc::ptr_eq(&old_outline, outline) {
            document().set_title(&format!("{} · Offerlab", outline.title));
        }
        self.set_timers(context);
    }

    fn hear(&mut self, worker: WorkerId, event: WorkerEvent, context: &Context<Self>) {
        match event {
            WorkerEvent::Reply(reply) => self.act(Action::Reply(worker, reply), context),
            WorkerEvent::CannotStart(reason) => {
                if !self.page.has_scripts() && self.modules.abandon_engine(worker) {
                    self.workers.retain(ModulePolicy::always_needs_engine);
                    self.act(Action::WorkersReplaced, context);
                } else {
                    self.fail(worker, reason, context);
                }
            }
            // The screen is drawn again, and asks the workers themselves.
            WorkerEvent::SilenceChanged => {}
        }
    }

    fn fail(&mut self, worker: WorkerId, reason: &str, context: &Context<Self>) {
        let failure = WorkerReply::Failed(reason.into());
        self.act(Action::Reply(worker, Box::new(failure)), context);
    }

    /// Ends the workers that are on the page's own module, and returns whether there can be any.
    fn move_workers_to_engine(&mut self) -> bool {
        let is_change = self.modules.use_engine();
        if is_change {
            self.workers.retain(ModulePolicy::always_needs_engine);
        }
        is_change
    }

    fn end_unneeded_workers(&mut self, action: &Action) {
        if let Action::Reply(worker, reply) = action
            && matches!(**reply, WorkerReply::Failed(_))
        {
            self.workers.end(*worker);
        }
        // An import's memory is given back only when its worker ends.
        if self.page.layout().dialog().is_none() {
            self.workers.end(WorkerId::Importer);
        }
    }

    /// Asks for animation frames while playing, and otherwise waits to update the address bar.
    fn set_timers(&mut self, context: &Context<Self>) {
        if self.page.playback().is_playing() {
            self.address_timer = None;
            if self.animation.is_none() {
                self.animation = Some(Animation::request(context, None));
            }
        } else {
            self.animation = None;
            let link = context.link().clone();
            let on_settled = move || link.send_message(Message::ViewSettled);
            self.address_timer = Some(Timeout::new(ADDRESS_DELAY_MILLIS, on_settled));
        }
    }

    fn play_frame(&mut self, now_millis: f64, context: &Context<Self>) {
        let previous_millis = self
            .animation
            .take()
            .and_then(|animation| animation.previous_frame_millis)
            .unwrap_or(now_millis);
        self.animation = Some(Animation::request(context, Some(now_millis)));
        let seconds = ((now_millis - previous_millis) / 1000.0).clamp(0.0, MAX_FRAME_SECONDS);
        self.act(PlaybackAction::Elapse(seconds).into(), context);
    }

    fn record_progress(&mut self) {
        if self.page.story().is_finished()
            && let Some(lesson) = self.page.lesson()
            && self.finished_lesson.replace(lesson.name) != Some(lesson.name)
        {
            storage::finish_lesson(lesson.name);
        }
    }

    fn open_address(&mut self, is_first: bool, context: &Context<Self>) {
        self.recent_work.leave();
        for action in self.address_bar.read(is_first) {
            self.act(action, context);
        }
        self.recent_work.follow(self.page.scenario());
    }

    /// Writes the address now, or else when the address bar has rested.
    fn update_address(&mut self, context: &Context<Self>) {
        if self.must_keep_address() {
            return;
        }
        if self.address_rest.is_none() || self.address_bar.is_new_scenario(self.page.scenario()) {
            self.write_address(context);
        } else {
            HistoryEntry::new(self.page.scenario(), &self.page.link()).set_aside();
            self.is_address_due = true;
        }
    }

    /// While a link that was opened is being checked, the page's own link is to the text before it.
    /// A scenario that is opened from inside the page still gets its entry in the history.
    fn must_keep_address(&self) -> bool {
        self.page.is_opening() && !self.address_bar.is_new_scenario(self.page.scenario())
    }

    fn write_address(&mut self, context: &Context<Self>) {
        if self.must_keep_address() {
            return;
        }
        let written = self
            .address_bar
            .write(self.page.scenario(), &self.page.link());
        self.is_address_due = written == Written::Refused;
        if written != Written::Needlessly {
            let link = context.link().clone();
            let on_rested = move || link.send_message(Message::AddressRested);
            self.address_rest = Some(Timeout::new(ADDRESS_REST_MILLIS, on_rested));
        }
    }
}

/// If the download fails, there is no message and the workers stay on the page's own module.
async fn fetch_engine() -> Option<Message> {
    bridge::fetch_engine().await.ok()?;
    Some(Message::EngineFetched)
}
