//! Files in and out, and the clipboard. Nothing leaves the browser.

use gloo::file::futures::read_as_text;
use gloo::file::{Blob, FileList, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

use crate::import::{File, FileTooLarge};
use crate::scenario::is_json;
use crate::ui::widgets::Dispatch;
use crate::views::{Action, LayoutAction};

const PICKER_ID: &str = "picker";
/// A download is named after at most this many words of its title.
const MAX_WORDS_IN_NAME: usize = 8;
/// The browser is given this long to start a download before its content is freed.
const DOWNLOAD_LIFETIME_MILLIS: u32 = 60_000;

/// Wraps pasted text as a file for the importer.
pub fn pasted(text: String) -> File {
    File::new("Pasted text", text)
}

/// Reads files in the background, and then opens or imports them.
pub fn open(list: web_sys::FileList, dispatch: Dispatch) {
    // The list is copied at once, because the picker empties it as soon as this returns.
    let chosen = FileList::from(list);
    spawn_local(async move {
        match read_all(&chosen).await {
            Ok(files) if files.is_empty() => {}
            Ok(files) => dispatch.send(Action::OpenFiles(files)),
            Err(reason) => {
                dispatch.send(LayoutAction::CloseDialog);
                dispatch.send(LayoutAction::Notify(reason));
            }
        }
    });
}

async fn read_all(chosen: &FileList) -> Result<Vec<File>, String> {
    let mut files = Vec::new();
    for file in chosen.iter() {
        let name = file.name();
        if file.size() > File::MAX_BYTES {
            return Err(FileTooLarge { name }.to_string());
        }
        let Ok(text) = read_as_text(file).await else {
            return Err(format!("{name} cannot be read."));
        };
        files.push(File::new(&name, text));
    }
    Ok(files)
}

/// Draws the page's one file input. It is hidden, and [`pick`] presses it.
pub fn picker(dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(list) = input.files() {
            open(list, dispatch.clone());
        }
        // Otherwise the same file could not be opened twice in a row.
        input.set_value("");
    };
    html! { <input id={PICKER_ID} type="file" multiple=true hidden=true {onchange} /> }
}

/// Returns a click handler that shows the browser's file chooser.
pub fn pick() -> Callback<MouseEvent> {
    Callback::from(|_| {
        if let Some(input) = document().get_element_by_id(PICKER_ID) {
            input.unchecked_into::<HtmlInputElement>().click();
        }
    })
}

/// Downloads what is at `url`, under a name made from the title.
pub fn download_url(title: &str, extension: &str, url: &str) {
    let anchor: HtmlAnchorElement = document()
        .create_element("a")
        .expect("a valid tag")
        .unchecked_into();
    anchor.set_href(url);
    anchor.set_download(&format!("{}.{extension}", file_stem(title)));
    anchor.click();
}

pub fn download_text(title: &str, extension: &str, text: &str) {
    let blob = Blob::new_with_options(text, Some("application/octet-stream"));
    let url = ObjectUrl::from(blob);
    download_url(title, extension, &url);
    Timeout::new(DOWNLOAD_LIFETIME_MILLIS, move || drop(url)).forget();
}

pub fn download_scenario(title: &str, text: &str) {
    let extension = if is_json(text) { "json" } else { "toml" };
    download_text(title, extension, text);
}

fn file_stem(title: &str) -> String {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_WORDS_IN_NAME)
        .collect();
    if words.is_empty() {
        "scenario".to_owned()
    } else {
        words.join("-").to_lowercase()
    }
}

/// Copies text, and sets `is_copied` to whether that worked. A clipboard may be missing, or may
/// refuse.
pub fn copy_to_clipboard(text: &str, is_copied: UseStateSetter<bool>) {
    is_copied.set(false);
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        return;
    }
    let writing = JsFuture::from(clipboard.write_text(text));
    spawn_local(async move { is_copied.set(writing.await.is_ok()) });
}
