//! The arrangement of the window.
//!
//! This is the only file that draws from the whole [`Page`]. It hands each region the parts that
//! the region needs.

use yew::prelude::*;

use super::centre::{self, Building, Motion, Plots, PlotsProps, Stage, Surroundings};
use super::dialogs::{self, ExportSources, Modal, NewClusterForm, Saved};
use super::left_panel::{self, Build, CodeTab, StoryTab, Welcome};
use super::right_panel::{self, Inspector, Log, Metrics};
use super::top_bar::{Share, TopBar};
use super::transport;
use super::widgets::{Dispatch, Icon, Shared, Splitter, button, class_if, link_button, with_code};
use crate::scenario::link::{Mode, Packer};
use crate::units::text::counted;
use crate::views::selection::Selection;
use crate::views::{
    Action, Dialog, LayoutAction, LeftTab, NoticeOffer, Pace, Page, PageLayout, Panel,
    ReviewAction, RightTab, ScenarioAction,
};

pub fn view(page: &Page, is_worker_silent: bool, dispatch: &Dispatch) -> Html {
    let layout = page.layout();
    let shows_experiment = page.comparison().is_shown()
        || page.sweeping().shown().is_some()
        || page.reviewing().is_shown;
    let shows_inspector = layout.is_open(Panel::Right) && !shows_experiment;
    let class = classes!(
        "app",
        class_if(shows_experiment, "comparing"),
        class_if(shows_inspector, "inspecting"),
        class_if(page.view().plots().len() > 1, "several-plots"),
    );
    let left_tab = layout.open_left_tab().map(|tab| match tab {
        LeftTab::Story => "story",
        LeftTab::Build => "build",
        LeftTab::Code => "code",
    });
    let left = layout.open_left_tab().map(|tab| {
        left_panel::view(
            tab,
            layout.size(Panel::Left),
            left_content(tab, page, dispatch),
            dispatch,
        )
    });
    let right = shows_inspector.then(|| {
        right_panel::view(
            layout.right_tab(),
            layout.size(Panel::Right),
            right_content(page, dispatch),
            dispatch,
        )
    });
    let question_time = page.story().question_time();

    html! {
        <div {class} style={panel_sizes(layout)} data-left={left_tab} data-mode={layout.mode().name()}>
            { top_bar(page, dispatch) }
            { notices(page, is_worker_silent, dispatch) }
            { left.unwrap_or_default() }
            { centre(page, dispatch) }
            { right.unwrap_or_default() }
            { transport::view(page.playback(), page.main_run(), question_time, dispatch) }
            { dialog(page, dispatch) }
        </div>
    }
}

/// Writes the sizes that the user has chosen as the variables that `layout.css` reads.
fn panel_sizes(layout: &PageLayout) -> String {
    let variables = [
        (Panel::Left, "left"),
        (Panel::Right, "right"),
        (Panel::Plots, "plots"),
    ];
    let chosen = variables
        .into_iter()
        .filter_map(|(panel, name)| Some((name, layout.size(panel)?)));
    chosen
        .map(|(name, size)| format!("--chosen-{name}:{size}px;"))
        .collect()
}

fn top_bar(page: &Page, dispatch: &Dispatch) -> Html {
    let editor = page.scenario().editor();
    html! {
        <TopBar
            draft={Shared::new(editor.draft())}
            title={page.scenario().title()}
            outline={Shared::new(page.main_run().outline())}
            what_if={page.scenario().what_if().map(str::to_owned)}
            can_undo={editor.can_undo() || page.has_pending_edit()}
            can_redo={editor.can_redo()}
            hides_what_ifs={page.story().is_asking()}
            is_comparing={page.comparison().is_shown()}
            is_checking={page.is_checking()}
            is_opening={page.is_opening()}
        >
            <Share
                document={Shared::new(editor.valid())}
                view={page.link_view()}
                has_errors={editor.has_errors()}
                is_checking={page.is_checking()}
            />
            { way_to_full_page(page, dispatch) }
        </TopBar>
    }
}

/// Draws the way out of a presentation or an embedded page.
fn way_to_full_page(page: &Page, dispatch: &Dispatch) -> Html {
    match page.layout().mode() {
        Mode::Full => Html::default(),
        Mode::Present => {
            let onclick = dispatch.on(LayoutAction::SetMode(Mode::Full));
            html! { <button type="button" class="mode" {onclick}>{ "Stop presenting" }</button> }
        }
        Mode::Embed => {
            let mut link = page.link();
            link.view.mode = Mode::Full;
            let href = format!("#{}", link.short_fragment(&mut Packer::default()));
            html! {
                <a class="mode" target="_blank" rel="noopener" {href}>{ "Open in Offerlab" }</a>
            }
        }
    }
}

