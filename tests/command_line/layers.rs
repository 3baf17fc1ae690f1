//! The folders depend on each other only as docs/architecture.md says.

use std::path::Path;

use crate::files_in;

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

/// The folders in the order of the page's table.
fn documented_folders() -> Vec<&'static str> {
    let (_, from_heading) = ARCHITECTURE.split_once("## Folders").unwrap();
    let (section, _) = from_heading.split_once("\n## ").unwrap();
    let mut folders = Vec::new();
    for line in section.lines() {
        if let Some(rest) = line.strip_prefix("| `") {
            let (folder, _) = rest.split_once('`').unwrap();
            folders.push(folder);
        }
    }
    folders
}

/// Comments may link to any folder, and tests may use any.
fn assert_uses_only(path: &Path, allowed: &[&str]) {
    if path.file_stem().unwrap() == "tests" {
        return;
    }
    if path.is_dir() {
        for inner in files_in(path) {
            assert_uses_only(&inner, allowed);
        }
        return;
    }
    let source = std::fs::read_to_string(path).unwrap();
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    for reference in code.flat_map(|line| line.split("crate::").skip(1)) {
        let used: String = reference
            .chars()
            .take_while(char::is_ascii_alphanumeric)
            .collect();
        assert!(
            allowed.contains(&used.as_str()),
            "{} uses `{used}`, which comes later in the table",
            path.display()
        );
    }
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let order = documented_folders();
    for path in files_in("src") {
        if !path.is_dir() || path.ends_with("bin") {
            continue;
        }
        let Some(position) = order.iter().position(|folder| path.ends_with(folder)) else {
            panic!("{} is not in the table", path.display());
        };
        assert_uses_only(&path, &order[..=position]);
    }
}

/// `cargo install --git` looks in every folder that is not hidden, and refuses to choose between
/// packages.
#[test]
fn the_repository_shows_one_package() {
    for folder in ["benches", "src", "static", "tests"]
        .into_iter()
        .flat_map(files_in)
    {
        let is_hidden = folder
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with('.');
        assert!(
            is_hidden || !folder.join("Cargo.toml").exists(),
            "{}",
            folder.display()
        );
    }
}
