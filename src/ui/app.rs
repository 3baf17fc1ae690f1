//! The root component: holds the `Page`, and joins it to the worker, the address bar and the keyboard.

use super::address::Address;
use super::build::Build;
use super::cluster::ClusterView;
use super::inspector::Inspector;
use super::log::Log;
use super::metrics::Metrics;
use super::plots::Plots;
use super::share::Share;
use crate::units::IdMap;

use super::bridge::Bridge;
use super::comparison;
use super::findings;
use super::listeners::listeners;
use super::story;
use super::toml_editor::TomlEditor;
use super::top_bar::TopBar;
use super::transport;
use super::widgets::{Dispatch, Icon, Shared, tab, with_code};
use crate::scenario::link::Mode;
use crate::views::WorkerId;
use crate::views::{Action, LeftTab, Notice, Page, Reply, Request, RightTab};
use gloo::events::EventListener;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use std::rc::Rc;
use yew::prelude::*;

/// How long the view must rest before the address bar follows it.
const REST_MILLIS: u32 = 120;
/// A hidden tab gets no frames, and must not leap ahead when it is shown again.
const LONGEST_FRAME_SECONDS: f64 = 0.25;

pub enum Message {
    Act(Action),
    Navigated,
    AnimationFrame(f64),
    Rested,
    EngineFetched(bool),
}

pub struct App {
    page: Page,
    dispatch: Dispatch,
    address: Address,
    workers: IdMap<WorkerId, Bridge>,
    /// Unset until the fast module is wanted.
    has_engine: Option<bool>,
    /// The next frame of playback, and the time of the last.
    animation: Option<(AnimationFrame, Option<f64>)>,
    rest: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let (page, link) = (Page::new(helper_count()), context.link());
        let dispatch = Dispatch(link.callback(Message::Act));
        let mut app = Self {
            _listeners: listeners(link.callback(|()| Message::Navigated), &dispatch),
            page,
            dispatch,
            address: Address::default(),
            workers: IdMap::default(),
            has_engine: None,
            animation: None,
            rest: None,
        };
        app.visit(context);
        app
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => self.act(action, context),
            Message::Navigated => self.visit(context),
            Message::AnimationFrame(now) => {
                let last = self
                    .animation
                    .take()
                    .and_then(|(_, last)| last)
                    .unwrap_or(now);
                self.animation = Some((next_frame(context), Some(now)));
                self.act(
                    Action::Elapse(((now - last) / 1000.0).clamp(0.0, LONGEST_FRAME_SECONDS)),
                    context,
                );
            }
            Message::EngineFetched(is_there) => {
                self.has_engine = Some(is_there);
                if is_there {
                    self.workers.retain(|lane, _| *lane == WorkerId::Importer);
                    self.act(Action::WorkersReplaced, context);
                }
            }
            Message::Rested => {
                self.rest = None;
                self.address.write(&self.page);
                return false;
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        super::focus::recover();
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let page = &self.page;
        let left = match page.left {
            LeftTab::Story => "story",
            LeftTab::Build => "build",
            LeftTab::Toml => "toml",
        };
        html! {
            <ContextProvider<Dispatch> context={self.dispatch.clone()}>
                <div class={classes!("app", (page.comparison.is_some() || is_sweeping(page)).then_some("comparing"))} data-left={left} data-mode={page.mode.name()}>
                    <TopBar
                        draft={Shared::of(&page.editor.draft)}
                        outline={Shared::of(&page.outline)}
                        what_if={page.what_if.clone()}
                        can_undo={page.editor.can_undo()}
                        can_redo={page.editor.can_redo()}
                        hides_what_ifs={page.question_time().is_some()}
                        is_comparing={page.comparison.is_some()}
                        is_sweeping={is_sweeping(page)}
                    >
                        <Share valid={Shared::of(&page.editor.valid)} view={page.view()} has_errors={page.editor.draft.problems.has_errors()} />
                        if page.mode == Mode::Present {
                            <button type="button" class="mode" onclick={self.dispatch.on(Action::SetMode(Mode::Full))}>{ "Stop presenting" }</button>
                        } else if page.mode == Mode::Embed {
                            <a class="mode" target="_blank" rel="noopener" href={format!("#{}", page.address().replace("&mode=embed", ""))}>{ "Open in Offerlab" }</a>
                        }
                    </TopBar>
                    <div class="notices" role="alert">
                        if let Some(Notice(text)) = &page.notice {
                            <div class="notice">
                                <span>{ with_code(text) }</span>
                                if page.has_stopped() {
                                    <button type="button" onclick={self.dispatch.on(Action::RunAgain)}>{ "Run again" }</button>
                                }
                                { Icon::Close.button("Dismiss", true, self.dispatch.on(Action::Notify(None))) }
                            </div>
                        }
                    </div>
                    { self.left_panel() }
                    { self.centre() }
                    { self.right_panel() }
                    { transport::view(page, &self.dispatch) }
                    // Yew matches children from the last, so one that came and went would rebuild all before it.
                    { super::dialog::view(page, &self.dispatch).unwrap_or_default() }
                </div>
            </ContextProvider<Dispatch>>
        }
    }
}