fn notices(page: &Page, is_worker_silent: bool, dispatch: &Dispatch) -> Html {
    html! {
        <div class="notices" role="alert">
            if is_worker_silent {
                <div class="notice">
                    <span>{ "The simulator is not answering. It may be downloading, be busy with a large scenario, or have stalled. Your scenario is safe." }</span>
                    { button("Start it again", dispatch.on(Action::RunAgain)) }
                </div>
            }
            if page.is_checking() {
                { check_notice(page, dispatch) }
            }
            if let Some(notice) = page.layout().notice() {
                <div class="notice">
                    <span>{ with_code(&notice.text) }</span>
                    { notice.offer.as_ref().map(|offer| notice_button(offer, dispatch)) }
                    if page.main_run().has_stopped() {
                        { button("Run again", dispatch.on(Action::RunAgain)) }
                    }
                    { Icon::Close.button("Dismiss", dispatch.on(LayoutAction::DismissNotice)) }
                </div>
            }
        </div>
    }
}

/// Says that a worker is checking the text, or why it no longer is.
fn check_notice(page: &Page, dispatch: &Dispatch) -> Html {
    let is_passing = page.check_failure().is_none();
    html! {
        <div class={classes!("notice", class_if(is_passing, "passing"))}>
            if let Some(reason) = page.check_failure() {
                <span>{ format!("The check of the what-ifs has stopped: {reason} Your scenario is safe.") }</span>
                { button("Check again", dispatch.on(Action::RunAgain)) }
            } else if page.has_pending_edit() {
                <span>{ "Your change is being made and checked." }</span>
            } else {
                <span>{ "This large scenario's what-ifs are being checked." }</span>
            }
            if page.has_pending_edit() {
                { button("Cancel the change", dispatch.on(ScenarioAction::CancelEdit)) }
            }
        </div>
    }
}

fn notice_button(offer: &NoticeOffer, dispatch: &Dispatch) -> Html {
    match offer {
        NoticeOffer::Undo => button("Undo that", dispatch.on_single_click(ScenarioAction::Undo)),
        NoticeOffer::Review => button("Back to the answers", dispatch.on(ReviewAction::Show)),
        NoticeOffer::Name(entry) => {
            button("Name it", dispatch.on(LayoutAction::Reveal(entry.clone())))
        }
    }
}

fn left_content(tab: LeftTab, page: &Page, dispatch: &Dispatch) -> Html {
    let editor = page.scenario().editor();
    let layout = page.layout();
    let draft = Shared::new(editor.draft());
    match tab {
        LeftTab::Story if page.scenario().is_welcome() => html! { <Welcome /> },
        LeftTab::Story => {
            let tab = StoryTab {
                story: page.story(),
                outline: page.main_run().outline(),
                lesson: page.lesson(),
                what_if: page.scenario().what_if(),
                mode: layout.mode(),
                hides_spoilers: page.hides_spoilers(),
                has_scripts: page.has_scripts(),
                checks: page.checks(),
                dispatch,
            };
            tab.view()
        }
        LeftTab::Build => html! {
            <Build
                {draft}
                typing={editor.typing().cloned()}
                what_if={page.scenario().what_if().map(str::to_owned)}
                open_folds={layout.open_folds().clone()}
                search={layout.settings_search().to_owned()}
                reveal={layout.last_reveal().clone()}
            />
        },
        LeftTab::Code => html! { <CodeTab
            {draft}
            valid={Shared::new(editor.valid())}
            what_if={page.scenario().what_if().map(str::to_owned)}
            view={layout.code_view().clone()}
            excerpt={layout.excerpt()}
            has_pending_edit={page.has_pending_edit()}
            script_error={page.main_run().script_error().cloned()}
            printed={page.main_run().frame().map(|frame| frame.printed.clone()).unwrap_or_default()}
            checks={page.checks()}
        /> },
    }
}

fn centre(page: &Page, dispatch: &Dispatch) -> Html {
    html! {
        <main>
            if page.scenario().editor().has_errors() {
                <p class="stale">
                    { "The scenario has errors, so the run on screen is of an earlier text. " }
                    { link_button("Show the errors", dispatch.on(LayoutAction::ShowLeft(LeftTab::Code))) }
                </p>
            }
            if let Some(notice) = page.main_run().stop_notice() {
                <p class="stale" role="status">{ with_code(notice) }</p>
            }
            { centre_content(page, dispatch) }
        </main>
    }
}

