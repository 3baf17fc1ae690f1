//! Bytes, as editors, shells and chat tools save them, to text.

use super::Node;

/// Accepts UTF-8 and UTF-16, with or without a byte order mark, and any line ending.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = 1 + bytes[..error.utf8_error().valid_up_to()]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count();
            format!("line {line}: This is not UTF-8 or UTF-16 text. Save the file as UTF-8.")
        })?,
    };
    let text = text
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let text = unfenced(&text).unwrap_or(text);
    let text = without_http_headers(without_prompt(text))?;
    Ok(straightened(&text).unwrap_or(text))
}

/// The inside of a Markdown code block, on the same line numbers.
fn unfenced(text: &str) -> Option<String> {
    let (_, inside) = text
        .strip_prefix("```")?
        .trim_end()
        .strip_suffix("```")?
        .split_once('\n')?;
    Some(format!("\n{inside}"))
}

/// A copy from a terminal starts with the command that printed it.
fn without_prompt(text: String) -> String {
    let is_answer = |rest: &str| {
        ["{", "[", "HTTP/"]
            .iter()
            .any(|start| rest.trim_start().starts_with(start))
    };
    match text.split_once('\n') {
        Some((first, rest))
            if first.contains("$ ")
                && !first.starts_with(['#', '{', '['])
                && !first.contains(" = ")
                && is_answer(rest) =>
        {
            format!("\n{rest}")
        }
        _ => text,
    }
}

/// What `curl -i` saves, redirects and all. The body keeps its line numbers.
fn without_http_headers(text: String) -> Result<String, String> {
    let (mut body, mut status) = (text.trim_start(), None);
    while body.starts_with("HTTP/") {
        status = body.lines().next();
        body = body
            .split_once("\n\n")
            .map_or("", |(_, rest)| rest.trim_start());
    }
    match status {
        None => Ok(text),
        Some(status) if !status.contains(" 200") => Err(format!(
            "line 1: This is the answer `{}`, not the file. For a redirect, ask the leading master, or give curl -L.",
            status.trim()
        )),
        Some(_) => Ok("\n".repeat(text[..text.len() - body.len()].matches('\n').count()) + body),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let text = String::from_utf16(&pairs.iter().map(|pair| unit(*pair)).collect::<Vec<_>>());
    text.ok()
        .filter(|_| odd.is_empty())
        .ok_or_else(|| "This UTF-16 text is damaged or cut short.".into())
}

/// Undoes a chat tool's curly quotes and hard spaces, but only if they are what stops it parsing.
fn straightened(text: &str) -> Option<String> {
    let plain = with_plain_quotes(text);
    (plain != text && Node::parse(text).is_err() && Node::parse(&plain).is_ok()).then_some(plain)
}

pub fn with_plain_quotes(text: &str) -> String {
    text.replace(['“', '”'], "\"")
        .replace(['‘', '’'], "'")
        .replace('\u{A0}', " ")
}
