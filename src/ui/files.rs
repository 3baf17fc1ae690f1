//! Files in and out, and the clipboard. Nothing leaves the browser.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{FileList, HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

use super::widgets::Dispatch;
use crate::import::File;
use crate::views::{Action, Notice};

pub const PASTED: &str = "Pasted text";

async fn read(file: web_sys::File) -> Result<File, String> {
    let name = file.name();
    File::check_size(&name, file.size() as u64)?;
    let buffer = JsFuture::from(file.array_buffer())
        .await
        .map_err(|_| format!("{name} cannot be read."))?;
    Ok(File {
        name,
        bytes: js_sys::Uint8Array::new(&buffer).to_vec(),
    })
}

pub fn open(list: Option<FileList>, dispatch: Dispatch) {
    let chosen = Vec::from_iter(
        list.iter()
            .flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))),
    );
    spawn_local(async move {
        let mut files = Vec::new();
        for file in chosen {
            match read(file).await {
                Ok(file) => files.push(file),
                Err(why) => {
                    return [Action::ShowDialog(None), Action::Notify(Some(Notice(why)))]
                        .into_iter()
                        .for_each(|action| dispatch.send(action));
                }
            }
        }
        if !files.is_empty() {
            dispatch.send(Action::OpenFiles(files));
        }
    });
}

/// The page has one hidden input for all files.
pub fn picker(dispatch: &Dispatch) -> Html {
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open(input.files(), dispatch.clone());
        // Otherwise the same file could not be opened twice running.
        input.set_value("");
    };
    html! { <input id="picker" type="file" multiple=true hidden=true {onchange} /> }
}

pub fn pick(_: MouseEvent) {
    gloo::utils::document()
        .get_element_by_id("picker")
        .into_iter()
        .for_each(|input| input.unchecked_into::<HtmlInputElement>().click());
}

/// Downloads what is at `url`, under a name made of the title.
pub fn download(title: &str, extension: &str, url: &str) {
    let words: Vec<_> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    let stem = if words.is_empty() {
        "scenario".into()
    } else {
        words.join("-").to_lowercase()
    };
    let anchor: HtmlAnchorElement = gloo::utils::document()
        .create_element("a")
        .expect("a valid tag")
        .unchecked_into();
    anchor.set_href(url);
    anchor.set_download(&format!("{stem}.{extension}"));
    anchor.click();
}

pub fn save(title: &str, extension: &str, text: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(
        text,
        Some("application/octet-stream"),
    ));
    download(title, extension, &url);
    Timeout::new(60_000, move || drop(url)).forget();
}

pub fn save_scenario(title: &str, text: &str) {
    save(
        title,
        if crate::scenario::is_json(text) {
            "json"
        } else {
            "toml"
        },
        text,
    );
}

/// A clipboard may be missing, or may refuse.
pub fn copy(text: &str, is_copied: UseStateSetter<bool>) {
    is_copied.set(false);
    let clipboard = gloo::utils::window().navigator().clipboard();
    if !clipboard.is_undefined() {
        let writing = JsFuture::from(clipboard.write_text(text));
        spawn_local(async move { is_copied.set(writing.await.is_ok()) });
    }
}