/// Draws a review, a sweep, a comparison, or else the main run's cluster and plots.
fn centre_content(page: &Page, dispatch: &Dispatch) -> Html {
    let run = page.main_run();
    if let Some(sweep) = page.sweeping().shown() {
        return centre::sweep(sweep, run.outline(), page.studies(), dispatch);
    }
    if page.reviewing().is_shown {
        let view = centre::ReviewView {
            reviewing: page.reviewing(),
            outline: run.outline(),
            studies: page.studies(),
            draft: Shared::new(page.scenario().editor().draft()),
            typing: page.scenario().editor().typing(),
            open_folds: page.layout().open_folds(),
            dispatch,
        };
        return view.view();
    }

    let selection = page.view().selection();
    let highlight = selection.and_then(Selection::framework_name);
    let plots = PlotsProps {
        data: run.plot_data().map(Shared::new),
        plots: page.view().plots().to_vec(),
        time: page.playback().moment().time,
        is_zoomed: page.playback().zoom().is_some() && !page.story().is_asking(),
        highlight: highlight.map(str::to_owned),
        sequence: run.frame().and_then(|frame| frame.sequence.clone()),
        grants: run.frame().and_then(|frame| frame.grants.clone()),
        can_fold: !page.comparison().is_shown(),
        peer: None,
    };
    if let Some(side) = page.comparison().side() {
        let view = centre::ComparisonView {
            main_run: run,
            main_what_if: page.scenario().what_if(),
            comparison: page.comparison(),
            side,
            first_difference: page.comparison().first_difference(page.jobs()),
            selection,
            motion: motion(page),
            dispatch,
        };
        return view.view(plots);
    }
    let layout = page.layout();
    let unfold = dispatch.on(LayoutAction::SetOpen(Panel::Plots, true));
    html! {
        <>
            { stage(page) }
            { run.frame().filter(|_| page.open_turn().is_none()).map(|frame| centre::seats::between_turns(frame, run.turn(), dispatch)).unwrap_or_default() }
            if let Some(turn) = page.open_turn() {
                <centre::TurnPanel turn={turn.clone()} />
            } else if layout.is_open(Panel::Plots) {
                <Splitter panel={Panel::Plots} size={layout.size(Panel::Plots)} />
                <Plots ..plots />
            } else {
                <button type="button" class="folded-plots" onclick={unfold}>{ "Show the plots" }</button>
            }
        </>
    }
}

fn stage(page: &Page) -> Html {
    let (run, layout) = (page.main_run(), page.layout());
    let building = page.can_build().then(|| Building {
        document: Shared::new(page.scenario().editor().valid()),
        what_if: run.what_if().map(str::to_owned),
        is_changing: page.is_checking(),
    });
    let summary = run
        .status()
        .filter(|_| !page.hides_spoilers())
        .map(|status| &status.summary);
    let surroundings = Surroundings {
        is_left_open: layout.is_open(Panel::Left),
        is_right_open: layout.is_open(Panel::Right),
        can_edit: layout.mode() == Mode::Full,
        can_take_over: !page.story().is_asking(),
        findings: summary
            .filter(|summary| !summary.findings.is_empty())
            .map(|summary| counted(summary.findings.len() as u64, "finding")),
    };
    html! {
        <Stage
            frame={run.frame().map(Shared::new)}
            selection={page.view().selection().cloned()}
            motion={motion(page)}
            search={AttrValue::from(page.view().search().to_owned())}
            is_presenting={layout.mode() == Mode::Present}
            has_stopped={run.has_stopped()}
            {building}
            {surroundings}
        />
    }
}

fn motion(page: &Page) -> Motion {
    match page.playback().pace() {
        _ if !page.playback().is_playing() => Motion::Still,
        Pace::FollowMessages => Motion::Following,
        Pace::Speed(_) => Motion::Trailing,
    }
}

fn right_content(page: &Page, dispatch: &Dispatch) -> Html {
    let frame = page.main_run().frame().map(Shared::new);
    match page.layout().right_tab() {
        RightTab::Inspect => html! {
            <>
                <Inspector
                    {frame}
                    advice={page.advice().filter(|advice| advice.workload.is_some())}
                    has_run_ended={page.main_run().status().is_some_and(|run| run.has_ended)}
                />
                { findings(page, dispatch) }
            </>
        },
        RightTab::Log => {
            let filter = page.layout().log_filter().map(str::to_owned);
            html! { <Log {frame} {filter} /> }
        }
        RightTab::Metrics => html! { <Metrics {frame} /> },
    }
}

fn findings(page: &Page, dispatch: &Dispatch) -> Html {
    match page.main_run().status() {
        Some(status) if !page.hides_spoilers() => {
            right_panel::findings(status, page.advice().as_ref(), dispatch)
        }
        _ => Html::default(),
    }
}

/// Draws the open dialog, or an empty node if there is none.
///
/// Yew matches up children starting from the last. If this child came and went, all those before
/// it would be rebuilt.
fn dialog(page: &Page, dispatch: &Dispatch) -> Html {
    let Some(dialog) = page.layout().dialog() else {
        return Html::default();
    };
    let draft = Shared::new(page.scenario().editor().draft());
    let content = match dialog {
        Dialog::Course => dialogs::course(page.lesson(), dispatch),
        Dialog::NewCluster => html! { <NewClusterForm /> },
        Dialog::Exercise => html! { <dialogs::ExerciseForm /> },
        Dialog::ScriptReference => dialogs::script_reference(),
        Dialog::Import => dialogs::import(page.importing(), dispatch),
        Dialog::Export => dialogs::export(&ExportSources {
            scenario: page.scenario(),
            main_run: page.main_run(),
            comparison: page.comparison(),
            sweep: page.sweeping().latest(),
            plots: page.view().plots(),
            report: page.report_request().expect("the dialog is open"),
            studies: page.studies(),
            dispatch,
        }),
        Dialog::Saved => html! { <Saved {draft} title={page.scenario().title()} /> },
        Dialog::Help => dialogs::help(),
    };
    // The key makes each dialog a new element, which opens itself when it is first drawn.
    html! { <Modal key={dialog as u8} {dialog}>{ content }</Modal> }
}