impl App {
    fn visit(&mut self, context: &Context<Self>) {
        self.address
            .read()
            .into_iter()
            .for_each(|action| self.act(action, context));
    }

    fn act(&mut self, action: Action, context: &Context<Self>) {
        if let Action::Reply(lane, reply) = &action
            && matches!(**reply, Reply::Failed(_))
        {
            self.workers.remove(lane);
        }
        // An import's memory is given back only when its worker ends.
        if self.page.dialog.is_none() {
            self.workers.remove(&WorkerId::Importer);
        }
        // The entry being left must be up to date before another is pushed over it.
        if matches!(
            action,
            Action::OpenText(_)
                | Action::OpenFiles(_)
                | Action::Import(crate::views::ImportAction::Accept)
        ) {
            self.address.write(&self.page);
        }
        if self.has_engine.is_none() && is_heavy(&action) {
            self.has_engine = Some(false);
            context
                .link()
                .send_future(async { Message::EngineFetched(super::bridge::fetch_engine().await) });
        }
        let (draft, outline) = (self.page.editor.draft.clone(), self.page.outline.clone());
        let requests = self.page.apply(action);
        self.send(requests, context);

        if !Rc::ptr_eq(&draft, &self.page.editor.draft) {
            self.address.write(&self.page);
        }
        if !Rc::ptr_eq(&outline, &self.page.outline) {
            document().set_title(&format!("{} · Offerlab", self.page.outline.title));
        }
        if self.page.is_playing {
            self.rest = None;
            self.animation
                .get_or_insert_with(|| (next_frame(context), None));
        } else {
            let link = context.link().clone();
            self.animation = None;
            self.rest = Some(Timeout::new(REST_MILLIS, move || {
                link.send_message(Message::Rested)
            }));
        }
    }

    fn send(&mut self, requests: Vec<(WorkerId, Request)>, context: &Context<Self>) {
        for (lane, request) in requests {
            if !self.workers.contains_key(&lane)
                && let Some(bridge) = Bridge::spawn(
                    lane == WorkerId::Importer || self.has_engine == Some(true),
                    context
                        .link()
                        .callback(move |reply| Message::Act(Action::Reply(lane, Box::new(reply)))),
                )
            {
                self.workers.insert(lane, bridge);
            }
            self.workers
                .get(&lane)
                .into_iter()
                .for_each(|bridge| bridge.send(&request));
        }
    }

