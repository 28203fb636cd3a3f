//! The runtime, on the sample mannequin and on the same mannequin rigged in other ways.

mod anatomy;
mod body;
mod carrying;
mod formats;
mod gripping;
mod items;
mod library;
mod stage;
mod viewmodel;
mod wielding;
