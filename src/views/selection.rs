//! What is selected on the page.