    fn left_panel(&self) -> Html {
        let (page, draft) = (&self.page, Shared::of(&self.page.editor.draft));
        let tabs = [
            ("Story", LeftTab::Story),
            ("Build", LeftTab::Build),
            ("TOML", LeftTab::Toml),
        ];
        html! {
            <aside class="panel left" aria-label="Scenario">
                <div class="segments wide" role="tablist">
                    { for tabs.map(|(label, own)| tab(label, page.left == own, self.dispatch.on(Action::ShowLeft(own)))) }
                </div>
                { match page.left {
                    LeftTab::Story => story::view(page, &self.dispatch),
                    LeftTab::Build => html! {
                        <Build
                            {draft}
                            typing={page.editor.typing.clone()}
                            what_if={page.what_if.clone()}
                            open_folds={page.open_folds.clone()}
                            revealed={page.revealed.clone()}
                        />
                    },
                    LeftTab::Toml => html! { <TomlEditor {draft} valid={Shared::of(&page.editor.valid)} /> },
                } }
            </aside>
        }
    }

    fn centre(&self) -> Html {
        let page = &self.page;
        let highlight = page
            .selection
            .as_ref()
            .filter(|path| path.0[0] == "frameworks")
            .map(|path| path.last().to_owned());
        let plots = super::plots::Props {
            data: page.plot_data.as_ref().map(Shared::of),
            plots: page.plots.clone(),
            time: page.moment.time,
            is_zoomed: page.zoom.is_some() && page.question_time().is_none(),
            sequence: page.frame.as_ref().and_then(|frame| frame.sequence.clone()),
            peer: None,
            highlight,
        };
        html! {
            <main>
                if page.editor.draft.problems.has_errors() {
                    <p class="stale">{ "The scenario has errors. This is its last valid run." }</p>
                }
                if let Some(notice) = page.status.as_ref().and_then(|status| status.summary.stop_notice.as_ref()) {
                    <p class="stale" role="status">{ with_code(notice) }</p>
                }
                if is_sweeping(page) {
                    { super::sweep::view(page, &self.dispatch) }
                } else if page.comparison.is_some() {
                    { comparison::view(page, plots, &self.dispatch) }
                } else {
                    <ClusterView frame={page.frame.as_ref().map(Shared::of)} selection={page.selection.clone()} search={AttrValue::from(page.search.clone())} />
                    <Plots ..plots />
                }
            </main>
        }
    }

    fn right_panel(&self) -> Html {
        let (page, frame) = (&self.page, self.page.frame.as_ref().map(Shared::of));
        let tabs = [
            ("Inspect", RightTab::Inspect),
            ("Log", RightTab::Log),
            ("Metrics", RightTab::Metrics),
        ];
        html! {
            <aside class="panel right" aria-label="Inspector">
                <div class="segments wide" role="tablist">
                    { for tabs.map(|(label, own)| tab(label, page.right == own, self.dispatch.on(Action::ShowRight(own)))) }
                </div>
                if page.right == RightTab::Log {
                    <Log {frame} filter={page.log_filter.clone()} />
                } else if page.right == RightTab::Metrics {
                    <Metrics {frame} />
                } else {
                    <Inspector {frame} />
                    { findings::view(page, &self.dispatch).unwrap_or_default() }
                }
            </aside>
        }
    }
}

/// Whether it promises enough simulating to be worth the download of the fast module.
fn is_heavy(action: &Action) -> bool {
    match action {
        Action::Reply(_, reply) => {
            matches!(&**reply, Reply::Progress { status, .. } if status.summary.events > 100_000 && !status.has_ended)
        }
        _ => matches!(
            action,
            Action::Sweep(_)
                | Action::Advise(_)
                | Action::CheckAll
                | Action::Edit(_)
                | Action::TypeText(_)
        ),
    }
}

fn is_sweeping(page: &Page) -> bool {
    page.sweeping
        .as_ref()
        .is_some_and(|sweeping| sweeping.is_shown)
}

fn helper_count() -> usize {
    (window().navigator().hardware_concurrency() as usize).clamp(1, 6)
}

fn next_frame(context: &Context<App>) -> AnimationFrame {
    let link = context.link().clone();
    request_animation_frame(move |now| link.send_message(Message::AnimationFrame(now)))
}
